#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

void emitStatement(Emitter& emitter, const Stmt* stmt);

}  // namespace shaderkiln::spirv
