#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Judges the arguments that the definition leaves open, and sets the type of the result.
void checkCooperativeCall(Checker& checker, Expr& call, SourceLoc loc);

}  // namespace shaderkiln
