#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// The functions of GL_ARM_tensors.
void checkTensorCall(Checker& checker, Expr& call, SourceLoc loc);

}  // namespace shaderkiln
