#include "compiler/spirv/constants.hpp"

#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/intrinsics.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

Operands wordsOf(Value value, Scalar scalar) {
    const uint64_t bits = bitsOf(value, scalar);
    if (bitWidth(scalar) < 64) return {static_cast<uint32_t>(bits)};
    return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32U)};
}

/// Consumes one value of the type.
Id takeConstant(Emitter& emitter, const Type& type, std::span<const Value>& rest) {
    if (type.isScalar()) {
        const Value value = rest.front();
        rest = rest.subspan(1);
        return constantOf(emitter, type.scalar(), value);
    }
    Operands parts;
    for (uint32_t index = 0; index < partCount(type); ++index)
        parts.push_back(takeConstant(emitter, partType(type, index), rest));
    return emitter.module.share(Op::ConstantComposite, typeOf(emitter, type), parts);
}

Id declareSpecializable(Emitter& emitter, Scalar scalar, Value value, uint32_t constantId) {
    const Id type = typeOf(emitter, scalar);
    useArithmetic(emitter, *numericType(scalar));
    const Id id = scalar == Scalar::Bool
                      ? emitter.module.declare(value.truth() ? Op::SpecConstantTrue : Op::SpecConstantFalse, type, {})
                      : emitter.module.declare(Op::SpecConstant, type, wordsOf(value, scalar));
    emitter.module.decorate(id, Decoration::SpecId, {constantId});
    return id;
}

}  // namespace

Operands literalOf(const Expr& constant) {
    return constant.is(ExprKind::String) ? withString({}, constant.text())
                                         : wordsOf(constant.values()[0], constant.type->scalar());
}

Id constantOf(Emitter& emitter, Scalar scalar, Value value) {
    auto& small = emitter.constants.smallIntegers[scalar == Scalar::Int ? 0 : 1];
    if ((scalar == Scalar::Int || scalar == Scalar::Uint) && value.bits() < small.size()) {
        Id& id = small[value.bits()];
        if (id == 0)
            id = emitter.module.share(Op::Constant, typeOf(emitter, scalar), {static_cast<uint32_t>(value.bits())});
        return id;
    }
    const Id type = typeOf(emitter, scalar);
    if (scalar == Scalar::Bool)
        return emitter.module.share(value.truth() ? Op::ConstantTrue : Op::ConstantFalse, type, {});
    useArithmetic(emitter, *numericType(scalar));
    return emitter.module.share(Op::Constant, type, wordsOf(value, scalar));
}

Id constantOf(Emitter& emitter, const Type& type, std::span<const Value> values) {
    if (!type.isArray()) return takeConstant(emitter, type, values);
    // A large table may be mentioned many times.
    Id& id = emitter.constants.arrays[{values.data(), typeOf(emitter, type)}];
    if (id == 0) id = takeConstant(emitter, type, values);
    return id;
}

Id uintConstant(Emitter& emitter, uint32_t value) {
    return constantOf(emitter, Scalar::Uint, Value::ofInteger(value, Scalar::Uint));
}

Id intConstant(Emitter& emitter, uint32_t value) {
    return constantOf(emitter, Scalar::Int, Value::ofInteger(value, Scalar::Int));
}

Id filledConstant(Emitter& emitter, const Type& type, Value value) {
    const Id component = constantOf(emitter, type.scalar(), value);
    if (type.isScalar()) return component;
    if (!hasFixedPartCount(type))
        return emitter.module.share(Op::SpecConstantCompositeReplicateEXT, typeOf(emitter, type), {component});
    return emitter.module.share(Op::ConstantComposite, typeOf(emitter, type), Operands(type.rows(), component));
}

Id uniformConstant(Emitter& emitter, const Type& type, int value) {
    return filledConstant(emitter, type,
                          isFloating(type.scalar()) ? Value::ofReal(value)
                                                    : Value::ofInteger(static_cast<uint64_t>(value), type.scalar()));
}

Id specializedValueOf(Emitter& emitter, const Variable& variable) {
    if (variable.isBuiltin() && variable.builtin->hasBuiltIn) return workgroupSizeOf(emitter);
    if (const Binding* known = emitter.variables.globals.find(&variable)) return known->id;
    const NestingGuard guard(emitter.constants.depth, emitter.workspace.diagnostics, variable.loc);
    const Id id = variable.value
                      ? constantValueOf(emitter, *variable.value)
                      : declareSpecializable(emitter, variable.type->scalar(), variable.defaultValue->values()[0],
                                             variable.qualifiers.layout[LayoutKey::ConstantId]);
    emitter.name(id, variable.name.text());
    if (!variable.value && isReduced(variable.qualifiers.precision))
        emitter.module.decorate(id, Decoration::RelaxedPrecision);
    emitter.variables.globals[&variable] = {.id = id, .isPointer = false};
    return id;
}

Id localSizeOf(Emitter& emitter, size_t axis) {
    const ModeSetting& specialized = emitter.shader.localSizeId(axis);
    const uint32_t size = emitter.shader.localSize(axis);
    if (!specialized) return uintConstant(emitter, size);
    Id& id = emitter.constants.localSizes[axis];
    if (id == 0)
        id = declareSpecializable(emitter, Scalar::Uint, Value::ofInteger(size, Scalar::Uint), specialized.value);
    return id;
}

Id workgroupSizeOf(Emitter& emitter) {
    const Operands sizes = {localSizeOf(emitter, 0), localSizeOf(emitter, 1), localSizeOf(emitter, 2)};
    return emitter.module.share(Op::SpecConstantComposite, typeOf(emitter, Scalar::Uint, 3), sizes);
}

}  // namespace shaderkiln::spirv
