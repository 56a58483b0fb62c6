#pragma once

#include <string>

#include "plugin/emit/embed/spelling.hpp"
#include "plugin/emit/outputs/program_folder.hpp"

/// A program as source code, to be compiled into a game.
///
/// The text is C++17 or C99 that needs no header of ours, and compiles without a warning beside any other. Users' names
/// and macros reach it only through `cpp_text.hpp`.
namespace shaderkiln {

/// `<shaders/NAME.hpp>` or `<shaders/NAME.h>`. It depends on the program's declarations alone, so that an edit to a
/// shader's code recompiles none of its users.
std::string embedHeader(const ProgramDescription& program, const Spelling& spelling);

/// `NAME.cpp` or `NAME.c`, which lies beside the header and holds the modules.
std::string embedSource(const ProgramFolder& program, const Spelling& spelling);

}  // namespace shaderkiln
