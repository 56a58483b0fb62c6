#include "compiler/sema/core/fold.hpp"

#include "compiler/base/input_limits.hpp"
#include "compiler/base/small_vector.hpp"
#include "compiler/fold/instructions.hpp"
#include "compiler/fold/operators.hpp"

namespace shaderkiln {
namespace {

using Values = std::span<const Value>;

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

void foldBinary(const Expr& expr, std::span<Value> result) {
    const Expr& left = expr.operand(0);
    const Expr& right = expr.operand(1);
    Values a = left.values();
    Values b = right.values();
    if (expr.op == Operator::Equal || expr.op == Operator::NotEqual) {
        result[0] = Value::ofBool(equalValues(*left.type, a, b) == (expr.op == Operator::Equal));
    } else if (expr.op == Operator::Multiply && a.size() > 1 && b.size() > 1 &&
               (left.type->isMatrix() || right.type->isMatrix())) {
        multiplyMatrices({left.type->shape, a}, {right.type->shape, b}, result);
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

/// By the instruction that the function stands for, so the definition files need not say how.
std::optional<Values> foldBuiltinCall(const Expr& call, Arena& arena) {
    const lang::Overload& function = call.overload();
    SmallVector<Numbers, 4> arguments;
    if (function.lowering->set == lang::InstructionSet::Vendor || call.type->isLongVector()) return std::nullopt;

    for (const Expr* operand : call.operands) {
        if (operand->type->isLongVector()) return std::nullopt;
        arguments.push_back({operand->type->shape, operand->values()});
    }
    // `mix` has its selector last, and SPIR-V first.
    if (function.is(spv::Op::Select)) std::swap(arguments[0], arguments[2]);
    const std::span<Value> result = arena.array<Value>(componentCount(*call.type));
    const bool hasValue = foldInstruction({function.opcode, function.lowering->set == lang::InstructionSet::Standard},
                                          arguments, call.type->shape, result);
    return hasValue ? std::optional<Values>(result) : std::nullopt;
}

}  // namespace

std::optional<Values> fold(const Expr& expr, Arena& arena) {
    const size_t count = componentCount(*expr.type);
    const EnumSet<TypeKind> foldable = {TypeKind::Numeric, TypeKind::Array, TypeKind::Struct};
    if (!(kindsIn(*expr.type) - foldable).empty() || count > input_limits::constantComponents) return std::nullopt;
    if (expr.type->isLongVector() && !hasFixedPartCount(*expr.type)) return std::nullopt;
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
                 .range = expr->range,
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
    SmallVector<const Expr*, 8> chain = {&expr};
    while (!chain.back()->operand().operands.empty()) chain.push_back(&chain.back()->operand());
    std::optional<Values> values = defaultValueOf(chain.back()->operand(), arena);
    for (; values && !chain.empty(); chain.pop()) {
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
