#include "compiler/sema/types/cooperative_types.hpp"

#include <algorithm>

#include "compiler/sema/core/conversions.hpp"

namespace shaderkiln {
namespace {

bool isConstantInteger(const Expr* parameter) {
    return parameter->isConstantOrSpecialized() && parameter->type->isIntegerScalar();
}

const Type* parameterized(Checker& checker, Shape shape, std::span<Expr* const> parameters) {
    std::vector<const Expr*> constants;
    for (Expr* parameter : parameters) {
        // Equal numbers must give equal types, whatever their sign.
        const bool isNumber = parameter->isConstant() && parameter->type->isIntegerScalar();
        constants.push_back(isNumber ? convertComponents(checker, parameter, Scalar::Uint) : parameter);
    }
    return checker.arena.make(Type{.shape = shape, .parameters = checker.arena.copy(constants)});
}

bool isPermutation(std::span<Expr* const> parameters) {
    uint32_t seen = 0;
    for (const Expr* parameter : parameters) {
        if (!parameter->isConstant()) return true;
        if (parameter->values()[0].bits() < parameters.size()) seen |= 1U << parameter->values()[0].bits();
    }
    return static_cast<size_t>(std::popcount(seen)) == parameters.size();
}

void checkScope(Checker& checker, const Type& matrix, SourceLoc loc) {
    const uint64_t scope =
        knownParameter(matrix, indexOf(MatrixParameter::Scope)).value_or(indexOf(spv::Scope::Subgroup));
    if (scope != indexOf(spv::Scope::Subgroup) &&
        (scope != indexOf(spv::Scope::Workgroup) || !workgroupStages.has(checker.stage()))) {
        checker.error(loc, Diag::InvalidType,
                      "a matrix's scope must be gl_ScopeSubgroup, or gl_ScopeWorkgroup where the stage has one");
    }
    checker.shader.needsVulkanMemoryModel = true;
}

/// Where one of them is specialized, it is for the application to make them agree.
bool mayAgree(const Type& left, const Type& right, MatrixParameter parameter) {
    const std::optional<uint64_t> first = knownParameter(left, indexOf(parameter));
    const std::optional<uint64_t> second = knownParameter(right, indexOf(parameter));
    return !first || !second || first == second;
}

}  // namespace

const Type* checkCoopMatrix(Checker& checker, const Type& component, std::vector<Expr*> parameters, SourceLoc loc) {
    if (component.isError() || std::ranges::any_of(parameters, &Expr::isError)) return errorType();
    if (microscaledScalars.has(component.scalar())) {
        checker.error(loc, Diag::InvalidType, "a cooperative matrix cannot hold {}", component);
        return errorType();
    }
    if (!component.isScalar() || component.scalar() == Scalar::Bool || parameters.size() != 4 ||
        !std::ranges::all_of(parameters, isConstantInteger)) {
        checker.error(loc, Diag::InvalidType,
                      "expected coopmat<TYPE, SCOPE, ROWS, COLUMNS, USE> with constant integers");
        return errorType();
    }
    const Type* type = parameterized(checker, {TypeKind::CoopMatrix, component.scalar()}, parameters);
    if (knownParameter(*type, indexOf(MatrixParameter::Use)) > indexOf(MatrixUse::Accumulator)) {
        checker.error(loc, Diag::InvalidType,
                      "a matrix's use must be gl_MatrixUseA, gl_MatrixUseB or gl_MatrixUseAccumulator");
    }
    checkScope(checker, *type, loc);
    return type;
}

const Type* checkVendorMatrix(Checker& checker, Scalar family, std::vector<Expr*> parameters, SourceLoc loc) {
    if (std::ranges::any_of(parameters, &Expr::isError)) return errorType();
    Scalar component = Scalar::None;
    if (parameters.size() == 4 && parameters[0]->isConstant() && std::ranges::all_of(parameters, isConstantInteger)) {
        for (const Scalar scalar : scalarsOf(traitsOf(family).family)) {
            if (bitWidth(scalar) == parameters[0]->values()[0].bits()) component = scalar;
        }
    }
    if (component == Scalar::None) {
        checker.error(
            loc, Diag::InvalidType,
            "expected <BITS, SCOPE, ROWS, COLUMNS> with constant integers, and a width that the components can have");
        return errorType();
    }
    const Type* type = parameterized(checker, {TypeKind::CoopMatrix, component}, std::span(parameters).subspan(1));
    checkScope(checker, *type, loc);
    return type;
}

const Type* checkTensorType(Checker& checker, TypeKind kind, std::vector<Expr*> parameters, SourceLoc loc) {
    if (std::ranges::any_of(parameters, &Expr::isError)) return errorType();
    constexpr uint64_t mostDimensions = 5;
    const Expr& first = *parameters[0];
    const uint64_t dimensions = first.isConstant() && first.type->isIntegerScalar() ? first.values()[0].bits() : 0;
    if (dimensions < 1 || dimensions > mostDimensions) {
        checker.error(loc, Diag::InvalidType, "a tensor needs a constant number of dimensions from 1 to {}",
                      mostDimensions);
        return errorType();
    }

    // A layout goes on with its clamp mode; a view with whether it has dimensions of its own, and their order.
    const bool isView = kind == TypeKind::TensorView;
    const size_t count = isView ? 2 + dimensions : 2;
    if (parameters.size() == 1)
        parameters.push_back(checker.constant(loc, isView ? Scalar::Bool : Scalar::Uint, Value()));
    while (parameters.size() < count) {
        parameters.push_back(
            checker.constant(loc, Scalar::Uint, Value::ofInteger(parameters.size() - 2, Scalar::Uint)));
    }
    const Expr& second = *parameters[1];
    const std::span<Expr* const> order = std::span(parameters).subspan(2);
    constexpr uint64_t lastClampMode = 4;
    const bool fits =
        isView ? second.isConstantOrSpecialized() && second.type->isScalar(Scalar::Bool)
               : isConstantInteger(&second) && (!second.isConstant() || second.values()[0].bits() <= lastClampMode);
    if (parameters.size() != count || !fits || !std::ranges::all_of(order, isConstantInteger) ||
        !isPermutation(order)) {
        checker.error(loc, Diag::InvalidType, "expected the number of dimensions, and then {}",
                      isView ? "a constant bool and a permutation of the dimensions" : "a constant clamp mode");
        return errorType();
    }
    return parameterized(checker, {kind}, parameters);
}

bool convertsCoopMatrix(const Checker& checker, const Type& from, const Type& to) {
    if (!from.is(TypeKind::CoopMatrix) || from.isVendorMatrix() != to.isVendorMatrix()) return false;
    const bool changesUse = checker.has(Feature::MatrixTransforms) && mayHaveUse(from, MatrixUse::Accumulator);
    const size_t compared = changesUse ? indexOf(MatrixParameter::Use) : to.parameters.size();
    for (size_t index = 0; index < compared; ++index) {
        if (!mayAgree(from, to, static_cast<MatrixParameter>(index))) return false;
    }
    return true;
}

}  // namespace shaderkiln
