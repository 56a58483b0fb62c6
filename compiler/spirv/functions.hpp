#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id functionId(Emitter& emitter, FunctionInstance instance);
Id call(Emitter& emitter, const Expr& expr);
/// Emits those that have been called, and those that they call.
void emitPendingFunctions(Emitter& emitter);

}  // namespace shaderkiln::spirv
