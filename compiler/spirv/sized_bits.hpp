#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id callOnSizedBits(Emitter& emitter, const Expr& call);

}  // namespace shaderkiln::spirv
