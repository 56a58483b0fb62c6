#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

/// The functions of GL_ARM_tensors.
Id callTensorFunction(Emitter& emitter, const Expr& call);

}  // namespace shaderkiln::spirv
