// `sema/calls` checks calls. The definition files say which arguments a built-in function takes; only what they cannot
// say is checked here, by the function's `Hook` and the `Role` of each parameter.

#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// `end` is the closing parenthesis.
Expr* checkCall(Checker& checker, Name name, SourceLoc loc, std::span<Expr*> arguments, SourceLoc end);

/// A call of whichever function the application has chosen for a subroutine uniform.
Expr* checkSubroutineCall(Checker& checker, Expr* uniform, std::span<Expr*> arguments, SourceLoc end);

}  // namespace shaderkiln
