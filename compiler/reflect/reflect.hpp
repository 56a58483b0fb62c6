// `reflect` describes a linked stage's interface for the program that feeds it. It reads the tree and not the module,
// so names and unused resources are there even after optimizing. Its result is plain data that outlives the
// compilation.

#pragma once

#include "compiler/ast/shader.hpp"
#include "compiler/context/options.hpp"
#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

StageReflection reflectStage(const Shader& linked, const CompileOptions& options);

}  // namespace shaderkiln
