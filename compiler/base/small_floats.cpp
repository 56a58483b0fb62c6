#include "compiler/base/small_floats.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace shaderkiln {
namespace {

constexpr int signBit = 0x8000;

int exponentBias(int mantissaBits) {
    return (1 << (14 - mantissaBits)) - 1;
}

int infinityBits(int mantissaBits) {
    return (signBit - 1) >> mantissaBits << mantissaBits;
}

}  // namespace

uint16_t SmallFloat::encode(double value) const {
    const int infinity = infinityBits(mantissaBits);
    if (std::isnan(value)) return static_cast<uint16_t>(infinity | 1 << (mantissaBits - 1));
    int magnitude = value == 0 ? 0 : infinity;
    if (value != 0 && std::isfinite(value)) {
        const int bias = exponentBias(mantissaBits);
        const int exponent = std::max(std::ilogb(value), 1 - bias);
        // The leading 1 is still in the significand, and carries into the exponent field as it should.
        const auto significand = static_cast<int>(std::nearbyint(std::ldexp(std::abs(value), mantissaBits - exponent)));
        magnitude = std::min(((exponent + bias - 1) << mantissaBits) + significand, infinity);
    }
    return static_cast<uint16_t>(magnitude | (std::signbit(value) ? signBit : 0));
}

double SmallFloat::decode(uint16_t bits) const {
    const int magnitude = bits & (signBit - 1);
    const int infinity = infinityBits(mantissaBits);
    if (magnitude > infinity) return std::numeric_limits<double>::quiet_NaN();
    const int exponent = std::max(magnitude >> mantissaBits, 1);
    const int significand = magnitude - ((exponent - 1) << mantissaBits);
    const double value = magnitude == infinity
                             ? std::numeric_limits<double>::infinity()
                             : std::ldexp(significand, exponent - exponentBias(mantissaBits) - mantissaBits);
    return (bits & signBit) != 0 ? -value : value;
}

float narrowToFloat(double value) {
    constexpr double roundsToInfinity = 0x1.ffffffp127;
    if (std::abs(value) >= roundsToInfinity)
        return std::copysign(std::numeric_limits<float>::infinity(), value < 0 ? -1.F : 1.F);
    constexpr double largest = std::numeric_limits<float>::max();
    return static_cast<float>(std::isnan(value) ? value : std::clamp(value, -largest, largest));
}

}  // namespace shaderkiln
