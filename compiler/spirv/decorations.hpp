#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

void decorateMembers(Emitter& emitter, Id id, const Record& record, Representation representation);
/// What a member needs in any structure that is laid out: its name, and how its matrices lie.
void describeMember(Emitter& emitter, Id id, uint32_t index, const Member& member, LayoutRules rules);
/// Says how a member's matrices lie, if it is one or an array of them.
void decorateMatrixLayout(Emitter& emitter, Id id, uint32_t index, const Type& type, LayoutRules rules);
void decorateGlobal(Emitter& emitter, Id id, const Variable& variable);
void decorateMemory(Emitter& emitter, Id id, std::optional<uint32_t> member, FlagSet flags);
/// Declares what reading or writing a built-in takes.
void useBuiltin(Emitter& emitter, const lang::VariableInfo& builtin);
/// Whether a built-in's value can change between two reads by one invocation.
bool isVolatileBuiltin(const Emitter& emitter, const lang::VariableInfo* builtin);
/// What an id is to the reference that it holds.
enum class Holder : uint8_t { Value, Pointer };
/// A variable or parameter that holds a reference must say whether that aliases others.
void decorateAliasing(Emitter& emitter, Id id, const Type& type, FlagSet flags, Holder holder);

}  // namespace shaderkiln::spirv
