#pragma once

#include <span>
#include <string>
#include <string_view>

#include "plugin/emit/embed/spelling.hpp"
#include "plugin/emit/outputs/shipped_program.hpp"
#include "plugin/emit/reflect/program_reflection.hpp"

namespace shaderkiln {

/// `<shaders/NAME.hpp>` or `<shaders/NAME.h>`. It depends on the program's declarations alone, so that an edit to a
/// shader's code recompiles none of its users. There is a reflection for each variant.
std::string embedHeader(const ShippedProgram& program, std::span<const ProgramReflection* const> reflections,
                        const Spelling& spelling);

/// `NAME.cpp` or `NAME.c`, which lies beside the header and holds the modules.
std::string embedSource(const ShippedProgram& program, const Spelling& spelling);

}  // namespace shaderkiln
