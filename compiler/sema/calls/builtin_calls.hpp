#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// What a built-in function demands of its arguments and its place, beyond their types.
void checkBuiltinCall(Checker& checker, const Expr& call, SourceLoc loc);

}  // namespace shaderkiln
