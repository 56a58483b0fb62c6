#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

/// The functions of GL_QCOM_image_processing and its successor, which take one or two samplers.
Id callImageFilter(Emitter& emitter, const Expr& call);

}  // namespace shaderkiln::spirv
