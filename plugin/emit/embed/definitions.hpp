#pragma once

#include <string>

#include "plugin/emit/embed/spelling.hpp"
#include "plugin/emit/outputs/program_folder.hpp"

namespace shaderkiln {

/// A header's bindings, blocks, constants and workgroups. What the variants agree on stands once. What they define
/// differently stands in a namespace for each.
std::string interfaceDefinitions(const ProgramDescription& program, const Spelling& spelling);

}  // namespace shaderkiln
