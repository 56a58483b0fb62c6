#pragma once

#include <string>

#include "plugin/emit/reflect/program_reflection.hpp"

namespace shaderkiln {

inline constexpr int reflectionFormat = 1;

/// The file that docs/outputs.md describes.
std::string reflectionJson(const ProgramReflection& reflection);

}  // namespace shaderkiln
