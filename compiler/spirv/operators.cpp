#include "compiler/spirv/operators.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

struct Opcodes {
    Op floating;
    Op withSign;
    Op withoutSign = withSign;
    Op boolean = Op::Nop;
};

Opcodes opcodesOf(Operator op) {
    switch (op) {
        case Operator::Negate: return {Op::FNegate, Op::SNegate};
        case Operator::BitNot: return {Op::Nop, Op::Not};
        case Operator::LogicalNot: return {Op::Nop, Op::Nop, Op::Nop, Op::LogicalNot};
        case Operator::Add: return {Op::FAdd, Op::IAdd};
        case Operator::Subtract: return {Op::FSub, Op::ISub};
        case Operator::Multiply: return {Op::FMul, Op::IMul};
        case Operator::Divide: return {Op::FDiv, Op::SDiv, Op::UDiv};
        case Operator::Modulo: return {Op::Nop, Op::SMod, Op::UMod};
        case Operator::ShiftLeft: return {Op::Nop, Op::ShiftLeftLogical};
        case Operator::ShiftRight: return {Op::Nop, Op::ShiftRightArithmetic, Op::ShiftRightLogical};
        case Operator::BitAnd: return {Op::Nop, Op::BitwiseAnd};
        case Operator::BitOr: return {Op::Nop, Op::BitwiseOr};
        case Operator::BitXor: return {Op::Nop, Op::BitwiseXor};
        case Operator::Less: return {Op::FOrdLessThan, Op::SLessThan, Op::ULessThan};
        case Operator::Greater: return {Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan};
        case Operator::LessEqual: return {Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual};
        case Operator::GreaterEqual: return {Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual};
        case Operator::Equal: return {Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual};
        case Operator::LogicalAnd: return {Op::Nop, Op::Nop, Op::Nop, Op::LogicalAnd};
        case Operator::LogicalOr: return {Op::Nop, Op::Nop, Op::Nop, Op::LogicalOr};
        case Operator::NotEqual:
        case Operator::LogicalXor: return {Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual};
        // These are made of others.
        case Operator::None:
        case Operator::PreIncrement:
        case Operator::PreDecrement:
        case Operator::PostIncrement:
        case Operator::PostDecrement:
        case Operator::Comma: break;
    }
    return {Op::Nop, Op::Nop};
}

Op opcodeOf(Operator op, Scalar scalar) {
    const Opcodes opcodes = opcodesOf(op);
    const Op opcode = isFloating(scalar)   ? opcodes.floating
                      : isSigned(scalar)   ? opcodes.withSign
                      : isUnsigned(scalar) ? opcodes.withoutSign
                                           : opcodes.boolean;
    SHADERKILN_CHECK(opcode != Op::Nop);
    return opcode;
}

/// One instruction of the work for `expr`.
Id compute(Emitter& emitter, const Expr& expr, Op op, const Type& type, const Operands& operands) {
    const Id id = emitter.emit(op, typeOf(emitter, type), operands);
    if (expr.isPrecise && !emitter.buildsConstants()) emitter.module.decorate(id, Decoration::NoContraction);
    emitter.markPrecision(id, expr.precision);
    return id;
}

/// SPIR-V has no component-wise operations on matrices.
template <typename Column>
Id byColumns(Emitter& emitter, const Type& matrix, Column column) {
    Operands columns;
    for (uint32_t index = 0; index < matrix.columns(); ++index) columns.push_back(column(index));
    return emitter.emit(Op::CompositeConstruct, typeOf(emitter, matrix), columns);
}

Id equality(Emitter& emitter, Operator op, Typed left, Typed right) {
    const Type& type = *left.type;
    const Id boolType = typeOf(emitter, Scalar::Bool);
    if (type.isScalarOrVector()) {
        const Id each = emitter.emit(opcodeOf(op, type.scalar()), typeOf(emitter, *withScalar(type, Scalar::Bool)),
                                     {left.id, right.id});
        return type.isScalar() ? each : emitter.emit(op == Operator::Equal ? Op::All : Op::Any, boolType, {each});
    }
    Id result = 0;
    for (uint32_t index = 0; index < partCount(type); ++index) {
        const Type* part = &partType(type, index);
        const Id leftPart = partOf(emitter, left, index);
        const Id same = equality(emitter, op, {leftPart, part}, {partOf(emitter, right, index), part});
        result = index == 0
                     ? same
                     : emitter.emit(op == Operator::Equal ? Op::LogicalAnd : Op::LogicalOr, boolType, {result, same});
    }
    return result;
}

