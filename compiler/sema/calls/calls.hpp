#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// `end` is the closing parenthesis.
Expr* checkCall(Checker& checker, Name name, SourceLoc loc, std::vector<Expr*> arguments, SourceLoc end);

}  // namespace shaderkiln
