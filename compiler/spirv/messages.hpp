#pragma once

#include "compiler/spirv/emitter.hpp"

/// The functions that send text to the host. Neither has a value.
namespace shaderkiln::spirv {

Id print(Emitter& emitter, const Expr& call);
Id abortWithMessage(Emitter& emitter, const Expr& call);

}  // namespace shaderkiln::spirv
