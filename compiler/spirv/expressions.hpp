#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

/// 0 for an expression without a value.
Id valueOf(Emitter& emitter, const Expr& expr);
/// For where SPIR-V needs a constant or a specialization constant.
Id constantValueOf(Emitter& emitter, const Expr& expr);
Operands valuesOf(Emitter& emitter, std::span<Expr* const> exprs);
Id partOf(Emitter& emitter, Typed composite, uint32_t index);
Id swizzled(Emitter& emitter, Typed vector, const Swizzle& swizzle);

}  // namespace shaderkiln::spirv
