#pragma once

#include "compiler/sema/core/checker.hpp"

/// Calls that GLSL allows and that SPIR-V cannot express. See `DeferredError`.
namespace shaderkiln {

void deferSpirvErrors(Checker& checker, const Expr& builtinCall);
void deferSpirvErrors(Checker& checker, const Function& callee, std::span<Expr* const> arguments);

}  // namespace shaderkiln
