#pragma once

#include "compiler/ast/shader.hpp"

namespace shaderkiln {

/// Checks the invariants of a unit that has no errors, which the readers of the tree rely on. Does nothing in a build
/// that does not check invariants.
void verifyTree(const Shader& shader);

}  // namespace shaderkiln
