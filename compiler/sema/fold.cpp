#include "compiler/sema/fold.hpp"

#include <cmath>
#include <limits>

#include "compiler/base/input_limits.hpp"
#include "compiler/base/small_floats.hpp"

namespace shaderkiln {
namespace {

using Values = std::span<const Value>;

Value realToInteger(double real, Scalar to) {
    constexpr double twoTo63 = 0x1p63;
    if (std::isnan(real) || real < -twoTo63 || real >= 2 * twoTo63) return {};
    return Value::ofInteger(real < 0 ? static_cast<uint64_t>(static_cast<int64_t>(real)) : static_cast<uint64_t>(real),
                            to);
}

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

Value applyUnary(Operator op, Value value, Scalar scalar) {
    if (op == Operator::Add) return value;
    if (op == Operator::LogicalNot) return Value::ofBool(!value.truth());
    if (isFloating(scalar)) return Value::ofReal(-value.real());
    return Value::ofInteger(op == Operator::BitNot ? ~value.bits() : 0 - value.bits(), scalar);
}

/// Consumes one value of the type from each side.
bool equalValues(const Type& type, Values& left, Values& right) {
    bool equal = true;
    const Type& inner = type.innermost();
    if (inner.isRecord()) {
        for (uint64_t element = 0; element < elementCount(type); ++element) {
            for (const Member& member : inner.members()) equal = equalValues(*member.type, left, right) && equal;
        }
        return equal;
    }
    const size_t count = componentCount(type);
    for (size_t index = 0; index < count; ++index) {
        equal = equal && applyToScalars(Operator::Equal, left[index], right[index], inner.scalar()).truth();
    }
    left = left.subspan(count);
    right = right.subspan(count);
    return equal;
}

/// A vector counts as a row on the left and as a column on the right.
void multiplyMatrices(const Expr& left, const Expr& right, std::span<Value> result) {
    const size_t rows = left.type->isMatrix() ? left.type->rows() : 1;
    const size_t inner = right.type->rows();
    for (size_t index = 0; index < result.size(); ++index) {
        double sum = 0;
        for (size_t k = 0; k < inner; ++k) {
            sum += left.values()[k * rows + index % rows].real() * right.values()[index / rows * inner + k].real();
        }
        result[index] = Value::ofReal(sum);
    }
}

void foldBinary(const Expr& expr, std::span<Value> result) {
    const Expr& left = expr.operand(0);
    const Expr& right = expr.operand(1);
    Values a = left.values();
    Values b = right.values();
    if (expr.op == Operator::Equal || expr.op == Operator::NotEqual) {
        result[0] = Value::ofBool(equalValues(*left.type, a, b) == (expr.op == Operator::Equal));
    } else if (expr.op == Operator::Multiply && a.size() > 1 && b.size() > 1 &&
               (left.type->isMatrix() || right.type->isMatrix())) {
        multiplyMatrices(left, right, result);
    } else {
        for (size_t index = 0; index < result.size(); ++index) {
            result[index] = applyToScalars(expr.op, a[index % a.size()], b[index % b.size()], left.type->scalar());
        }
    }
}

void foldConstruct(const Expr& expr, std::span<Value> result) {
    const Type& type = *expr.type;
    const Expr& first = expr.operand();
    const bool fromOne = expr.operands.size() == 1 && type.isNumeric();
    if (fromOne && type.isMatrix() && !first.type->isVector()) {
        const Value diagonal = first.type->isScalar() ? first.values()[0] : Value::ofReal(1);
        for (uint32_t index = 0; index < result.size(); ++index) {
            const uint32_t column = index / type.rows();
            const uint32_t row = index % type.rows();
            const bool given = column < first.type->columns() && row < first.type->rows();
            result[index] = given           ? first.values()[column * first.type->rows() + row]
                            : row == column ? diagonal
                                            : Value();
        }
    } else if (fromOne && first.type->isScalar()) {
        std::ranges::fill(result, first.values()[0]);
    } else {
        for (const Expr* operand : expr.operands) {
            const size_t count = std::min(result.size(), operand->values().size());
            std::ranges::copy(operand->values().first(count), result.begin());
            result = result.subspan(count);
        }
    }
}

std::optional<Values> selectPart(const Expr& expr) {
    const Values whole = expr.operand().values();
    const size_t count = componentCount(*expr.type);
    size_t first = 0;
    if (expr.is(ExprKind::Index)) {
        first = count * std::min<uint64_t>(expr.operand(1).values()[0].bits(), whole.size());
    } else {
        for (const Member& earlier : expr.operand().type->members().first(expr.memberIndex())) {
            first += componentCount(*earlier.type);
        }
    }
    return first + count <= whole.size() ? std::optional(whole.subspan(first, count)) : std::nullopt;
}

}  // namespace

double roundTo(double value, Scalar scalar) {
    return valueOfBits(bitsOf(Value::ofReal(value), scalar), scalar).real();
}

Value convertValue(Value value, Scalar from, Scalar to) {
    if (from == to) return value;
    if (to == Scalar::Bool) return Value::ofBool(isFloating(from) ? value.real() != 0 : value.truth());
    if (isFloating(from)) {
        // Folding keeps more digits than the type has. They must not show through a conversion.
        const double real = roundTo(value.real(), from);
        return isFloating(to) ? Value::ofReal(real) : realToInteger(real, to);
    }
    if (isInteger(to)) return Value::ofInteger(value.bits(), to);
    return Value::ofReal(isSigned(from) ? static_cast<double>(value.integer()) : static_cast<double>(value.bits()));
}

Value applyToScalars(Operator op, Value left, Value right, Scalar scalar) {
    if (isComparison(op)) {
        if (isFloating(scalar)) return compare(op, roundTo(left.real(), scalar), roundTo(right.real(), scalar));
        return isSigned(scalar) ? compare(op, left.integer(), right.integer()) : compare(op, left.bits(), right.bits());
    }
    if (isFloating(scalar)) return Value::ofReal(applyToReals(op, left.real(), right.real()));
    return Value::ofInteger(applyToIntegers(op, left, right, scalar), scalar);
}

std::optional<Values> fold(const Expr& expr, Arena& arena) {
    const size_t count = componentCount(*expr.type);
    const EnumSet<TypeKind> foldable = {TypeKind::Numeric, TypeKind::Array, TypeKind::Struct};
    if (!(kindsIn(*expr.type) - foldable).empty() || count > input_limits::constantComponents) return std::nullopt;
    if (expr.is(ExprKind::Member) || expr.is(ExprKind::Index)) return selectPart(expr);
    if (expr.is(ExprKind::Conditional)) return expr.operand(expr.operand().values()[0].truth() ? 1 : 2).values();
    if (expr.is(ExprKind::BuiltinCall)) return foldBuiltinCall(expr, arena);

    const std::span<Value> result = arena.array<Value>(count);
    const Values source = expr.operand().values();
    const Scalar from = expr.operand().type->scalar();
    switch (expr.kind) {
        case ExprKind::Binary: foldBinary(expr, result); break;
        case ExprKind::Construct: foldConstruct(expr, result); break;
        case ExprKind::Swizzle:
            std::ranges::transform(expr.swizzle().view(), result.begin(), [&](uint8_t index) { return source[index]; });
            break;
        case ExprKind::Unary:
            std::ranges::transform(source, result.begin(),
                                   [&](Value value) { return applyUnary(expr.op, value, from); });
            break;
        case ExprKind::Convert:
            std::ranges::transform(source, result.begin(),
                                   [&](Value value) { return convertValue(value, from, expr.type->scalar()); });
            break;
        default: return std::nullopt;
    }
    return result;
}

Expr* folded(Expr* expr, Arena& arena) {
    if (expr->operands.empty() || !std::ranges::all_of(expr->operands, &Expr::isConstant)) return expr;
    if (const std::optional<Values> values = fold(*expr, arena)) {
        const bool startsWithOperand = expr->is(ExprKind::Binary) || (expr->operands.size() == 1 && !expr->isAccess());
        *expr = {.kind = ExprKind::Constant,
                 .precision = expr->precision,
                 .loc = startsWithOperand ? expr->operand().loc : expr->loc,
                 .type = expr->type,
                 .payload = *values};
    }
    return expr;
}

std::optional<Values> defaultValueOf(const Expr& expr, Arena& arena) {
    if (expr.isConstant()) return expr.values();
    if (expr.is(ExprKind::Variable)) {
        const Expr* value = expr.variable()->defaultValue;
        return value ? std::optional(value->values()) : std::nullopt;
    }
    if (expr.operands.empty()) return std::nullopt;

    // Down the first operands in a loop, since that is the side on which chains grow.
    std::vector<const Expr*> chain = {&expr};
    while (!chain.back()->operand().operands.empty()) chain.push_back(&chain.back()->operand());
    std::optional<Values> values = defaultValueOf(chain.back()->operand(), arena);
    for (; values && !chain.empty(); chain.pop_back()) {
        Expr known = *chain.back();
        known.operands = arena.copy(known.operands);
        for (Expr*& operand : known.operands) {
            if (&operand != known.operands.data()) values = defaultValueOf(*operand, arena);
            if (!values) return std::nullopt;
            operand = arena.make(Expr{.kind = ExprKind::Constant, .type = operand->type, .payload = *values});
        }
        values = fold(known, arena);
    }
    return values;
}

}  // namespace shaderkiln
