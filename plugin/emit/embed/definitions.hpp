#pragma once

#include <span>
#include <string>

#include "plugin/emit/embed/spelling.hpp"
#include "plugin/emit/reflect/program_reflection.hpp"

namespace shaderkiln {

/// A header's bindings, blocks, constants and workgroups. What the variants agree on stands once. What they define
/// differently stands in a namespace for each.
std::string interfaceDefinitions(const ShippedProgram& program, std::span<const ProgramReflection* const> reflections,
                                 const Spelling& spelling);

}  // namespace shaderkiln
