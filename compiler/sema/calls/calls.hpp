#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// `end` is the closing parenthesis.
Expr* checkCall(Checker& checker, Name name, SourceLoc loc, std::span<Expr*> arguments, SourceLoc end);

/// A call of whichever function the application has chosen for a subroutine uniform.
Expr* checkSubroutineCall(Checker& checker, Expr* uniform, std::span<Expr*> arguments, SourceLoc end);

}  // namespace shaderkiln
