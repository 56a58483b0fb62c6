#pragma once

#include <vector>

#include "compiler/ast/shader.hpp"

namespace shaderkiln::dump {

/// The globals that glslang lists after the tree, in its order: the shader's own, and some built-in ones.
std::vector<const Variable*> linkerObjects(const Shader& shader, const SourceMap& sources, Arena& arena);

}  // namespace shaderkiln::dump
