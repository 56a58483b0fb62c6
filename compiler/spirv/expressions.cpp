#include "compiler/spirv/expressions.hpp"

#include "compiler/spirv/builtins.hpp"
#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/functions.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/operators.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

/// Whether evaluating it when the language says not to is harmless, and cheaper than a branch.
bool isSpeculable(const Expr& expr, int budget = 3) {
    if (expr.isConstantOrSpecialized()) return true;
    if (expr.is(ExprKind::Variable))
        return !expr.variable()->qualifiers.isResource() && expr.variable()->qualifiers.storage != Storage::Shared;
    const bool isCheap = expr.is(ExprKind::Swizzle) || expr.op == Operator::LogicalNot || expr.op == Operator::Negate ||
                         (expr.is(ExprKind::Member) && !dereferences(expr)) ||
                         (expr.is(ExprKind::Binary) && isComparison(expr.op));
    return isCheap && budget > 0 &&
           std::ranges::all_of(expr.operands, [&](const Expr* operand) { return isSpeculable(*operand, budget - 1); });
}

/// One way out of a selection, as the operands that `OpPhi` wants for it.
void leaveBranch(Emitter& emitter, Id value, Id merge, Operands& incoming) {
    if (emitter.body.block != 0) incoming.append(Operands{value, emitter.body.block});
    emitter.terminate(Op::Branch, {merge});
}

Id shortCircuit(Emitter& emitter, const Expr& expr, Id left) {
    const Id rest = emitter.module.newId();
    const Id merge = emitter.module.newId();
    emitter.perform(Op::SelectionMerge, {merge, spv::SelectionControl::None});
    Operands incoming = {left, emitter.body.block};
    const bool isAnd = expr.op == Operator::LogicalAnd;
    emitter.terminate(Op::BranchConditional, {left, isAnd ? rest : merge, isAnd ? merge : rest});
    emitter.openBlock(rest);
    leaveBranch(emitter, valueOf(emitter, expr.operand(1)), merge, incoming);
    emitter.openBlock(merge);
    return emitter.emit(Op::Phi, typeOf(emitter, Scalar::Bool), incoming);
}

Id conditional(Emitter& emitter, const Expr& expr) {
    const Type& type = *expr.type;
    const Id condition = valueOf(emitter, expr.operand());
    const bool canSelect = type.isScalarOrVector() && (!type.isLongVector() || emitter.buildsConstants());
    if (canSelect && isSpeculable(expr.operand(1)) && isSpeculable(expr.operand(2))) {
        const Id selector = emitter.hasSpirv(4) ? condition : splat(emitter, {condition, expr.operand().type}, type).id;
        const Operands choices = valuesOf(emitter, expr.operands.subspan(1));
        return emitter.emit(Op::Select, typeOf(emitter, type), concatenate({selector}, choices));
    }
    const std::array<Id, 2> labels = {emitter.module.newId(), emitter.module.newId()};
    const Id merge = emitter.module.newId();
    emitter.perform(Op::SelectionMerge, {merge, spv::SelectionControl::None});
    emitter.terminate(Op::BranchConditional, {condition, labels[0], labels[1]});
    Operands incoming;
    for (size_t side = 0; side < labels.size(); ++side) {
        emitter.openBlock(labels[side]);
        leaveBranch(emitter, valueOf(emitter, expr.operand(side + 1)), merge, incoming);
    }
    emitter.openBlock(merge);
    return type.isVoid() ? 0 : emitter.emit(Op::Phi, typeOf(emitter, type), incoming);
}

Id assignment(Emitter& emitter, const Expr& expr) {
    Place target = placeOf(emitter, expr.operand());
    const Typed right{valueOf(emitter, expr.operand(1)), expr.operand(1).type};
    emitter.locate(expr.loc);
    const Id value = expr.op == Operator::None
                         ? right.id
                         : binaryOperation(emitter, expr, expr.op, {load(emitter, target), expr.type}, right);
    store(emitter, target, value);
    return value;
}

Id increment(Emitter& emitter, const Expr& expr) {
    Place target = placeOf(emitter, expr.operand());
    const Id before = load(emitter, target);
    const Type* scalar = numericType(expr.type->scalar());
    const bool adds = expr.op == Operator::PreIncrement || expr.op == Operator::PostIncrement;
    const Id after = binaryOperation(emitter, expr, adds ? Operator::Add : Operator::Subtract, {before, expr.type},
                                     {uniformConstant(emitter, *scalar, 1), scalar});
    store(emitter, target, after);
    return expr.op == Operator::PreIncrement || expr.op == Operator::PreDecrement ? after : before;
}

/// A variable that is a value already, or that the module keeps in another type.
Id variableValue(Emitter& emitter, const Expr& expr) {
    const Variable& variable = *expr.variable();
    const Binding binding = bindingOf(emitter, variable);
    if (!binding.isPointer) return binding.id;
    Place place = placeOf(binding, variable);
    const Typed stored{load(emitter, place), place.type};
    if (expr.type->isMatrix()) return emitter.emit(Op::Transpose, typeOf(emitter, *expr.type), {stored.id});
    const Id lowWords = swizzled(emitter, stored, {{0, 1}, 2});
    return emitter.emit(Op::Bitcast, typeOf(emitter, *expr.type), {lowWords});
}

