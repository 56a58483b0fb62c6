#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

Expr* checkIndex(Checker& checker, Expr* base, Expr* index, SourceLoc loc);
/// A member or a swizzle.
Expr* checkField(Checker& checker, Expr* base, Name field, SourceLoc loc);
Expr* checkLength(Checker& checker, Expr* base, Scalar result, SourceLoc loc);

}  // namespace shaderkiln
