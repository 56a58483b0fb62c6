#pragma once

#include "compiler/spirv/places.hpp"

namespace shaderkiln::spirv {

enum class Access : uint8_t { Read, Write };

Id load(Emitter& emitter, Place& place);
void store(Emitter& emitter, Place& place, Id value);
/// The memory operands of an instruction that reads or writes a place.
Operands memoryOperands(Emitter& emitter, const Place& place, Access access);
/// As a constant, with the capability that it takes.
Id memoryScope(Emitter& emitter, spv::Scope scope);
/// The scope within which accesses with these flags are coherent, as a constant; 0 if they are not.
Id coherenceScope(Emitter& emitter, FlagSet flags);

}  // namespace shaderkiln::spirv
