#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

/// A computed value with its GLSL type.
struct Typed {
    Id id = 0;
    const Type* type = nullptr;
};

/// Memory that an expression designates. Its indices have been evaluated, so it can be read and written many times.
struct Place {
    Id base = 0;
    Operands indices;
    StorageClass storage = StorageClass::Function;
    const Type* type = nullptr;  ///< Before `swizzle`.
    Representation representation;
    const Variable* heapArray = nullptr;  ///< Set while this is a whole array in a descriptor heap.
    Swizzle swizzle;                      ///< Empty, or of several components: a single one is an index.
    FlagSet flags;
    Precision precision = Precision::None;
    uint32_t alignment = 0;              ///< Known for memory behind a reference only.
    const Record* referenced = nullptr;  ///< The block, for memory behind a reference.
    bool isVolatileAccess = false;       ///< Through a reference that is `volatile` while its block is not.
    bool isNonUniform = false;
    bool isFlippedPosition = false;  ///< gl_Position or its y, where the options invert that.
};

/// An opaque value or a block, or an array of them. None can be copied.
inline bool isDescriptor(const Type& type) {
    return type.innermost().isOpaque() || type.innermost().is(TypeKind::Block);
}

// variables.cpp
Binding bindingOf(Emitter& emitter, const Variable& written);
Id newLocal(Emitter& emitter, const Type& type, Id initializer = 0, FlagSet flags = {});
/// A few built-ins have another type in SPIR-V than in GLSL.
const Type& storedType(const Variable& variable);

// places.cpp
/// Whether it is in memory of its own accord. `placeOf` copies anything else there.
bool isInMemory(Emitter& emitter, const Expr& expr);
Place placeOf(Emitter& emitter, const Expr& expr);
Place placeOf(const Binding& binding, const Variable& variable);
void selectElement(Emitter& emitter, Place& place, Id index, std::optional<uint32_t> known);
void selectMember(Emitter& emitter, Place& place, uint32_t index);
/// Declares what it takes for invocations to select different descriptors with this expression.
void useNonUniformIndexing(Emitter& emitter, const Expr& descriptor);
Id pointerOf(Emitter& emitter, Place& place);

// heaps.cpp
/// The descriptor heap that an array lies in.
Binding heapOf(Emitter& emitter, const Variable& array);
/// Goes from such an array to a descriptor, or to the contents of a buffer.
void selectFromHeap(Emitter& emitter, Place& place, Id index);

// memory.cpp
Id load(Emitter& emitter, Place& place);
void store(Emitter& emitter, Place& place, Id value);
/// The memory operands of an instruction that reads or writes a place.
Operands memoryOperands(Emitter& emitter, const Place& place, bool writes);
/// As a constant, with the capability that it takes.
Id memoryScope(Emitter& emitter, spv::Scope scope);
/// The scope within which accesses with these flags are coherent, as a constant; 0 if they are not.
Id coherenceScope(Emitter& emitter, FlagSet flags);

// copies.cpp
/// Turns a value of one representation into the same value in another.
Id represent(Emitter& emitter, Typed value, Representation from, Representation to);
/// Whether `represent` cannot do that for the value of a place, because the length of an array is specialized.
bool needsCopyLoop(Emitter& emitter, const Place& place);
void copyByParts(Emitter& emitter, Place to, Place from);

// expressions.cpp
/// 0 for an expression without a value.
Id valueOf(Emitter& emitter, const Expr& expr);
/// For where SPIR-V needs a constant or a specialization constant.
Id constantValueOf(Emitter& emitter, const Expr& expr);
Operands valuesOf(Emitter& emitter, std::span<Expr* const> exprs);
Id partOf(Emitter& emitter, Typed composite, uint32_t index);
Id swizzled(Emitter& emitter, Typed vector, const Swizzle& swizzle);

// operators.cpp
Id unaryOperation(Emitter& emitter, const Expr& expr, Id operand);
/// `expr` gives the operator, the result's type and whether it is precise.
Id binaryOperation(Emitter& emitter, const Expr& expr, Operator op, Typed left, Typed right);

// conversions.cpp
Id convert(Emitter& emitter, Typed value, const Type& to);
Id construct(Emitter& emitter, const Expr& expr);
/// A constant of a type that the shader may only store has to be narrowed at run time. 0 for any other.
Id narrowedConstant(Emitter& emitter, const Expr& expr);
Id splat(Emitter& emitter, Typed value, uint32_t rows);

// functions.cpp
Id functionId(Emitter& emitter, FunctionInstance instance);
Id call(Emitter& emitter, const Expr& expr);
/// Emits those that have been called, and those that they call.
void emitPendingFunctions(Emitter& emitter);

// builtins.cpp, images.cpp, atomics.cpp, cooperative.cpp, sized_bits.cpp
Id callBuiltin(Emitter& emitter, const Expr& call);
void requireDerivatives(Emitter& emitter, SourceLoc loc);
Id callImageFunction(Emitter& emitter, const Expr& call);
Id callAtomic(Emitter& emitter, const Expr& call);
Id callCooperative(Emitter& emitter, const Expr& call);
Id callOnSizedBits(Emitter& emitter, const Expr& call);
void emitBarrier(Emitter& emitter, const Expr& call);

// statements.cpp
void emitStatement(Emitter& emitter, const Stmt* stmt);

}  // namespace shaderkiln::spirv
