#include "compiler/spirv/conversions.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

/// The same kind of value with other components.
Type retyped(Type type, Scalar scalar) {
    type.shape.scalar = scalar;
    return type;
}

/// Whether only a storage extension has brought the type, so that it converts to its 32-bit kin and nothing else.
bool isStorageOnly(const Emitter& emitter, Scalar scalar) {
    return std::ranges::any_of(lang::infoOf(scalar).arithmetic,
                               [&](Feature feature) { return !emitter.shader.dialect.everHad(feature); });
}

Scalar widened(Scalar scalar) {
    return isFloating(scalar) ? Scalar::Float : integerScalar(32, isSigned(scalar));
}

Id changeSign(Emitter& emitter, Id value, const Type& to) {
    useArithmetic(emitter, to);
    if (!emitter.buildsConstants()) return emitter.emit(Op::Bitcast, typeOf(emitter, to), {value});
    const Id zero = uniformConstant(emitter, to, 0);
    return emitter.emit(Op::IAdd, typeOf(emitter, to), {value, zero});
}

Id convertInteger(Emitter& emitter, Typed value, const Type& to) {
    const Scalar from = value.type->scalar();
    const uint32_t bits = bitWidth(to.scalar());
    if (bitWidth(from) == bits) {
        useArithmetic(emitter, *value.type);
        return changeSign(emitter, value.id, to);
    }
    if (isSigned(from) || bits < bitWidth(from)) {
        const bool staysUnsigned =
            isUnsigned(from) && isUnsigned(to.scalar()) && (!emitter.buildsConstants() || emitter.hasSpirv(4));
        return emitter.emit(staysUnsigned ? Op::UConvert : Op::SConvert, typeOf(emitter, to), {value.id});
    }
    // Before SPIR-V 1.4 a specialization constant can only be extended by its sign.
    if (emitter.buildsConstants() && !emitter.hasSpirv(4)) {
        const Id extended = emitter.emit(Op::SConvert, typeOf(emitter, to), {value.id});
        const Id mask = filledConstant(emitter, to, Value::ofInteger(UINT64_MAX, from));
        return emitter.emit(Op::BitwiseAnd, typeOf(emitter, to), {extended, mask});
    }
    const Id extended =
        emitter.emit(Op::UConvert, typeOf(emitter, retyped(to, integerScalar(bits, false))), {value.id});
    return isSigned(to.scalar()) ? changeSign(emitter, extended, to) : extended;
}

Id convertComponents(Emitter& emitter, Typed value, const Type& to) {
    const Scalar from = value.type->scalar();
    const Scalar wanted = to.scalar();
    const auto through = [&](Scalar step) {
        const Type middle = retyped(to, step);
        return convert(emitter, {convert(emitter, value, middle), &middle}, to);
    };
    if (isStorageOnly(emitter, from) && wanted != widened(from)) return through(widened(from));
    if (isStorageOnly(emitter, wanted) && from != widened(wanted)) return through(widened(wanted));
    if (isInteger(from) && isInteger(wanted)) return convertInteger(emitter, value, to);
    const Id type = typeOf(emitter, to);
    if (isFloating(from) && isFloating(wanted)) {
        return bitWidth(from) == bitWidth(wanted) ? through(Scalar::Float)
                                                  : emitter.emit(Op::FConvert, type, {value.id});
    }

    useArithmetic(emitter, *value.type);
    useArithmetic(emitter, to);
    if (from == Scalar::Bool)
        return emitter.emit(Op::Select, type,
                            {value.id, uniformConstant(emitter, to, 1), uniformConstant(emitter, to, 0)});
    if (wanted == Scalar::Bool) {
        return emitter.emit(isFloating(from) ? Op::FUnordNotEqual : Op::INotEqual, type,
                            {value.id, uniformConstant(emitter, *value.type, 0)});
    }
    if (isFloating(from)) return emitter.emit(isSigned(wanted) ? Op::ConvertFToS : Op::ConvertFToU, type, {value.id});
    return emitter.emit(isSigned(from) ? Op::ConvertSToF : Op::ConvertUToF, type, {value.id});
}

