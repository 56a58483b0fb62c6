#pragma once

#include <cstdint>

#include "compiler/base/enum_set.hpp"

namespace shaderkiln {

// clang-format off
enum class Operator : uint8_t {
    None,
    Negate, LogicalNot, BitNot, PreIncrement, PreDecrement, PostIncrement, PostDecrement,
    Add, Subtract, Multiply, Divide, Modulo, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
    Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual, LogicalAnd, LogicalOr, LogicalXor, Comma,
};
// clang-format on

using OperatorSet = EnumSet<Operator>;

inline constexpr OperatorSet increments = {Operator::PreIncrement, Operator::PreDecrement, Operator::PostIncrement,
                                           Operator::PostDecrement};
inline constexpr OperatorSet basicArithmetic = {Operator::Add, Operator::Subtract, Operator::Multiply,
                                                Operator::Divide};
inline constexpr OperatorSet integerOperators = {Operator::Modulo, Operator::ShiftLeft, Operator::ShiftRight,
                                                 Operator::BitAnd, Operator::BitOr,     Operator::BitXor};
inline constexpr OperatorSet comparisons = {Operator::Less,         Operator::Greater, Operator::LessEqual,
                                            Operator::GreaterEqual, Operator::Equal,   Operator::NotEqual};
inline constexpr OperatorSet logicalOperators = {Operator::LogicalAnd, Operator::LogicalOr, Operator::LogicalXor};

constexpr bool isIncrement(Operator op) {
    return increments.has(op);
}

constexpr bool isComparison(Operator op) {
    return comparisons.has(op);
}

constexpr bool isShift(Operator op) {
    return op == Operator::ShiftLeft || op == Operator::ShiftRight;
}

}  // namespace shaderkiln
