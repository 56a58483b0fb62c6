#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

// types.cpp
Id typeOf(Emitter& emitter, const Type& type, Representation representation = {});
Id typeOf(Emitter& emitter, Scalar scalar, uint32_t rows = 1);
/// The image within a combined sampler, or a type that is an image itself.
Id imageTypeOf(Emitter& emitter, Shape shape, Representation representation = {});
/// The constant that gives a sized array its length.
Id lengthOf(Emitter& emitter, const Type& array);
Id pointerTo(Emitter& emitter, StorageClass storage, Id pointee);
Id untypedPointer(Emitter& emitter, StorageClass storage);
/// The structure that some instructions return two values in.
Id pairOf(Emitter& emitter, Id first, Id second);
/// Declares that 8- and 16-bit components of this type are computed with, and not only stored.
void useArithmetic(Emitter& emitter, const Type& type);
/// Declares that they are stored there.
void useStorage(Emitter& emitter, const Type& type, StorageClass storage, Storage declared);
/// Completes what the two above have not settled.
void finishTypes(Emitter& emitter);

// constants.cpp
Id constantOf(Emitter& emitter, Scalar scalar, Value value);
Id constantOf(Emitter& emitter, const Type& type, std::span<const Value> values);
Id uintConstant(Emitter& emitter, uint32_t value);
Id intConstant(Emitter& emitter, uint32_t value);
/// A small whole number in every component of a scalar or vector.
Id uniformConstant(Emitter& emitter, const Type& type, int value);
/// A constant that is, or depends on, a specialization constant.
Id specializedValueOf(Emitter& emitter, const Variable& variable);
Id localSizeOf(Emitter& emitter, size_t axis);
Id workgroupSizeOf(Emitter& emitter);

// decorations.cpp
void decorateMembers(Emitter& emitter, Id id, const Record& record, Representation representation);
void decorateGlobal(Emitter& emitter, Id id, const Variable& variable);
void decorateMemory(Emitter& emitter, Id id, std::optional<uint32_t> member, FlagSet flags);
/// Declares what reading or writing a built-in takes.
void useBuiltin(Emitter& emitter, const lang::VariableInfo& builtin);
/// Whether a built-in's value can change between two reads by one invocation.
bool isVolatileBuiltin(const Emitter& emitter, const lang::VariableInfo* builtin);
/// A variable or parameter that holds a reference must say whether that aliases others.
void decorateAliasing(Emitter& emitter, Id id, const Type& type, FlagSet flags, bool isPointer);

// intrinsics.cpp
void useIntrinsic(Emitter& emitter, const Intrinsic& intrinsic);
/// A constant as the literal words of an instruction.
Operands literalOf(const Expr& constant);
Operands operandsOf(Emitter& emitter, const Intrinsic& intrinsic);
/// `areIds` has a 1 for each of the operands that is an id, and a 0 for each literal.
Id spellOutInstruction(Emitter& emitter, const Intrinsic& instruction, const Type& result, const Operands& operands,
                       const Operands& areIds);
Id spellOutType(Emitter& emitter, const Intrinsic& type);
void applyIntrinsicDecorations(Emitter& emitter, const Qualifiers& qualifiers, Id id, std::optional<uint32_t> member);

}  // namespace shaderkiln::spirv
