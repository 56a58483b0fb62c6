#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// The functions of GL_NV_cooperative_vector that work on memory.
void checkCoopVectorCall(Checker& checker, Expr& call, SourceLoc loc);

/// The functions between a long vector of a microscaled format and the integers that have its bits.
void checkLongVectorPacking(Checker& checker, Expr& call, SourceLoc loc);

}  // namespace shaderkiln
