#include "compiler/fold/operators.hpp"

#include <algorithm>

namespace shaderkiln {
namespace {

template <typename Number>
Value compare(Operator op, Number left, Number right) {
    switch (op) {
        case Operator::Less: return Value::ofBool(left < right);
        case Operator::Greater: return Value::ofBool(left > right);
        case Operator::LessEqual: return Value::ofBool(left <= right);
        case Operator::GreaterEqual: return Value::ofBool(left >= right);
        case Operator::Equal: return Value::ofBool(left == right);
        default: return Value::ofBool(left != right);
    }
}

double applyToReals(Operator op, double left, double right) {
    switch (op) {
        case Operator::Add: return left + right;
        case Operator::Subtract: return left - right;
        case Operator::Multiply: return left * right;
        default: return left / right;
    }
}

uint64_t divide(Operator op, Value left, Value right, Scalar scalar) {
    const bool remainder = op == Operator::Modulo;
    if (right.bits() == 0) {
        const uint64_t largest = UINT64_MAX >> (64 - bitWidth(scalar) + (isSigned(scalar) ? 1 : 0));
        return remainder ? left.bits() : isSigned(scalar) && left.integer() < 0 ? ~largest : largest;
    }
    if (!isSigned(scalar)) return remainder ? left.bits() % right.bits() : left.bits() / right.bits();
    if (right.integer() == -1) return remainder ? 0 : 0 - left.bits();
    return static_cast<uint64_t>(remainder ? left.integer() % right.integer() : left.integer() / right.integer());
}

uint64_t applyToIntegers(Operator op, Value left, Value right, Scalar scalar) {
    const uint64_t shift = right.bits() & (std::max(bitWidth(scalar), 32U) - 1);
    switch (op) {
        case Operator::Add: return left.bits() + right.bits();
        case Operator::Subtract: return left.bits() - right.bits();
        case Operator::Multiply: return left.bits() * right.bits();
        case Operator::ShiftLeft: return left.bits() << shift;
        case Operator::ShiftRight:
            return isSigned(scalar) ? static_cast<uint64_t>(left.integer() >> shift) : left.bits() >> shift;
        case Operator::BitAnd:
        case Operator::LogicalAnd: return left.bits() & right.bits();
        case Operator::BitOr:
        case Operator::LogicalOr: return left.bits() | right.bits();
        case Operator::BitXor:
        case Operator::LogicalXor: return left.bits() ^ right.bits();
        default: return divide(op, left, right, scalar);
    }
}

}  // namespace

Value applyUnary(Operator op, Value value, Scalar scalar) {
    if (op == Operator::Add) return value;
    if (op == Operator::LogicalNot) return Value::ofBool(!value.truth());
    if (isFloating(scalar)) return Value::ofReal(-value.real());
    return Value::ofInteger(op == Operator::BitNot ? ~value.bits() : 0 - value.bits(), scalar);
}

Value applyToScalars(Operator op, Value left, Value right, Scalar scalar) {
    if (isComparison(op)) {
        if (isFloating(scalar)) return compare(op, roundTo(left.real(), scalar), roundTo(right.real(), scalar));
        return isSigned(scalar) ? compare(op, left.integer(), right.integer()) : compare(op, left.bits(), right.bits());
    }
    if (isFloating(scalar)) return Value::ofResult(applyToReals(op, left.real(), right.real()));
    return Value::ofInteger(applyToIntegers(op, left, right, scalar), scalar);
}

void multiplyMatrices(const Numbers& left, const Numbers& right, std::span<Value> result) {
    const size_t rows = left.shape.columns != 0 ? left.shape.rows : 1;
    const size_t inner = right.shape.rows;
    for (size_t index = 0; index < result.size(); ++index) {
        double sum = 0;
        for (size_t k = 0; k < inner; ++k) {
            sum += left.values[k * rows + index % rows].real() * right.values[index / rows * inner + k].real();
        }
        result[index] = Value::ofResult(sum);
    }
}

}  // namespace shaderkiln
