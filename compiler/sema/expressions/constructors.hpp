#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

Expr* checkConstructor(Checker& checker, const Type* type, std::span<Expr*> arguments, SourceRange range);
/// GL_NV_explicit_typecast
Expr* checkCast(Checker& checker, const Type* type, Expr* operand, SourceRange range);
/// `flag` is one of the `uniformityFlags`.
Expr* checkUniformity(Checker& checker, Flag flag, std::span<Expr*> arguments, SourceLoc loc);

}  // namespace shaderkiln
