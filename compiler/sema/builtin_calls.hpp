#pragma once

#include "compiler/sema/checker.hpp"

namespace shaderkiln {

/// What a built-in function demands of its arguments and its place, beyond their types.
void checkBuiltinCall(Checker& checker, const Expr& call, SourceLoc loc);

/// The scope and semantics arguments of GL_KHR_memory_scope_semantics.
void checkMemorySemantics(Checker& checker, const Expr& call, SourceLoc loc);

}  // namespace shaderkiln
