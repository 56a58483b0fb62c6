#include "compiler/ast/verify.hpp"

namespace shaderkiln {
namespace {

void verifyType(const Type& type) {
    SHADERKILN_CHECK(!type.isError());
    SHADERKILN_CHECK(type.isArray() == (type.element != nullptr));
    SHADERKILN_CHECK((type.isRecord() || type.pointsToBlock()) == (type.record != nullptr));
    SHADERKILN_CHECK(!type.isNumeric() || type.scalar() != Scalar::None);
    SHADERKILN_CHECK(!type.isRecord() || type.record->memberCount >= type.members().size());
    if (type.isArray()) verifyType(*type.element);
}

/// Nothing for a kind that takes any number.
std::optional<size_t> operandCountOf(ExprKind kind) {
    switch (kind) {
        case ExprKind::Error:
        case ExprKind::Constant:
        case ExprKind::String:
        case ExprKind::Null:
        case ExprKind::Variable:
        case ExprKind::FunctionName: return 0;
        case ExprKind::Member:
        case ExprKind::Swizzle:
        case ExprKind::Length:
        case ExprKind::Unary:
        case ExprKind::Convert:
        case ExprKind::SubgroupUniform:
        case ExprKind::NonUniform: return 1;
        case ExprKind::Index:
        case ExprKind::Binary:
        case ExprKind::Assign: return 2;
        case ExprKind::Conditional: return 3;
        case ExprKind::Construct:
        case ExprKind::Call:
        case ExprKind::BuiltinCall: break;
    }
    return std::nullopt;
}

/// The checker has made every conversion explicit.
void verifyOperandTypes(const Expr& expr) {
    const auto hasOwnType = [&](size_t index) { return sameType(*expr.operand(index).type, *expr.type); };
    if (expr.is(ExprKind::Assign)) {
        SHADERKILN_CHECK(hasOwnType(0) && (expr.op != Operator::None || hasOwnType(1)));
    } else if (expr.is(ExprKind::Conditional)) {
        SHADERKILN_CHECK(expr.operand().type->isScalar(Scalar::Bool) && hasOwnType(1) && hasOwnType(2));
    } else if (expr.is(ExprKind::Index)) {
        SHADERKILN_CHECK(expr.operand(1).type->isIntegerScalar());
    } else if (expr.is(ExprKind::Construct) && expr.type->isNumeric()) {
        for (const Expr* operand : expr.operands) SHADERKILN_CHECK(operand->type->scalar() == expr.type->scalar());
    } else if (expr.is(ExprKind::Binary) && expr.op != Operator::Comma && !isShift(expr.op)) {
        const Type& left = *expr.operand().type;
        const Type& right = *expr.operand(1).type;
        SHADERKILN_CHECK(!left.isNumeric() || !right.isNumeric() || left.scalar() == right.scalar());
    }
}

void verifyExpr(const Expr& expr) {
    verifyType(*expr.type);
    SHADERKILN_CHECK(expr.operands.size() == operandCountOf(expr.kind).value_or(expr.operands.size()));
    SHADERKILN_CHECK(expr.range.first && expr.range.last);
    SHADERKILN_CHECK(!expr.isConstant() || (!expr.isSpecialized && expr.values().size() == componentCount(*expr.type)));
    SHADERKILN_CHECK(!expr.is(ExprKind::Member) || expr.memberIndex() < expr.operand().type->members().size());
    SHADERKILN_CHECK(!expr.is(ExprKind::Call) || expr.operands.size() == expr.function()->parameters.size());
    SHADERKILN_CHECK(!expr.is(ExprKind::BuiltinCall) || expr.operands.size() >= expr.overload().parameters.size());
    verifyOperandTypes(expr);
}

void verifyGlobal(const Variable& variable) {
    constexpr EnumSet<Storage> resolvedAway = {Storage::InOut, Storage::Attribute, Storage::Varying};
    verifyType(*variable.type);
    SHADERKILN_CHECK(variable.scope == VariableScope::Global && !resolvedAway.has(variable.qualifiers.storage));
    SHADERKILN_CHECK(variable.name || variable.isBlock());
}

}  // namespace

void verifyTree(const Shader& shader) {
    if (!checksInvariants) return;
    for (const Variable* variable : shader.globals) verifyGlobal(*variable);
    for (const Shader::Item& item : shader.items) forEachExprIn(codeOf(item), verifyExpr);
}

}  // namespace shaderkiln
