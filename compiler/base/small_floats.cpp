#include "compiler/base/small_floats.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace shaderkiln {
namespace {

int signBit(const SmallFloat& format) {
    return 1 << (format.exponentBits + format.mantissaBits);
}

int exponentBias(const SmallFloat& format) {
    return (1 << (format.exponentBits - 1)) - 1;
}

/// The first magnitude that is not a finite number.
int overflowBits(const SmallFloat& format) {
    return signBit(format) - (format.hasInfinity ? 1 << format.mantissaBits : 1);
}

}  // namespace

uint16_t SmallFloat::encode(double value) const {
    const int infinity = overflowBits(*this);
    if (std::isnan(value)) return static_cast<uint16_t>(infinity | 1 << (mantissaBits - 1));
    int magnitude = value == 0 ? 0 : infinity;
    if (value != 0 && std::isfinite(value)) {
        const int bias = exponentBias(*this);
        const int exponent = std::max(std::ilogb(value), 1 - bias);
        // The leading 1 is still in the significand, and carries into the exponent field as it should.
        const auto significand = static_cast<int>(std::nearbyint(std::ldexp(std::abs(value), mantissaBits - exponent)));
        magnitude = std::min(((exponent + bias - 1) << mantissaBits) + significand, infinity);
    }
    return static_cast<uint16_t>(magnitude | (std::signbit(value) ? signBit(*this) : 0));
}

double SmallFloat::decode(uint16_t bits) const {
    const int magnitude = bits & (signBit(*this) - 1);
    const int infinity = overflowBits(*this);
    if (magnitude > infinity || (magnitude == infinity && !hasInfinity))
        return std::numeric_limits<double>::quiet_NaN();
    const int exponent = std::max(magnitude >> mantissaBits, 1);
    const int significand = magnitude - ((exponent - 1) << mantissaBits);
    const double value = magnitude == infinity ? std::numeric_limits<double>::infinity()
                                               : std::ldexp(significand, exponent - exponentBias(*this) - mantissaBits);
    return (bits & signBit(*this)) != 0 ? -value : value;
}

float narrowToFloat(double value) {
    constexpr double roundsToInfinity = 0x1.ffffffp127;
    if (std::abs(value) >= roundsToInfinity)
        return std::copysign(std::numeric_limits<float>::infinity(), value < 0 ? -1.F : 1.F);
    constexpr double largest = std::numeric_limits<float>::max();
    return static_cast<float>(std::isnan(value) ? value : std::clamp(value, -largest, largest));
}

}  // namespace shaderkiln
