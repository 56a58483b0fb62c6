#pragma once

#include "compiler/sema/core/checker.hpp"

/// Appendix A of GLSL ES 1.00: what a device may leave out, where the resource limits say that it does.
namespace shaderkiln {

/// Checks a loop whose body is yet to come, and returns its index if the body has to leave that alone.
const Variable* checkLoopLimits(Checker& checker, const LoopStmt& loop);

void checkIndexLimits(Checker& checker, const Expr& base, const Expr& index, SourceLoc loc);

}  // namespace shaderkiln