/// Most accesses read such a number, and none of the rules of memory applies to it.
bool isPlainLocal(const Expr& expr) {
    if (!expr.type->isScalarOrVector() || expr.isSpecialized) return false;
    return expr.variable()->scope != VariableScope::Global && expr.variable()->qualifiers.flags.empty();
}

Id readPlainLocal(Emitter& emitter, const Expr& expr) {
    const Binding binding = bindingOf(emitter, *expr.variable());
    if (!binding.isPointer) return binding.id;
    const Id value = emitter.emit(Op::Load, typeOf(emitter, *expr.type), {binding.id});
    emitter.markPrecision(value, expr.precision);
    return value;
}

/// SPIR-V takes a part of a value by a literal, or of a vector by any index. A run-time array is no value.
bool indexesOnlyMemory(const Expr& index) {
    const Type& indexed = *index.operand().type;
    return indexed.isUnsizedArray() || (!index.operand(1).isConstant() && !indexed.isVector());
}

Id access(Emitter& emitter, const Expr& expr) {
    // Nothing can use a block, an unsized array or several opaque values as a whole. Only the indices matter.
    if (expr.type->innermost().is(TypeKind::Block) || expr.type->isUnsizedArray() ||
        (containsOpaque(*expr.type) && !expr.type->isOpaque())) {
        placeOf(emitter, expr);
        return 0;
    }
    const bool widensScalar = expr.is(ExprKind::Swizzle) && expr.operand().type->isScalar();
    const bool needsMemory = expr.is(ExprKind::Index) && indexesOnlyMemory(expr);
    if (!widensScalar && (needsMemory || isInMemory(emitter, expr))) {
        Place place = placeOf(emitter, expr);
        return load(emitter, place);
    }
    if (expr.is(ExprKind::Variable)) return variableValue(emitter, expr);
    const Typed base{valueOf(emitter, expr.operand()), expr.operand().type};
    if (widensScalar) return splat(emitter, base, *expr.type).id;
    if (expr.is(ExprKind::Swizzle)) return swizzled(emitter, base, expr.swizzle());
    if (expr.is(ExprKind::Member)) return partOf(emitter, base, expr.memberIndex());
    if (expr.operand(1).isConstant())
        return partOf(emitter, base, static_cast<uint32_t>(expr.operand(1).values()[0].bits()));
    const Id index = valueOf(emitter, expr.operand(1));
    return emitter.emit(Op::VectorExtractDynamic, typeOf(emitter, *expr.type), {base.id, index});
}

Id length(Emitter& emitter, const Expr& expr) {
    const Expr& array = expr.operand();
    const Type* unsignedType =
        numericType(array.type->isArray() ? integerScalar(bitWidth(expr.type->scalar()), false) : Scalar::Uint);
    if (unsignedType->isScalar(Scalar::Uint64)) emitter.module.require(Capability::Shader64BitIndexingEXT);
    Id count = 0;
    if (array.type->isVendorMatrix()) {
        const Id matrix = typeOf(emitter, *array.type);
        count = emitter.module.share(Op::SpecConstantOp, typeOf(emitter, *unsignedType),
                                     {Op::CooperativeMatrixLengthNV, matrix});
    } else if (array.type->is(TypeKind::CoopMatrix)) {
        const Id matrix = typeOf(emitter, *array.type);
        count = emitter.emit(Op::CooperativeMatrixLengthKHR, typeOf(emitter, *unsignedType), {matrix});
    } else {
        Place block = dereferences(array) ? dereference(emitter, array.operand()) : placeOf(emitter, array.operand());
        const Id pointer = pointerOf(emitter, block);
        count = emitter.emit(Op::ArrayLength, typeOf(emitter, *unsignedType), {pointer, array.memberIndex()});
    }
    return convert(emitter, {count, unsignedType}, *expr.type);
}

/// Decorates a result that the code since `firstNew` has computed.
Id annotate(Emitter& emitter, const Expr& expr, Id id, Id firstNew) {
    const bool passesOn = expr.is(ExprKind::Assign) || expr.op == Operator::Comma;
    if (id < firstNew || emitter.buildsConstants() || passesOn || !emitter.isComputed(id)) return id;
    const bool looksUp = expr.is(ExprKind::BuiltinCall) && !expr.operands.empty() && expr.operand().type->isOpaque();
    if (looksUp || expr.operationPrecision != Precision::High) emitter.markPrecision(id, expr.precision);
    if (expr.isNonUniform) emitter.markNonUniform(id);
    return id;
}

