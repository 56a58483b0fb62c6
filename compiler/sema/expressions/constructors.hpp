#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

Expr* checkConstructor(Checker& checker, const Type* type, std::vector<Expr*> arguments, SourceRange range);
Expr* checkNonUniform(Checker& checker, std::vector<Expr*> arguments, SourceLoc loc);

}  // namespace shaderkiln
