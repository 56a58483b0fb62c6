#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

/// Memory that an expression designates. Its indices have been evaluated, so it can be read and written many times.
struct Place {
    Id base = 0;
    Operands indices;
    StorageClass storage = StorageClass::Function;
    const Type* type = nullptr;  ///< Before `swizzle`.
    Representation representation;
    const Variable* heapArray = nullptr;  ///< Set while this is a whole array in a descriptor heap.
    Id heapView = 0;  ///< Within a structured heap, whose pointers have no type: the block that `base` is taken as.
    Swizzle swizzle;  ///< Empty, or of several components: a single one is an index.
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

/// Whether it is in memory of its own accord. `placeOf` copies anything else there.
bool isInMemory(Emitter& emitter, const Expr& expr);
Place placeOf(Emitter& emitter, const Expr& expr);
Place placeOf(const Binding& binding, const Variable& variable);
/// The block that a reference or a buffer type leads to.
Place dereference(Emitter& emitter, const Expr& reference);
void selectElement(Emitter& emitter, Place& place, Id index, std::optional<uint32_t> known);
void selectMember(Emitter& emitter, Place& place, uint32_t index);
/// Declares what it takes for invocations to select different descriptors with this expression.
void useNonUniformIndexing(Emitter& emitter, const Expr& descriptor);
Id pointerOf(Emitter& emitter, Place& place);

}  // namespace shaderkiln::spirv
