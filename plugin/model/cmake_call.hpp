#pragma once

#include <set>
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

    /// The pack of `add_shader_pack()` that its program is in.
    std::string pack;
    bool isInstalled = false;
    /// The outputs that Ninja knows, and those that it may know once a build has written them.
    std::set<std::string> declaredFiles;
    std::set<std::string> withheldFiles;
    /// The files that gather its programs' C++ or C.
    std::vector<std::string> embeddedSources;
};

/// The items of a list as CMake writes it, empty ones too.
std::vector<std::string> splitCMakeList(std::string_view list);

/// `list` has the function's name, the target's, and then keywords with their values. Besides the user's, there are
/// some that start with `_SHADERKILN_`, for the members above and for the folder where relative paths start.
CMakeCall parseCMakeCall(std::string_view list);

/// A file of such lists, each of which ends in ASCII's record separator.
std::vector<CMakeCall> parseCMakeCalls(std::string_view text);

}  // namespace shaderkiln
