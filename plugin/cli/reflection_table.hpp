#pragma once

#include <string>

#include "plugin/emit/reflect/program_reflection.hpp"

namespace shaderkiln {

/// The content of a reflection file, for people.
std::string reflectionTable(const ProgramReflection& reflection);

}  // namespace shaderkiln
