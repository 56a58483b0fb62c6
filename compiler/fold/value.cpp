#include "compiler/fold/value.hpp"

#include <cmath>

#include "compiler/base/small_floats.hpp"

namespace shaderkiln {
namespace {

const SmallFloat* smallFormatOf(Scalar scalar) {
    return isFloating(scalar) && bitWidth(scalar) < 32 ? &traitsOf(scalar).format : nullptr;
}

Value realToInteger(double unrounded, Scalar from, Scalar to) {
    constexpr double twoTo63 = 0x1p63;
    double real = roundTo(unrounded, from);
    // `uint(4294967295.0)` rounds to just beyond the range, where devices give the largest integer.
    if (real == std::ldexp(1, static_cast<int>(bitWidth(to)) - (isSigned(to) ? 1 : 0))) real = unrounded;
    if (std::isnan(real) || real < -twoTo63 || real >= 2 * twoTo63) return {};
    return Value::ofInteger(real < 0 ? static_cast<uint64_t>(static_cast<int64_t>(real)) : static_cast<uint64_t>(real),
                            to);
}

}  // namespace

uint64_t bitsOf(Value value, Scalar scalar) {
    if (const SmallFloat* format = smallFormatOf(scalar)) return format->encode(value.real());
    return scalar == Scalar::Float ? std::bit_cast<uint32_t>(narrowToFloat(value.real())) : value.bits();
}

Value valueOfBits(uint64_t bits, Scalar scalar) {
    if (const SmallFloat* format = smallFormatOf(scalar))
        return Value::ofReal(format->decode(static_cast<uint16_t>(bits)));
    if (scalar == Scalar::Double) return Value::ofReal(std::bit_cast<double>(bits));
    if (scalar == Scalar::Float) return Value::ofReal(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    return Value::ofInteger(bits, scalar);
}

double roundTo(double value, Scalar scalar) {
    return valueOfBits(bitsOf(Value::ofReal(value), scalar), scalar).real();
}

Value convertValue(Value value, Scalar from, Scalar to) {
    if (from == to) return value;
    if (to == Scalar::Bool) return Value::ofBool(isFloating(from) ? roundTo(value.real(), from) != 0 : value.truth());
    if (isFloating(from) && isInteger(to)) return realToInteger(value.real(), from, to);
    if (from == Scalar::Float) return value;
    if (isFloating(from)) return Value::ofReal(roundTo(value.real(), from == Scalar::Double ? to : from));
    if (isInteger(to)) return Value::ofInteger(value.bits(), to);
    return Value::ofReal(isSigned(from) ? static_cast<double>(value.integer()) : static_cast<double>(value.bits()));
}

}  // namespace shaderkiln
