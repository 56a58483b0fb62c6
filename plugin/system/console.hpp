#pragma once

#include <string>
#include <string_view>

namespace shaderkiln {

/// Writes the bytes as they are, and at once, so that the two streams keep their order when they are joined.
/// Throws `Failure` if they cannot be written.
void printOutput(std::string_view bytes);
void printError(std::string_view text) noexcept;

std::string readStandardInput();

/// Empty if it is not set.
std::string environmentVariable(const char* name);

}  // namespace shaderkiln