/// The instruction for a product that is not component-wise, with the scalar, if any, on the right.
std::optional<Op> productOf(const Type& left, const Type& right) {
    if (right.isScalar() && (left.isMatrix() || left.is(TypeKind::CoopMatrix))) return Op::MatrixTimesScalar;
    if (right.isScalar() && left.isVector() && isFloating(left.scalar())) return Op::VectorTimesScalar;
    if (left.isMatrix()) return right.isMatrix() ? Op::MatrixTimesMatrix : Op::MatrixTimesVector;
    return right.isMatrix() ? std::optional(Op::VectorTimesMatrix) : std::nullopt;
}

Id referenceArithmetic(Emitter& emitter, Operator op, Typed left, Typed right) {
    if (!left.type->is(TypeKind::Reference)) std::swap(left, right);
    const Record& block = *left.type->record;
    const Type& address = *numericType(Scalar::Uint64);
    const Id addressType = typeOf(emitter, address);
    const uint64_t size = emitter.layouts.referenceStride(block);
    const Id step = constantOf(emitter, Scalar::Uint64, Value::ofInteger(size, Scalar::Uint64));
    const Id first = convert(emitter, left, address);
    const Id second = convert(emitter, right, address);
    if (right.type->is(TypeKind::Reference)) {
        const Id distance = emitter.emit(Op::ISub, addressType, {first, second});
        return emitter.emit(Op::SDiv, typeOf(emitter, Scalar::Int64), {distance, step});
    }
    const Id bytes = emitter.emit(Op::IMul, addressType, {second, step});
    return convert(emitter,
                   {emitter.emit(op == Operator::Add ? Op::IAdd : Op::ISub, addressType, {first, bytes}), &address},
                   *left.type);
}

}  // namespace

Id unaryOperation(Emitter& emitter, const Expr& expr, Id operand) {
    if (expr.op == Operator::Add) return operand;
    const Type& type = *expr.type;
    useArithmetic(emitter, type);
    const Op op = opcodeOf(expr.op, type.scalar());
    if (!type.isMatrix()) return compute(emitter, expr, op, type, {operand});
    return byColumns(emitter, type, [&](uint32_t index) {
        return compute(emitter, expr, op, *indexedType(type), {partOf(emitter, {operand, &type}, index)});
    });
}

Id binaryOperation(Emitter& emitter, const Expr& expr, Operator op, Typed left, Typed right) {
    if (left.type->is(TypeKind::Reference) || right.type->is(TypeKind::Reference))
        return referenceArithmetic(emitter, op, left, right);
    useArithmetic(emitter, *left.type);
    useArithmetic(emitter, *right.type);
    if (op == Operator::Equal || op == Operator::NotEqual) return equality(emitter, op, left, right);

    const Type& type = *expr.type;
    if (op == Operator::Multiply && !expr.is(ExprKind::BuiltinCall)) {
        if (left.type->isScalar()) std::swap(left, right);
        if (const std::optional<Op> product = productOf(*left.type, *right.type))
            return compute(emitter, expr, *product, type, {left.id, right.id});
    }
    const Op opcode = opcodeOf(op, left.type->scalar());
    if (type.isNumeric()) {
        for (Typed* side : {&left, &right}) {
            if (side->type->isScalar()) *side = splat(emitter, *side, type);
        }
    }
    if (!type.isMatrix()) return compute(emitter, expr, opcode, type, {left.id, right.id});
    return byColumns(emitter, type, [&](uint32_t index) {
        const auto column = [&](Typed side) { return side.type->isMatrix() ? partOf(emitter, side, index) : side.id; };
        return compute(emitter, expr, opcode, *indexedType(type), {column(left), column(right)});
    });
}

}  // namespace shaderkiln::spirv