/// Down the left side in a loop, since that is where chains of operators grow.
Id binaryChain(Emitter& emitter, const Expr& top) {
    SmallVector<const Expr*, 8> chain = {&top};
    while (chain.back()->operand().is(ExprKind::Binary) && chain.back()->operand().isSpecialized == top.isSpecialized) {
        chain.push_back(&chain.back()->operand());
    }
    Id left = valueOf(emitter, chain.back()->operand());
    for (size_t index = chain.size(); index-- > 0;) {
        const Expr& expr = *chain[index];
        const Expr& right = expr.operand(1);
        const Id firstNew = emitter.module.nextId();
        if (expr.op == Operator::Comma) {
            left = valueOf(emitter, right);
        } else if ((expr.op == Operator::LogicalAnd || expr.op == Operator::LogicalOr) && !isSpeculable(right)) {
            left = shortCircuit(emitter, expr, left);
        } else {
            const Id value = valueOf(emitter, right);
            emitter.locate(expr.loc);
            left = annotate(emitter, expr,
                            binaryOperation(emitter, expr, expr.op, {left, expr.operand().type}, {value, right.type}),
                            firstNew);
        }
    }
    return left;
}

Id compute(Emitter& emitter, const Expr& expr) {
    switch (expr.kind) {
        case ExprKind::Constant: return constantOf(emitter, *expr.type, expr.values());
        case ExprKind::String: return emitter.module.string(expr.text());
        case ExprKind::Null:
            useArithmetic(emitter, *expr.type);
            return emitter.module.share(Op::ConstantNull, typeOf(emitter, *expr.type), {});
        case ExprKind::Length: return length(emitter, expr);
        case ExprKind::Unary:
            return isIncrement(expr.op) ? increment(emitter, expr)
                                        : unaryOperation(emitter, expr, valueOf(emitter, expr.operand()));
        case ExprKind::Binary: return binaryChain(emitter, expr);
        case ExprKind::Assign: return assignment(emitter, expr);
        case ExprKind::Conditional: useArithmetic(emitter, *expr.type); return conditional(emitter, expr);
        case ExprKind::Convert:
            return convert(emitter, {valueOf(emitter, expr.operand()), expr.operand().type}, *expr.type);
        case ExprKind::Construct: return construct(emitter, expr);
        case ExprKind::NonUniform: {
            // A copy, so that other uses of the same value stay uniform. An opaque value is fresh anyway.
            const Id value = valueOf(emitter, expr.operand());
            return isDescriptor(*expr.type) ? value
                                            : emitter.emit(Op::CopyObject, typeOf(emitter, *expr.type), {value});
        }
        case ExprKind::SubgroupUniform: {
            const Id value = valueOf(emitter, expr.operand());
            const Id copy = emitter.emit(Op::CopyObject, typeOf(emitter, *expr.type), {value});
            emitter.module.decorate(copy, Decoration::Uniform);
            return copy;
        }
        case ExprKind::FunctionName: return functionId(emitter, {&expr.function()->definition()});
        case ExprKind::Call: return call(emitter, expr);
        case ExprKind::BuiltinCall: return callBuiltin(emitter, expr);
        case ExprKind::Variable: return isPlainLocal(expr) ? readPlainLocal(emitter, expr) : access(emitter, expr);
        case ExprKind::Member:
        case ExprKind::Index:
        case ExprKind::Swizzle: return access(emitter, expr);
        case ExprKind::Error: break;
    }
    return 0;
}

}  // namespace

Id valueOf(Emitter& emitter, const Expr& expr) {
    if (const Id narrowed = expr.isConstant() ? narrowedConstant(emitter, expr) : 0) return narrowed;
    // Unless a constant is needed, a cooperative matrix's length is an ordinary instruction, as from glslang.
    const bool isLength = (expr.is(ExprKind::Convert) ? expr.operand() : expr).is(ExprKind::Length);
    const bool isConstant = expr.isConstantOrSpecialized() && (emitter.buildsConstants() || !isLength);
    const Emitter::OutputTo output(emitter, isConstant ? Output::Constants : Output::Code);
    const Id firstNew = emitter.module.nextId();
    emitter.locate(expr.loc);
    return annotate(emitter, expr, compute(emitter, expr), firstNew);
}

Id constantValueOf(Emitter& emitter, const Expr& expr) {
    SHADERKILN_CHECK(expr.isConstantOrSpecialized());
    const Emitter::OutputTo output(emitter, Output::Constants);
    return valueOf(emitter, expr);
}

Operands valuesOf(Emitter& emitter, std::span<Expr* const> exprs) {
    Operands values;
    for (const Expr* expr : exprs) values.push_back(valueOf(emitter, *expr));
    return values;
}

Id partOf(Emitter& emitter, Typed composite, uint32_t index) {
    useArithmetic(emitter, *composite.type);
    return emitter.emit(Op::CompositeExtract, typeOf(emitter, partType(*composite.type, index)), {composite.id, index});
}

Id swizzled(Emitter& emitter, Typed vector, const Swizzle& swizzle) {
    if (swizzle.count == 1) return partOf(emitter, vector, swizzle.components[0]);
    useArithmetic(emitter, *vector.type);
    Operands operands = {vector.id, vector.id};
    for (const uint32_t component : swizzle.view()) operands.push_back(component);
    return emitter.emit(Op::VectorShuffle, typeOf(emitter, vector.type->scalar(), swizzle.count), operands);
}

}  // namespace shaderkiln::spirv
