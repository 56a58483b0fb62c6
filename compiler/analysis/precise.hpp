#pragma once

#include "compiler/ast/shader.hpp"

namespace shaderkiln {

/// Marks every operation whose result flows into a `precise` variable, member or return value. The order of statements
/// is ignored, and an array counts as one object, so too much may be marked, but never too little.
void propagatePrecise(Shader& shader);

}  // namespace shaderkiln
