#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugin/model/project_file.hpp"

/// CMake's functions hand over the words that the user wrote, with generator expressions evaluated. They are read here,
/// by the table of options, so that CMake need not know what any of them means.
namespace shaderkiln {

/// One `add_shader_program()` or `add_shader_programs()`.
struct CMakeCall {
    /// "add_shader_program(lit)", for messages.
    std::string title;
    std::string target;
    SourceGroup group;
    /// Why the words make no sense. There is no group then.
    std::string problem;
    std::vector<std::string> warnings;
};

/// The items of a list as CMake writes it, empty ones too.
std::vector<std::string> splitCMakeList(std::string_view list);

/// `list` has the function's name, the target's, and then keywords with their values. Besides the user's, there is
/// `SOURCE_DIRECTORY`, where the relative paths after it start.
CMakeCall parseCMakeCall(std::string_view list);

/// A file of such lists, each of which ends in ASCII's record separator.
std::vector<CMakeCall> parseCMakeCalls(std::string_view text);

}  // namespace shaderkiln
