#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

/// A scalar, vector or matrix, as reflection spells it.
struct NumericType {
    /// `OtherFloat` is a format that is not IEEE 754's, such as bfloat16.
    enum class Kind : uint8_t { Float, OtherFloat, Signed, Unsigned, Bool };

    Kind kind = Kind::Float;
    uint32_t bits = 32;
    uint32_t rows = 1;
    uint32_t columns = 1;

    /// Nothing for a structure, a reference or an opaque type.
    static std::optional<NumericType> parse(std::string_view spelling);

    bool operator==(const NumericType&) const = default;

    /// The `VkFormat` of one column, in lower case without its prefix: "r32g32b32_sfloat".
    std::string vertexFormat() const;
    /// How many locations a vertex input of this type takes.
    uint32_t locations() const { return columns * (bits == 64 && rows > 2 ? 2 : 1); }
};

/// In bytes, as `VkSpecializationMapEntry` has it: a bool takes 4.
uint32_t sizeOfConstant(const ReflectedSpecializationConstant& constant);
/// Its default as it lies in memory, in the low bits.
uint64_t defaultBitsOf(const ReflectedSpecializationConstant& constant);

/// The product of array dimensions: 1 for no array, and 0 for one that is sized at run time.
uint32_t elementCount(std::span<const uint32_t> dimensions);

}  // namespace shaderkiln
