#include "compiler/sema/expressions/constructors.hpp"

#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/core/precision.hpp"
#include "compiler/sema/types/cooperative_types.hpp"

namespace shaderkiln {
namespace {

using ArgumentList = std::span<Expr*>;

Expr* construct(Checker& checker, const Type* type, ArgumentList arguments, SourceLoc loc) {
    Expr* expr = checker.make(ExprKind::Construct, loc, type, arguments);
    if (!type->innermost().isRecord()) unifyPrecision(*expr, arguments);
    return finishOperation(checker, expr);
}

bool isAddress(const Type& type) {
    return type.isScalar(Scalar::Uint64) || type.shape == Shape::numeric(Scalar::Uint, 2);
}

/// The address that a reference is known to have, as in `uint64_t(T(uint64_t(0)) + 1)` for the size of a block.
std::optional<uint64_t> constantAddress(Checker& checker, const Expr& expr, int budget = 16) {
    if (expr.isConstant() && expr.type->isIntegerScalar()) return expr.values()[0].bits();
    if (!expr.type->is(TypeKind::Reference) || budget == 0) return std::nullopt;
    const auto operand = [&](size_t index) { return constantAddress(checker, expr.operand(index), budget - 1); };
    if (expr.is(ExprKind::Convert)) return operand(0);
    if (expr.is(ExprKind::Conditional) && expr.operand().isConstant()) {
        return operand(expr.operand().values()[0].truth() ? 1 : 2);
    }
    if (!expr.is(ExprKind::Binary) || expr.op == Operator::Comma) return std::nullopt;
    const size_t side = expr.operand().type->is(TypeKind::Reference) ? 0 : 1;
    const std::optional<uint64_t> base = operand(side);
    const std::optional<uint64_t> steps = operand(1 - side);
    if (!base || !steps) return std::nullopt;
    const uint64_t bytes = *steps * checker.layouts.referenceStride(*expr.type->record);
    return expr.op == Operator::Add ? *base + bytes : *base - bytes;
}

/// Between references, addresses and acceleration structures.
Expr* reinterpret(Checker& checker, const Type* type, Expr* argument, SourceLoc loc) {
    const Type& from = *argument->type;
    const bool fits = type->is(TypeKind::AccelerationStructure)
                          ? isAddress(from)
                          : (isAddress(from) || from.is(TypeKind::Reference)) && (isAddress(*type) || type->record);
    if (!fits) return checker.invalid(loc, Diag::Constructor, "{} cannot be made from {}", *type, from);
    if ((from.isVector() || type->isVector()) && !type->is(TypeKind::AccelerationStructure)) {
        checker.require(Feature::EXT_buffer_reference_uvec2, loc, "converting between a reference and uvec2");
    }
    if (const std::optional<uint64_t> address = type->isScalar() ? constantAddress(checker, *argument) : std::nullopt) {
        return checker.constant(loc, Scalar::Uint64, Value::ofInteger(*address, Scalar::Uint64));
    }
    Expr* expr = checker.make(ExprKind::Convert, loc, type, {argument});
    expr->isNonUniform = argument->isNonUniform;
    return expr;
}

// GL_ARB_bindless_texture §5.4.1: a sampler or an image converts to and from a uvec2.
bool convertsHandle(const Checker& checker, const Type& type, ArgumentList arguments) {
    const auto converts = [](const Type& handle, const Type& bits) {
        return handleKinds.has(handle.shape.kind) && bits.shape == Shape::numeric(Scalar::Uint, 2);
    };
    const Type& from = *arguments[0]->type;
    return arguments.size() == 1 && (converts(type, from) || converts(from, type)) && checker.has(Feature::Handles);
}

bool checkComponentCount(Checker& checker, const Type& type, ArgumentList arguments, SourceLoc loc) {
    const bool fromMatrix =
        std::ranges::any_of(arguments, [](const Expr* argument) { return argument->type->isMatrix(); });
    if (type.isMatrix() && fromMatrix) {
        checker.require(Feature::MatrixFromMatrix, loc);
        if (arguments.size() == 1) return true;
        checker.error(loc, Diag::Constructor, "a matrix that is made from a matrix takes no other argument");
        return false;
    }
    const Type& first = *arguments[0]->type;
    const auto isOpenEnded = [](const Type* part) { return part->isLongVector() && !hasFixedPartCount(*part); };
    if (arguments.size() == 1 && type.isLongVector() && first.isLongVector() && sameLength(type, first)) return true;
    if (std::ranges::any_of(arguments, isOpenEnded, &Expr::type)) {
        checker.error(loc, Diag::Constructor, "a vector of specialized length only makes one of the same length");
        return false;
    }
    // It is for the application to give such a vector the length that the arguments have.
    if (isOpenEnded(&type)) return true;
    const uint64_t needed = componentCount(type);
    uint64_t given = 0;
    for (const Expr* argument : arguments) {
        if (given >= needed) {
            checker.error(loc, Diag::Constructor, "too many arguments: {} has only {} components", type, needed);
            return false;
        }
        given += componentCount(*argument->type);
    }
    if (given >= needed || given == 1) return true;
    checker.error(loc, Diag::Constructor, "{} needs {} components, but has been given {}", type, needed, given);
    return false;
}

Expr* constructNumeric(Checker& checker, const Type* type, ArgumentList arguments, SourceLoc loc) {
    if (arguments.size() == 1 && arguments[0]->type->is(TypeKind::Reference)) {
        return reinterpret(checker, type, arguments[0], loc);
    }
    for (const Expr* argument : arguments) {
        const ScalarSet both = {type->scalar(), argument->type->scalar()};
        if (!argument->type->isNumeric() || (both.has(Scalar::Bool) && both.hasAny(scalarsWithoutArithmetic))) {
            return checker.invalid(loc, Diag::Constructor, "{} cannot be made from {}", *type, *argument->type);
        }
        const bool converts = argument->type->scalar() != type->scalar();
        if (converts && microscaledScalars.has(type->scalar()) && !argument->isConstant())
            return checker.invalid(loc, Diag::NotConstant, "only a constant can be converted to {}", *type);
    }
    if (!checkComponentCount(checker, *type, arguments, loc)) return checker.errorExpr(loc);

    const Expr* first = arguments[0];
    const bool onlyConverts = arguments.size() == 1 && sameType(*withScalar(*first->type, type->scalar()), *type);
    if (!onlyConverts) requireArithmetic(checker, *type, loc, lapseIf(arguments.size() == 1));
    for (Expr*& argument : arguments) argument = convertComponents(checker, argument, type->scalar());
    if (onlyConverts && arguments[0] != first && !first->isConstant()) return arguments[0];
    return construct(checker, type, arguments, loc);
}

/// Fills the dimensions that the constructor leaves open from its first argument.
const Type* sizedLike(Checker& checker, const Type* pattern, const Type& model) {
    if (!containsUnsizedArray(*pattern) || !model.isArray()) return pattern;
    return arrayType(checker.arena, sizedLike(checker, pattern->element, *model.element),
                     pattern->isUnsizedArray() ? *model.size : *pattern->size);
}

Expr* constructArray(Checker& checker, const Type* type, ArgumentList arguments, SourceLoc loc) {
    checker.require(Feature::ArrayObjects, loc, "an array constructor");
    const auto count = static_cast<uint32_t>(arguments.size());
    if (type->size->specialized || (!type->isUnsizedArray() && type->length() != count)) {
        return checker.invalid(loc, Diag::Constructor, "{} needs one argument for each element{}", *type,
                               type->size->specialized ? ", so its size cannot be specialized" : "");
    }
    const Type* element = sizedLike(checker, type->element, *arguments[0]->type);
    for (Expr*& argument : arguments) argument = convertOrReport(checker, argument, *element, loc, "the element");
    if (std::ranges::any_of(arguments, &Expr::isError)) return checker.errorExpr(loc);
    if (containsUnsizedArray(*element)) return checker.invalid(loc, Diag::Constructor, "the elements have no size");
    return construct(checker, arrayType(checker.arena, element, {.length = count}), arguments, loc);
}

Expr* constructStruct(Checker& checker, const Type* type, ArgumentList arguments, SourceLoc loc) {
    const std::span<const Member> members = type->members();
    if (members.size() != arguments.size()) {
        return checker.invalid(loc, Diag::Constructor, "{} has {} members, but has been given {} values", *type,
                               members.size(), arguments.size());
    }
    for (size_t index = 0; index < members.size(); ++index) {
        Expr*& argument = arguments[index];
        Expr* converted = tryConvert(checker, argument, *members[index].type);
        argument = converted ? converted
                             : convertOrReport(checker, argument, *members[index].type, loc,
                                               formatText("the value for '{}'", members[index].name));
    }
    if (std::ranges::any_of(arguments, &Expr::isError)) return checker.errorExpr(loc);
    return construct(checker, type, arguments, loc);
}

Expr* combineSampler(Checker& checker, const Type* type, ArgumentList arguments, SourceLoc loc) {
    if (!checker.require(Feature::Vulkan, loc, "constructing a sampler")) return checker.errorExpr(loc);
    Shape texture = type->shape;
    texture.kind = TypeKind::Texture;
    texture.shadow = false;
    if (arguments.size() != 2 || arguments[0]->type->shape != texture || !arguments[1]->type->is(TypeKind::Sampler)) {
        return checker.invalid(loc, Diag::Constructor, "{} is made from a {} and a sampler", *type, nameOf(texture));
    }
    if (arguments[1]->type->shape.shadow && arguments[0]->is(ExprKind::Variable))
        arguments[0]->variable()->holdsDepth = true;
    Expr* expr = checker.make(ExprKind::Construct, loc, type, arguments);
    expr->precision = arguments[0]->precision;
    return finishOperation(checker, expr);
}

Expr* constructCoopMatrix(Checker& checker, const Type* type, ArgumentList arguments, SourceLoc loc) {
    const Type& from = *arguments[0]->type;
    if (arguments.size() == 1 && from.isScalar()) {
        arguments[0] = convertComponents(checker, arguments[0], type->scalar());
        Expr* expr = construct(checker, type, arguments, loc);
        expr->isSpecialized = arguments[0]->isConstantOrSpecialized();
        return expr;
    }
    if (arguments.size() != 1 || !convertsCoopMatrix(checker, from, *type)) {
        return checker.invalid(
            loc, Diag::Constructor,
            "a cooperative matrix is made from one scalar, or from a matrix of its size, scope and use");
    }
    return checker.make(ExprKind::Convert, loc, type, arguments);
}

Expr* constructAny(Checker& checker, const Type* type, ArgumentList arguments, SourceLoc loc) {
    for (Expr*& argument : arguments) argument = useOperand(checker, argument);
    if (type->isError() || std::ranges::any_of(arguments, &Expr::isError)) return checker.errorExpr(loc);
    if (arguments.empty()) return checker.invalid(loc, Diag::Constructor, "constructing {} needs arguments", *type);
    if (type->isArray() || type->isRecord()) {
        if (checker.isSealed(*type))
            return checker.invalid(loc, Diag::Constructor, "{} is opaque, and cannot be constructed", *type);
        requireArithmetic(checker, *type, loc);
    }
    if (convertsHandle(checker, *type, arguments)) return checker.make(ExprKind::Convert, loc, type, arguments);
    switch (type->shape.kind) {
        case TypeKind::Numeric: return constructNumeric(checker, type, arguments, loc);
        case TypeKind::Array: return constructArray(checker, type, arguments, loc);
        case TypeKind::Struct: return constructStruct(checker, type, arguments, loc);
        case TypeKind::CombinedSampler: return combineSampler(checker, type, arguments, loc);
        case TypeKind::CoopMatrix: return constructCoopMatrix(checker, type, arguments, loc);
        case TypeKind::Reference:
        case TypeKind::AccelerationStructure:
            if (arguments.size() == 1) return reinterpret(checker, type, arguments[0], loc);
            return checker.invalid(loc, Diag::Constructor, "{} is made from one argument", *type);
        default: return checker.invalid(loc, Diag::Constructor, "{} cannot be constructed", *type);
    }
}

}  // namespace

Expr* checkConstructor(Checker& checker, const Type* type, ArgumentList arguments, SourceRange range) {
    Expr* expr = constructAny(checker, type, arguments, range.last);
    if (expr->isError()) checker.blame(range.last, range);
    expr->range = range;
    return expr;
}

Expr* checkCast(Checker& checker, const Type* type, Expr* operand, SourceRange range) {
    checker.require(Feature::NV_explicit_typecast, range.first, "a cast");
    if (type->isArray() || type->isRecord())
        return checker.invalid(range.first, Diag::Constructor, "nothing can be cast to {}", *type);
    return checkConstructor(checker, type, {&operand, 1}, range);
}

Expr* checkUniformity(Checker& checker, Flag flag, ArgumentList arguments, SourceLoc loc) {
    if (arguments.size() != 1)
        return checker.invalid(loc, Diag::Constructor, "{} takes one argument",
                               lang::spell(lang::WordKind::Flag, flag));
    Expr* operand = useValue(checker, arguments[0]);
    if (operand->isError()) return operand;
    if (flag == Flag::SubgroupUniform) {
        // It is a hint, which only numbers can carry.
        if (!operand->type->isNumeric()) return operand;
        Expr* expr = checker.make(ExprKind::SubgroupUniform, loc, operand->type, {operand});
        expr->precision = operand->precision;
        return expr;
    }
    if (operand->type->isUnsizedArray() && !containsOpaque(*operand->type) &&
        !operand->type->innermost().is(TypeKind::Block))
        checker.deferError(operand->range.first, "an array without a size cannot be read as a whole");
    Expr* expr = checker.make(ExprKind::NonUniform, loc, operand->type, {operand});
    expr->precision = operand->precision;
    expr->isNonUniform = true;
    return expr;
}

}  // namespace shaderkiln
