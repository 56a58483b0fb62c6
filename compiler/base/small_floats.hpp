#pragma once

#include <cstdint>

namespace shaderkiln {

/// A 16-bit floating-point format. The rest of its bits are the sign and the exponent.
struct SmallFloat {
    int mantissaBits;

    /// Rounds to nearest, ties to even.
    uint16_t encode(double value) const;
    double decode(uint16_t bits) const;
};

inline constexpr SmallFloat halfFloat{10};
inline constexpr SmallFloat brainFloat{7};

/// Unlike a cast, defined for a value that is too large: that gives infinity.
float narrowToFloat(double value);

}  // namespace shaderkiln
