#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "compiler/base/enum_set.hpp"
#include "compiler/base/small_floats.hpp"

/// The types of components. A row here says what one is. A `scalar` line in the definition files says what it takes to
/// use it.
namespace shaderkiln {

// clang-format off
enum class Scalar : uint8_t {
    None, Bool,
    Int8, Uint8, Int16, Uint16, Int, Uint, Int64, Uint64,
    FloatE2M1, FloatE3M2, FloatE2M3, FloatUE8M0, FloatMXInt8,
    FloatE5M2, FloatE4M3, BFloat16, Float16, Float, Double,
};
// clang-format on

using ScalarSet = EnumSet<Scalar>;

enum class ScalarFamily : uint8_t {
    None,
    Bool,
    Signed,
    Unsigned,
    Floating,
    Compact,  ///< A floating-point format of machine learning, which GLSL can store and convert, but not compute with.
    Microscaled,  ///< Likewise, but only a constant can be converted to it.
};

struct ScalarTraits {
    Scalar scalar;
    std::string_view name;
    std::string_view prefix;  ///< Of its vectors, matrices and images.
    ScalarFamily family;
    uint8_t bits;         ///< A bool counts as the 32 that it takes in memory.
    SmallFloat format{};  ///< Of a floating-point type of fewer than 32 bits.
};

inline constexpr auto scalarTraits = std::to_array<ScalarTraits>({
    {Scalar::None, "void", "", ScalarFamily::None, 32},
    {Scalar::Bool, "bool", "b", ScalarFamily::Bool, 32},
    {Scalar::Int8, "int8_t", "i8", ScalarFamily::Signed, 8},
    {Scalar::Uint8, "uint8_t", "u8", ScalarFamily::Unsigned, 8},
    {Scalar::Int16, "int16_t", "i16", ScalarFamily::Signed, 16},
    {Scalar::Uint16, "uint16_t", "u16", ScalarFamily::Unsigned, 16},
    {Scalar::Int, "int", "i", ScalarFamily::Signed, 32},
    {Scalar::Uint, "uint", "u", ScalarFamily::Unsigned, 32},
    {Scalar::Int64, "int64_t", "i64", ScalarFamily::Signed, 64},
    {Scalar::Uint64, "uint64_t", "u64", ScalarFamily::Unsigned, 64},
    {Scalar::FloatE2M1, "floate2m1_t", "fe2m1", ScalarFamily::Microscaled, 4, {2, 1, SmallFloat::Kind::AllFinite}},
    {Scalar::FloatE3M2, "floate3m2_t", "fe3m2", ScalarFamily::Microscaled, 6, {3, 2, SmallFloat::Kind::AllFinite}},
    {Scalar::FloatE2M3, "floate2m3_t", "fe2m3", ScalarFamily::Microscaled, 6, {2, 3, SmallFloat::Kind::AllFinite}},
    {Scalar::FloatUE8M0, "floatue8m0_t", "fue8m0", ScalarFamily::Microscaled, 8, {8, 0, SmallFloat::Kind::PowerOfTwo}},
    {Scalar::FloatMXInt8,
     "floatmxint8_t",
     "fmxint8",
     ScalarFamily::Microscaled,
     8,
     {0, 6, SmallFloat::Kind::FixedPoint}},
    {Scalar::FloatE5M2, "floate5m2_t", "fe5m2", ScalarFamily::Compact, 8, {5, 2}},
    {Scalar::FloatE4M3, "floate4m3_t", "fe4m3", ScalarFamily::Compact, 8, {4, 3, SmallFloat::Kind::WithNan}},
    {Scalar::BFloat16, "bfloat16_t", "bf16", ScalarFamily::Compact, 16, {8, 7}},
    {Scalar::Float16, "float16_t", "f16", ScalarFamily::Floating, 16, halfFloat},
    {Scalar::Float, "float", "", ScalarFamily::Floating, 32},
    {Scalar::Double, "double", "d", ScalarFamily::Floating, 64},
});
static_assert(isIndexedBy(scalarTraits, &ScalarTraits::scalar));

inline constexpr size_t scalarCount = scalarTraits.size();

constexpr const ScalarTraits& traitsOf(Scalar scalar) {
    return scalarTraits[indexOf(scalar)];
}

constexpr ScalarSet scalarsOf(ScalarFamily family) {
    ScalarSet scalars;
    for (const ScalarTraits& traits : scalarTraits) {
        if (traits.family == family) scalars.add(traits.scalar);
    }
    return scalars;
}

constexpr ScalarSet scalarsOfWidth(uint32_t bits) {
    ScalarSet scalars;
    for (const ScalarTraits& traits : scalarTraits) {
        if (traits.bits == bits) scalars.add(traits.scalar);
    }
    return scalars;
}

inline constexpr ScalarSet integerScalars = scalarsOf(ScalarFamily::Signed) | scalarsOf(ScalarFamily::Unsigned);
inline constexpr ScalarSet microscaledScalars = scalarsOf(ScalarFamily::Microscaled);
inline constexpr ScalarSet scalarsWithoutArithmetic = scalarsOf(ScalarFamily::Compact) | microscaledScalars;
inline constexpr ScalarSet floatingScalars = scalarsOf(ScalarFamily::Floating) | scalarsWithoutArithmetic;
/// These have no address, so they lie in no memory that others can see.
inline constexpr ScalarSet subByteScalars = scalarsOfWidth(4) | scalarsOfWidth(6);
inline constexpr ScalarSet eightBitScalars = scalarsOfWidth(8);
inline constexpr ScalarSet sixteenBitScalars = scalarsOfWidth(16);

constexpr bool isInteger(Scalar scalar) {
    return integerScalars.has(scalar);
}

constexpr bool isSigned(Scalar scalar) {
    return traitsOf(scalar).family == ScalarFamily::Signed;
}

constexpr bool isUnsigned(Scalar scalar) {
    return traitsOf(scalar).family == ScalarFamily::Unsigned;
}

constexpr bool isFloating(Scalar scalar) {
    return floatingScalars.has(scalar);
}

constexpr bool isNumber(Scalar scalar) {
    return (integerScalars | floatingScalars).has(scalar);
}

constexpr bool lacksArithmetic(Scalar scalar) {
    return scalarsWithoutArithmetic.has(scalar);
}

constexpr uint32_t bitWidth(Scalar scalar) {
    return traitsOf(scalar).bits;
}

constexpr std::string_view nameOf(Scalar scalar) {
    return traitsOf(scalar).name;
}

/// `None` for a width that no integer has.
constexpr Scalar integerScalar(uint32_t bits, bool withSign) {
    for (const Scalar scalar : integerScalars) {
        if (bitWidth(scalar) == bits && isSigned(scalar) == withSign) return scalar;
    }
    return Scalar::None;
}

}  // namespace shaderkiln
