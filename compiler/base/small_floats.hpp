#pragma once

#include <cstdint>

namespace shaderkiln {

/// A floating-point format of 8 or 16 bits.
struct SmallFloat {
    int exponentBits = 0;
    int mantissaBits = 0;
    /// Without it, the highest exponent holds numbers too, and all ones is the NaN that an overflow gives.
    bool hasInfinity = true;

    /// Rounds to nearest, ties to even.
    uint16_t encode(double value) const;
    double decode(uint16_t bits) const;
};

inline constexpr SmallFloat halfFloat{5, 10};

/// Unlike a cast, defined for a value that is too large: that gives infinity.
float narrowToFloat(double value);

}  // namespace shaderkiln
