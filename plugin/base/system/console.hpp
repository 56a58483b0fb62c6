#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugin/base/system/os.hpp"

namespace shaderkiln {

/// Writes the bytes as they are, and at once, so that the two streams keep their order when they are joined.
/// Throws `Failure` if they cannot be written.
void printOutput(std::string_view bytes);
void printError(std::string_view text) noexcept;

std::string readStandardInput();

using os::environmentVariable;

/// The words after the program's name. `@FILE` stands for the words in that file, if there is one: Windows limits a
/// command line to 8,191 characters. Throws `Failure` if such a file is faulty.
std::vector<std::string> commandLineWords(int argc, char** argv);

}  // namespace shaderkiln
