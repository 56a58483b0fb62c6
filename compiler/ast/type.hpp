#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "compiler/ast/qualifiers.hpp"
#include "compiler/base/names.hpp"
#include "compiler/diag/source_map.hpp"

namespace shaderkiln {

struct Type;

/// One dimension of an array. An unsized one belongs to a single declaration and is filled in later, in place, so every
/// expression that has mentioned the array learns its size too.
struct ArraySize {
    uint32_t length = 0;                ///< 0 while unsized. The default value, if specialized.
    const Expr* specialized = nullptr;  ///< The specialization-constant expression that gives the length.
    uint32_t impliedLength = 0;         ///< One more than the highest constant index so far.
    bool indexedDynamically = false;
    bool atRunTime = false;  ///< It stays unsized: the application decides.
    bool isImplied = false;  ///< The source has left it open, and the linker has given it a length.
};

struct Member {
    Name name;
    SourceLoc loc;
    const Type* type = nullptr;
    Qualifiers qualifiers;
    const lang::VariableInfo* builtin = nullptr;
    bool used = false;
    uint8_t builtinIndex = 0;  ///< Its place in the built-in block, before any redeclaration.
};

/// The members of a structure or a block. Invariant: the summaries agree with the members.
struct Record {
    Name name;
    SourceLoc loc;
    std::span<Member> members;         ///< Empty while a buffer reference is only announced.
    Qualifiers qualifiers;             ///< Of a block.
    const Expr* heapOffset = nullptr;  ///< Of a block in a descriptor heap: in bytes, and evaluated at each access.
    bool isBuiltin = false;
    bool isLocal = false;  ///< Declared within a function.
    bool hasHlslOffsets = false;

    // Summaries, so that no question about a type walks a tree that sharing may have made exponential.
    EnumSet<TypeKind> kindsWithin;
    ScalarSet scalarsWithin;
    uint64_t componentCount = 0;
    size_t memberCount = 0;  ///< With those of nested structures.
    int depth = 0;
    bool hasSpecializedArray = false;
    bool hasPreciseMember = false;
    bool hasLongVector = false;
    bool hasCoopVector = false;
    /// Of a record with many members: their positions, in the order of their names' ids.
    std::span<uint32_t> byName;

    /// Call once the members are complete.
    void summarize(Arena& arena);
    std::optional<uint32_t> find(Name member) const;
};

inline constexpr EnumSet<TypeKind> opaqueKinds = {
    TypeKind::CombinedSampler, TypeKind::Texture,     TypeKind::Image,
    TypeKind::SubpassInput,    TypeKind::Attachment,  TypeKind::Sampler,
    TypeKind::AtomicCounter,   TypeKind::RayQuery,    TypeKind::AccelerationStructure,
    TypeKind::HitObject,       TypeKind::HitObjectNV, TypeKind::Tensor,
    TypeKind::BufferType,      TypeKind::Subroutine};
/// Those that GL_ARB_bindless_texture turns into 64-bit values.
inline constexpr EnumSet<TypeKind> handleKinds = {TypeKind::CombinedSampler, TypeKind::Image};

struct Function;

/// Invariants: an array, and nothing else, has `element`; a structure, block, reference or buffer type, and nothing
/// else, has `record`. Types are never changed, apart from an array that gets its size.
struct Type {
    Shape shape;
    const Type* element = nullptr;  ///< Of an array.
    ArraySize* size = nullptr;      ///< Of an array or a long vector.
    const Type* kin = nullptr;      ///< Of a long vector: those of its length, by `Scalar`.
    Record* record = nullptr;       ///< Of a structure or a block; for a reference, the block that it points to.
    /// What stands in angle brackets, each a constant or specialization constant. Of a cooperative matrix: its scope,
    /// rows, columns and, unless it is of NVIDIA's form, use. Of a tensor, or its layout or view: the number of
    /// dimensions
    /// first.
    std::span<const Expr* const> parameters;
    const Intrinsic* intrinsic = nullptr;  ///< Of a `spirv_type`.
    Function* signature = nullptr;         ///< Of a subroutine type.

    bool is(TypeKind kind) const { return shape.kind == kind; }
    bool isError() const { return is(TypeKind::Error); }
    bool isVoid() const { return is(TypeKind::Void); }
    bool isNumeric() const { return is(TypeKind::Numeric); }
    bool isScalar() const { return isNumeric() && shape.rows == 1; }
    bool isVector() const { return isNumeric() && shape.rows > 1 && shape.columns == 0; }
    /// These are vectors too. A cooperative vector is a long one, whatever its length.
    bool isLongVector() const { return shape.isLongVector(); }
    bool isCoopVector() const { return shape.rows == Shape::cooperativeRows; }
    bool isVendorMatrix() const { return is(TypeKind::CoopMatrix) && parameters.size() == 3; }
    /// A value that leads to a block elsewhere.
    bool pointsToBlock() const { return is(TypeKind::Reference) || is(TypeKind::BufferType); }
    bool isMatrix() const { return isNumeric() && shape.columns > 0; }
    bool isScalarOrVector() const { return isNumeric() && shape.columns == 0; }
    bool isScalar(Scalar scalar) const { return isScalar() && shape.scalar == scalar; }
    bool isIntegerScalar() const { return isScalar() && isInteger(shape.scalar); }
    bool isArray() const { return is(TypeKind::Array); }
    bool isUnsizedArray() const { return isArray() && size->length == 0; }
    bool isRecord() const { return is(TypeKind::Struct) || is(TypeKind::Block); }
    bool isOpaque() const { return opaqueKinds.has(shape.kind); }

