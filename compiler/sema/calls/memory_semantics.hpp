#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// The scope and semantics arguments of GL_KHR_memory_scope_semantics.
void checkMemorySemantics(Checker& checker, const Expr& call, SourceLoc loc);

}  // namespace shaderkiln
