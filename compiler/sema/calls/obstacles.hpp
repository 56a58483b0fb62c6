#pragma once

#include "compiler/sema/core/checker.hpp"

/// Calls that GLSL allows and that SPIR-V cannot express. See `Obstacle`.
namespace shaderkiln {

void noteObstacles(Checker& checker, const Expr& builtinCall);
void noteObstacles(Checker& checker, const Function& callee, std::span<Expr* const> arguments);

}  // namespace shaderkiln
