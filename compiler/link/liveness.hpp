#pragma once

#include <functional>
#include <set>

#include "compiler/link/link.hpp"

/// What glslang calls live, which decides the bindings that it assigns and what it reflects. Both functions pass over
/// the branches that a constant rules out.
namespace shaderkiln {

/// Visits a linked shader's expressions in source order, parents before their operands.
void forEachLiveExpr(const Shader& shader, const std::function<void(const Expr&)>& visit);

/// Those in the code that the entry point reaches, and in the initializers of such globals.
std::set<const Variable*> liveGlobals(const Shader& shader);

}  // namespace shaderkiln