/// Appends the scalars of a value, until there are `wanted`.
void flatten(Emitter& emitter, Typed value, size_t wanted, Operands& scalars) {
    if (value.type->isScalar()) {
        scalars.push_back(value.id);
        return;
    }
    for (uint32_t index = 0; index < partCount(*value.type) && scalars.size() < wanted; ++index) {
        flatten(emitter, {partOf(emitter, value, index), indexedType(*value.type)}, wanted, scalars);
    }
}

/// A scalar on the diagonal, or a matrix cut down or filled up from the identity.
Id matrixFromOne(Emitter& emitter, const Type& type, Typed source) {
    const Type& column = *indexedType(type);
    const Type& scalar = *numericType(type.scalar());
    Operands columns;
    for (uint32_t index = 0; index < type.columns(); ++index) {
        const bool isGiven = index < source.type->columns();
        const Typed given = isGiven ? Typed{partOf(emitter, source, index), indexedType(*source.type)} : Typed();
        if (isGiven && given.type->rows() >= type.rows()) {
            const Swizzle first{{0, 1, 2, 3}, static_cast<uint8_t>(type.rows())};
            columns.push_back(given.type->rows() == type.rows() ? given.id : swizzled(emitter, given, first));
            continue;
        }
        Operands rows;
        if (isGiven) flatten(emitter, given, type.rows(), rows);
        while (rows.size() < type.rows()) {
            const bool onDiagonal = rows.size() == index;
            rows.push_back(onDiagonal && source.type->isScalar()
                               ? source.id
                               : uniformConstant(emitter, scalar, onDiagonal ? 1 : 0));
        }
        columns.push_back(emitter.emit(Op::CompositeConstruct, typeOf(emitter, column), rows));
    }
    return emitter.emit(Op::CompositeConstruct, typeOf(emitter, type), columns);
}

/// SPIR-V has matrices of floating-point numbers only, so any other stays in columns.
void appendArgument(Emitter& emitter, const Expr& argument, std::vector<Typed>& arguments) {
    const Type& type = *argument.type;
    if (!type.isMatrix() || isFloating(type.scalar())) {
        arguments.push_back({valueOf(emitter, argument), &type});
        return;
    }
    const Type* column = indexedType(type);
    const Typed source =
        argument.isConstant() ? Typed() : Typed{valueOf(emitter, argument.operand()), argument.operand().type};
    for (uint32_t index = 0; index < type.columns(); ++index) {
        const Id id = argument.isConstant()
                          ? constantOf(emitter, *column, argument.values().subspan(size_t{index} * type.rows()))
                          : convert(emitter, {partOf(emitter, source, index), indexedType(*source.type)}, *column);
        arguments.push_back({id, column});
    }
}

Id constructNumeric(Emitter& emitter, const Type& type, std::span<const Typed> arguments) {
    const Typed first = arguments[0];
    if (arguments.size() == 1 && sameType(*first.type, type)) return first.id;
    useArithmetic(emitter, type);
    if (arguments.size() == 1 && type.isMatrix() && !first.type->isVector()) return matrixFromOne(emitter, type, first);
    if (arguments.size() == 1 && first.type->isScalar()) return splat(emitter, first, type).id;
    const bool isOpenEnded = type.isLongVector() && !hasFixedPartCount(type);
    // SPIR-V does not tell the two kinds of vector apart where a constant gives their length.
    if (isOpenEnded && first.type->isLongVector() && !hasFixedPartCount(*first.type)) return first.id;

    // Whole vectors can be used as they are, except in a constant.
    uint64_t given = 0;
    bool usesWholes = !type.isLongVector();
    Operands parts;
    for (const Typed& argument : arguments) {
        given += componentCount(*argument.type);
        usesWholes = usesWholes && (type.isMatrix() ? sameType(*argument.type, *indexedType(type))
                                                    : !argument.type->isMatrix() && !argument.type->isLongVector() &&
                                                          !emitter.buildsConstants());
        parts.push_back(argument.id);
    }
    if (!usesWholes || given != componentCount(type)) {
        Operands scalars;
        for (const Typed& argument : arguments)
            flatten(emitter, argument, isOpenEnded ? given : componentCount(type), scalars);
        if (type.isScalar()) return scalars[0].value;
        parts = type.isMatrix() ? Operands() : scalars;
        for (auto next = scalars.begin(); parts.size() < type.columns(); next += type.rows()) {
            parts.push_back(
                emitter.emit(Op::CompositeConstruct, typeOf(emitter, *indexedType(type)), {next, next + type.rows()}));
        }
    }
    return emitter.emit(Op::CompositeConstruct, typeOf(emitter, type), parts);
}

}  // namespace

