#pragma once

#include <cstdint>

namespace shaderkiln {

/// Integers alternate signed and unsigned by growing width; `bitWidth` and its neighbours rely on the order.
enum class Scalar : uint8_t {
    None,
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    FloatE5M2,
    FloatE4M3,
    BFloat16,
    Float16,
    Float,
    Double,
};
inline constexpr int scalarCount = 16;

constexpr bool isInteger(Scalar scalar) {
    return scalar >= Scalar::Int8 && scalar <= Scalar::Uint64;
}

constexpr bool isSigned(Scalar scalar) {
    return isInteger(scalar) && static_cast<int>(scalar) % 2 == 0;
}

constexpr bool isUnsigned(Scalar scalar) {
    return isInteger(scalar) && !isSigned(scalar);
}

constexpr bool isFloating(Scalar scalar) {
    return scalar >= Scalar::FloatE5M2;
}

/// The formats of machine learning, which GLSL can store and convert, but not compute with.
constexpr bool lacksArithmetic(Scalar scalar) {
    return scalar >= Scalar::FloatE5M2 && scalar <= Scalar::BFloat16;
}

/// A bool counts as the 32 bits that it takes in memory.
constexpr uint32_t bitWidth(Scalar scalar) {
    if (isInteger(scalar)) return 8U << static_cast<uint32_t>((static_cast<int>(scalar) - 2) / 2);
    if (scalar == Scalar::Double) return 64;
    if (scalar == Scalar::FloatE5M2 || scalar == Scalar::FloatE4M3) return 8;
    return scalar == Scalar::Float16 || scalar == Scalar::BFloat16 ? 16 : 32;
}

constexpr Scalar integerScalar(uint32_t bits, bool withSign) {
    const int rank = bits == 8 ? 0 : bits == 16 ? 1 : bits == 32 ? 2 : 3;
    return static_cast<Scalar>(2 + 2 * rank + (withSign ? 0 : 1));
}

enum class TypeKind : uint8_t {
    Error,  ///< Of something already reported; it fits everywhere, so that one mistake gives one message.
    Void,
    Numeric,  ///< A scalar, vector or matrix; bool counts.
    // Opaque kinds.
    CombinedSampler,
    Texture,
    Image,
    SubpassInput,
    Attachment,
    Sampler,
    AtomicCounter,
    AccelerationStructure,
    RayQuery,
    HitObject,
    // The rest.
    String,
    Array,
    Struct,
    Block,
    Reference,
    CoopMatrix,
    TensorLayout,
    TensorView,
    SpirvType,
    Function,  ///< The name of one, as an argument of a built-in function.
    Any,       ///< A parameter of a built-in function whose hook judges the argument.
};

enum class Dim : uint8_t { None, D1, D2, D3, Cube, Rect, Buffer, External, Yuv };

/// All there is to know about a type that has no parts, and the kind of any other.
struct Shape {
    TypeKind kind = TypeKind::Error;
    Scalar scalar = Scalar::None;  ///< Of the components, or of the texels.
    uint8_t rows = 0;              ///< 1 for a scalar, else the size of a vector or of a matrix's column.
    uint8_t columns = 0;           ///< 0 unless a matrix.
    Dim dim = Dim::None;
    bool arrayed = false;
    bool multisampled = false;
    bool shadow = false;

    static constexpr Shape numeric(Scalar scalar, int rows = 1, int columns = 0) {
        return {TypeKind::Numeric, scalar, static_cast<uint8_t>(rows), static_cast<uint8_t>(columns)};
    }

    /// The number of coordinates within one layer of an image.
    constexpr int dimensions() const {
        if (dim == Dim::D1 || dim == Dim::Buffer) return 1;
        return dim == Dim::D3 || dim == Dim::Cube ? 3 : 2;
    }

    bool operator==(const Shape&) const = default;
};

}  // namespace shaderkiln
