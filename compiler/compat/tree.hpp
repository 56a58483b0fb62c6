// `compat` has what exists only to print and answer as glslang does: its tree, its listing of a module, and OpenGL's
// queries of an interface. It reads the tree and changes nothing, and no phase of a compile depends on it.

#pragma once

#include <string>

#include "compiler/ast/shader.hpp"

namespace shaderkiln {

/// A unit or a linked stage, as glslang's `-i` prints it.
std::string dumpTree(const Shader& shader, const SourceMap& sources);

}  // namespace shaderkiln
