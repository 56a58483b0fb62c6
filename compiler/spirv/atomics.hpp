#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id callAtomic(Emitter& emitter, const Expr& call);
void emitBarrier(Emitter& emitter, const Expr& call);

}  // namespace shaderkiln::spirv
