#pragma once

#include <cstdint>

namespace shaderkiln {

/// A floating-point format of 8 or 16 bits.
struct SmallFloat {
    int exponentBits;
    int mantissaBits;
    /// Without it, the highest exponent holds numbers too, and all ones is the NaN that an overflow gives.
    bool hasInfinity = true;

    /// Rounds to nearest, ties to even.
    uint16_t encode(double value) const;
    double decode(uint16_t bits) const;
};

inline constexpr SmallFloat halfFloat{5, 10};
inline constexpr SmallFloat brainFloat{8, 7};
inline constexpr SmallFloat floatE5M2{5, 2};
inline constexpr SmallFloat floatE4M3{4, 3, false};

/// Unlike a cast, defined for a value that is too large: that gives infinity.
float narrowToFloat(double value);

}  // namespace shaderkiln
