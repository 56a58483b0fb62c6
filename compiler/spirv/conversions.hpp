#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id convert(Emitter& emitter, Typed value, const Type& to);
Id construct(Emitter& emitter, const Expr& expr);
/// A constant of a type that the shader may only store has to be narrowed at run time. 0 for any other.
Id narrowedConstant(Emitter& emitter, const Expr& expr);
/// Repeats a scalar as often as `like` has rows.
Typed splat(Emitter& emitter, Typed value, const Type& like);

}  // namespace shaderkiln::spirv
