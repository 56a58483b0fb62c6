#include "compiler/base/small_floats.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace shaderkiln {
namespace {

using Kind = SmallFloat::Kind;

int signBit(const SmallFloat& format) {
    return 1 << (format.exponentBits + format.mantissaBits);
}

int exponentBias(const SmallFloat& format) {
    return (1 << (format.exponentBits - 1)) - 1;
}

/// The first magnitude that is not a finite number.
int overflowBits(const SmallFloat& format) {
    if (format.kind == Kind::AllFinite) return signBit(format);
    return signBit(format) - (format.kind == Kind::WithInfinity ? 1 << format.mantissaBits : 1);
}

uint16_t encodePowerOfTwo(double value, int bias) {
    const int nan = 2 * bias + 1;
    if (std::isnan(value)) return static_cast<uint16_t>(nan);
    return static_cast<uint16_t>(std::clamp(std::ilogb(value), -bias, bias) + bias);
}

uint16_t encodeFixedPoint(double value, int fractionBits) {
    constexpr double largest = std::numeric_limits<int8_t>::max();
    const double steps = std::isnan(value) ? 0 : std::nearbyint(std::ldexp(value, fractionBits));
    return static_cast<uint8_t>(static_cast<int>(std::clamp(steps, -largest, largest)));
}

}  // namespace

uint16_t SmallFloat::encode(double value) const {
    if (kind == Kind::PowerOfTwo) return encodePowerOfTwo(value, exponentBias(*this));
    if (kind == Kind::FixedPoint) return encodeFixedPoint(value, mantissaBits);
    const int infinity = overflowBits(*this) - (kind == Kind::AllFinite ? 1 : 0);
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
    if (kind == Kind::FixedPoint) return std::ldexp(static_cast<int8_t>(bits), -mantissaBits);
    const int magnitude = bits & (signBit(*this) - 1);
    const int infinity = overflowBits(*this);
    if (magnitude > infinity || (magnitude == infinity && kind != Kind::WithInfinity))
        return std::numeric_limits<double>::quiet_NaN();
    if (kind == Kind::PowerOfTwo) return std::ldexp(1, magnitude - exponentBias(*this));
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
