#pragma once

#include <vector>

#include "compiler/lang/shape.hpp"
#include "compiler/opt/ir/instruction.hpp"

namespace shaderkiln::opt {

class Module;

/// What the optimizer knows of a type.
struct Type {
    enum class Kind : uint8_t {
        Other,
        Scalar,
        Vector,
        Matrix,
        Array,
        Struct,
        Pointer,
        Handle,  ///< What a descriptor loads as.
        Whole,   ///< A value whose parts are the driver's business, as a cooperative matrix's are.
    };

    Kind kind = Kind::Other;
    /// Of a scalar, vector or matrix. The scalar is `None` unless the module may compute with it, and so make
    /// constants of it: a storage capability alone allows neither.
    Shape shape;
    Id element;          ///< Or the pointee.
    uint32_t parts = 0;  ///< 0 unless fixed at compile time.
    StorageClass storage{};
    /// Into how many parts a variable of this type splits at most, or 0 if that would be too many.
    uint32_t leaves = 0;
    /// `Volatile` and `Coherent`, if a member at any depth is.
    Flags within;
    bool isBufferBlock = false;
    std::span<const Flags> memberFlags;  ///< Empty if no member has any.

    bool is(Kind other) const { return kind == other; }
    bool isAggregate() const { return is(Kind::Array) || is(Kind::Struct); }
    bool isScalarOrVector() const { return is(Kind::Scalar) || is(Kind::Vector); }
    bool isReference() const { return is(Kind::Pointer) && storage == StorageClass::PhysicalStorageBuffer; }
    bool hasArithmetic() const { return shape.scalar != Scalar::None; }
    Flags flagsOfMember(uint32_t index) const { return index < memberFlags.size() ? memberFlags[index] : Flags(); }
};

/// Fills in what follows from a type's declaration. `type` holds what its decorations say.
void describeType(const Module& module, const Instruction& declaration, Type& type);

/// Whether the two differ in nothing but their layouts, as `OpCopyLogical` demands.
bool matchLogically(const Module& module, Id first, Id second);

}  // namespace shaderkiln::opt
