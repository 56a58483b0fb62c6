#pragma once

#include <string>

#include "compiler/ast/shader.hpp"

namespace shaderkiln {

/// A unit or a linked stage, as glslang's `-i` prints it.
std::string dumpTree(const Shader& shader, const SourceMap& sources);

}  // namespace shaderkiln
