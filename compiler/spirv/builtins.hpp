#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id callBuiltin(Emitter& emitter, const Expr& call);

}  // namespace shaderkiln::spirv