Typed splat(Emitter& emitter, Typed value, const Type& like) {
    if (like.isScalar()) return value;
    useArithmetic(emitter, *value.type);
    const Type* vector = withScalar(like.isMatrix() ? *indexedType(like) : like, value.type->scalar());
    const Id type = typeOf(emitter, *vector);
    if (!hasFixedPartCount(*vector))
        return {emitter.emit(Op::CompositeConstructReplicateEXT, type, {value.id}), vector};
    return {emitter.emit(Op::CompositeConstruct, type, Operands(vector->rows(), value.id)), vector};
}

Id convert(Emitter& emitter, Typed value, const Type& to) {
    const Type& from = *value.type;
    if (sameType(from, to)) return value.id;
    if (to.is(TypeKind::AccelerationStructure))
        return emitter.emit(Op::ConvertUToAccelerationStructureKHR, typeOf(emitter, to), {value.id});
    if (from.is(TypeKind::Reference) || to.is(TypeKind::Reference)) {
        return emitter.emit(from.isScalar() ? Op::ConvertUToPtr
                            : to.isScalar() ? Op::ConvertPtrToU
                                            : Op::Bitcast,
                            typeOf(emitter, to), {value.id});
    }
    if (to.is(TypeKind::CoopMatrix)) {
        const bool changesUse = !to.isVendorMatrix() &&
                                !sameType({.shape = to.shape, .parameters = from.parameters.last(1)},
                                          {.shape = to.shape, .parameters = to.parameters.last(1)}) &&
                                emitter.shader.dialect.everHad(Feature::MatrixTransforms);
        if (changesUse) {
            emitter.module.require(emitter.shader.dialect.everHad(Feature::NV_cooperative_matrix2)
                                       ? Capability::CooperativeMatrixConversionsNV
                                       : Capability::CooperativeMatrixConversionsEXT);
        }
        if (from.scalar() == to.scalar())
            return emitter.emit(changesUse ? Op::CooperativeMatrixConvertNV : Op::Bitcast, typeOf(emitter, to),
                                {value.id});
    }
    if (emitter.buildsConstants()) useArithmetic(emitter, to);
    if (!to.isMatrix()) return convertComponents(emitter, value, to);
    Operands columns;
    for (uint32_t index = 0; index < to.columns(); ++index) {
        columns.push_back(convert(emitter, {partOf(emitter, value, index), indexedType(from)}, *indexedType(to)));
    }
    useArithmetic(emitter, to);
    return emitter.emit(Op::CompositeConstruct, typeOf(emitter, to), columns);
}

Id narrowedConstant(Emitter& emitter, const Expr& expr) {
    const Type& type = *expr.type;
    if (emitter.buildsConstants() || emitter.body.block == 0 || !type.isScalarOrVector() ||
        !isStorageOnly(emitter, type.scalar()))
        return 0;
    const Type& wide = *withScalar(type, widened(type.scalar()));
    return convert(emitter, {constantOf(emitter, wide, expr.values()), &wide}, type);
}

Id construct(Emitter& emitter, const Expr& expr) {
    const Type& type = *expr.type;
    if (type.isNumeric()) {
        std::vector<Typed> arguments;
        for (const Expr* operand : expr.operands) appendArgument(emitter, *operand, arguments);
        return constructNumeric(emitter, type, arguments);
    }
    const Operands parts = valuesOf(emitter, expr.operands);
    if (type.shape.dim == Dim::Buffer && emitter.hasSpirv(6)) return parts[0].value;
    useArithmetic(emitter, type);
    return emitter.emit(type.isOpaque() ? Op::SampledImage : Op::CompositeConstruct, typeOf(emitter, type), parts);
}

}  // namespace shaderkiln::spirv
