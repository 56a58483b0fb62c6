#pragma once

#include <cstdint>

#include "compiler/lang/scalar.hpp"

namespace shaderkiln {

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
    HitObjectNV,
    Tensor,
    BufferType,  ///< The descriptor of a block, in a structured heap.
    Subroutine,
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
    /// As `rows`: a vector whose length is in its type. Lengths from 2 to 4 have ordinary shapes, unless cooperative.
    static constexpr uint8_t longRows = 254;
    static constexpr uint8_t cooperativeRows = 255;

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

    constexpr bool isLongVector() const { return rows >= longRows; }

    /// The number of coordinates within one layer of an image.
    constexpr int dimensions() const {
        if (dim == Dim::D1 || dim == Dim::Buffer) return 1;
        return dim == Dim::D3 || dim == Dim::Cube ? 3 : 2;
    }

    bool operator==(const Shape&) const = default;
};

}  // namespace shaderkiln
