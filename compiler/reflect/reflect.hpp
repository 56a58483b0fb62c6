#pragma once

#include "compiler/ast/shader.hpp"
#include "compiler/context/options.hpp"
#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

StageReflection reflectStage(const Shader& linked, const CompileOptions& options);

}  // namespace shaderkiln
