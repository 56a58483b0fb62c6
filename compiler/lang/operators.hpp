#pragma once

#include <cstdint>

namespace shaderkiln {

// clang-format off
enum class Operator : uint8_t {
    None,
    Negate, LogicalNot, BitNot, PreIncrement, PreDecrement, PostIncrement, PostDecrement,
    Add, Subtract, Multiply, Divide, Modulo, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
    Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual, LogicalAnd, LogicalOr, LogicalXor, Comma,
};
// clang-format on

constexpr bool isIncrement(Operator op) {
    return op >= Operator::PreIncrement && op <= Operator::PostDecrement;
}

constexpr bool isComparison(Operator op) {
    return op >= Operator::Less && op <= Operator::NotEqual;
}

constexpr bool isShift(Operator op) {
    return op == Operator::ShiftLeft || op == Operator::ShiftRight;
}

}  // namespace shaderkiln