    Scalar scalar() const { return shape.scalar; }
    uint32_t rows() const { return isLongVector() ? size->length : shape.rows; }
    uint32_t columns() const { return shape.columns; }
    uint32_t length() const {
        SHADERKILN_CHECK(isArray());
        return size->length;
    }
    std::span<Member> members() const {
        SHADERKILN_CHECK(record != nullptr);
        return record->members;
    }

    /// What is left without any array dimensions.
    const Type& innermost() const { return isArray() ? element->innermost() : *this; }
};

/// The opaque values that belong to one invocation, and that the application does not supply.
inline constexpr EnumSet<TypeKind> traversalKinds = {TypeKind::RayQuery, TypeKind::HitObject, TypeKind::HitObjectNV};
/// The opaque values that stand for memory which the shader can write.
inline constexpr EnumSet<TypeKind> storageKinds = {TypeKind::Image, TypeKind::Tensor, TypeKind::BufferType};

/// Values that the device holds in a form of its own, so that they cannot be in memory that others see.
inline constexpr EnumSet<TypeKind> cooperativeKinds = {TypeKind::CoopMatrix, TypeKind::TensorLayout,
                                                       TypeKind::TensorView};

const Type* errorType();
const Type* voidType();

constexpr size_t numericIndex(Scalar scalar, uint32_t rows, uint32_t columns) {
    return (indexOf(scalar) * 4 + rows - 1) * 4 + (columns == 0 ? 0 : columns - 1);
}
extern const std::array<Type, scalarCount * 16> numericTypes;
inline const Type* numericType(Scalar scalar, uint32_t rows = 1, uint32_t columns = 0) {
    SHADERKILN_CHECK(rows >= 1 && rows <= 4 && columns != 1 && columns <= 4);
    return &numericTypes[numericIndex(scalar, rows, columns)];
}

const Type* typeWithShape(Arena& arena, Shape shape);
/// `shape` says which kind, and with what components.
const Type* longVectorType(Arena& arena, Shape shape, ArraySize size);
const Type* arrayType(Arena& arena, const Type* element, ArraySize size);
/// The same size of scalar, vector or matrix with other components.
const Type* withScalar(const Type& type, Scalar scalar);
/// An array's element, a matrix's column or a vector's component.
const Type* indexedType(const Type& type);

/// Not where the count is still open, is specialized, or is the device's choice.
bool hasFixedPartCount(const Type& type);
/// How many members, elements, columns or components a composite has, and the type of one.
uint32_t partCount(const Type& type);
const Type& partType(const Type& type, uint32_t index);

/// The kinds of a type and of all its parts. References are not followed.
inline EnumSet<TypeKind> kindsIn(const Type& type) {
    const Type& inner = type.innermost();
    const EnumSet<TypeKind> own = {type.shape.kind, inner.shape.kind};
    return inner.isRecord() ? own | inner.record->kindsWithin : own;
}
/// The components of all its numeric parts.
ScalarSet scalarsIn(const Type& type);
inline bool containsOpaque(const Type& type) {
    return kindsIn(type).hasAny(opaqueKinds);
}
bool containsLongVector(const Type& type);
/// Whether it has one of the `cooperativeKinds`, or a cooperative vector.
bool containsCooperative(const Type& type);
bool containsSpecializedArray(const Type& type);
bool containsUnsizedArray(const Type& type);

/// How many scalars a value has. Saturates far above any limit.
uint64_t componentCount(const Type& type);
/// How many innermost elements an array has; 1 for anything else. An unsized dimension counts as 1.
uint64_t elementCount(const Type& type);
int nestingDepth(const Type& type);

enum class TypeMatch : uint8_t {
    WithinUnit,   ///< A structure is equal only to itself.
    AcrossUnits,  ///< Structures are equal if their names and members are, and an unsized array fits any size.
};
bool sameType(const Type& left, const Type& right, TypeMatch match = TypeMatch::WithinUnit);

/// Of two scalars, vectors or matrices: whether they differ in their components at most.
bool sameDimensions(const Type& left, const Type& right);
/// Of two long vectors, cooperative or not.
bool sameLength(const Type& left, const Type& right);

std::string nameOf(const Shape& shape);
/// In GLSL's spelling.
std::string nameOf(const Type& type);

}  // namespace shaderkiln

template <>
struct fmt::formatter<shaderkiln::Type> : fmt::formatter<fmt::string_view> {
    auto format(const shaderkiln::Type& type, fmt::format_context& context) const {
        return std::ranges::copy(shaderkiln::nameOf(type), context.out()).out;
    }
};
