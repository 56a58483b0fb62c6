#pragma once

#include <set>
#include <string>

#include "plugin/emit/embed/spelling.hpp"
#include "plugin/emit/outputs/program_folder.hpp"

namespace shaderkiln {

/// What a header says of a program's interface.
struct InterfaceDefinitions {
    /// The types of GLSL's structures, which stand outside the program's namespace.
    std::string shared;
    /// Its bindings, blocks, constants and workgroups. What the variants agree on stands once. What they define
    /// differently stands in a namespace for each.
    std::string own;
    /// Those of the shaders that the two use.
    std::set<std::string> names;
};

InterfaceDefinitions interfaceDefinitions(const ProgramDescription& program, const Spelling& spelling);

}  // namespace shaderkiln
