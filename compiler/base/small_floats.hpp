#pragma once

#include <cstdint>

namespace shaderkiln {

/// A floating-point format of at most 16 bits.
struct SmallFloat {
    enum class Kind : uint8_t {
        WithInfinity,  ///< As in IEEE 754.
        WithNan,       ///< The highest exponent holds numbers too, and all ones is the NaN that an overflow gives.
        AllFinite,     ///< An overflow gives the largest number.
        PowerOfTwo,    ///< Only an exponent, in which all ones is NaN.
        FixedPoint,    ///< A byte in two's complement, of which `mantissaBits` are the fraction.
    };
    int exponentBits = 0;
    int mantissaBits = 0;
    Kind kind = Kind::WithInfinity;

    /// Rounds to nearest, ties to even. A power of two is that of the value's own exponent.
    uint16_t encode(double value) const;
    double decode(uint16_t bits) const;
};

inline constexpr SmallFloat halfFloat{5, 10};

/// Unlike a cast, defined for a value that is too large: that gives infinity.
float narrowToFloat(double value);

}  // namespace shaderkiln
