#pragma once

#include "compiler/ast/shader.hpp"
#include "compiler/options.hpp"
#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

StageReflection reflectStage(const Shader& linked, const CompileOptions& options);

}  // namespace shaderkiln
