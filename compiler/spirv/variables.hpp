#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Binding bindingOf(Emitter& emitter, const Variable& written);
Id newLocal(Emitter& emitter, const Type& type, Id initializer = 0, FlagSet flags = {});
/// A few built-ins have another type in SPIR-V than in GLSL.
const Type& storedType(const Variable& variable);

}  // namespace shaderkiln::spirv
