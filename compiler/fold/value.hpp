#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "compiler/lang/shape.hpp"

namespace shaderkiln {

/// One component of a constant; its type says which view is right. An integer is extended to 64 bits as its sign
/// demands, a bool is 0 or 1, and a floating-point value of any width is a double.
class Value {
public:
    constexpr Value() = default;
    static constexpr Value ofReal(double real) { return Value(std::bit_cast<uint64_t>(real)); }
    /// For what arithmetic gives. Processors differ in the sign and payload of the NaN that they make.
    static Value ofResult(double real) {
        return ofReal(std::isnan(real) ? std::numeric_limits<double>::quiet_NaN() : real);
    }
    static constexpr Value ofBool(bool truth) { return Value(truth ? 1 : 0); }
    /// Wraps to the width of `scalar`.
    static constexpr Value ofInteger(uint64_t bits, Scalar scalar) {
        const uint32_t unused = 64 - bitWidth(scalar);
        const uint64_t top = bits << unused;
        return Value(isSigned(scalar) ? static_cast<uint64_t>(static_cast<int64_t>(top) >> unused) : top >> unused);
    }

    constexpr double real() const { return std::bit_cast<double>(bits_); }
    constexpr int64_t integer() const { return static_cast<int64_t>(bits_); }
    constexpr uint64_t bits() const { return bits_; }
    constexpr bool truth() const { return bits_ != 0; }
    bool operator==(const Value&) const = default;

private:
    explicit constexpr Value(uint64_t bits) : bits_(bits) {}

    uint64_t bits_ = 0;
};

/// A value as it is stored, in the low bits.
uint64_t bitsOf(Value value, Scalar scalar);
Value valueOfBits(uint64_t bits, Scalar scalar);

/// To what a variable of that type can hold. Arithmetic keeps a double's digits, as glslang's does. Whatever jumps at
/// some value rounds its operands first, or those digits would put it on the other side from the device.
double roundTo(double value, Scalar scalar);
/// From `float` to `double` the further digits show, as with glslang: `double d = 0.1;` has them all.
Value convertValue(Value value, Scalar from, Scalar to);

}  // namespace shaderkiln
