#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id callCooperative(Emitter& emitter, const Expr& call);

/// `coopVecLoadNV` or `coopVecStoreNV`.
Id transferCoopVector(Emitter& emitter, const Expr& call);

}  // namespace shaderkiln::spirv
