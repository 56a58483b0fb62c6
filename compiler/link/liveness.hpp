#pragma once

#include <functional>
#include <set>

#include "compiler/link/link.hpp"

/// What glslang calls live, which decides the bindings that it assigns and what it reflects: the code that the entry
/// point reaches, without the branches that a constant rules out, and the initializers of the globals in that code.
namespace shaderkiln {

/// Parents come before their operands, and a function's body before those that it calls.
void forEachLiveExpr(const Shader& shader, const std::function<void(const Expr&)>& visit);

std::set<const Variable*> liveGlobals(const Shader& shader);

}  // namespace shaderkiln
