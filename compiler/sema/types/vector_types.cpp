#include "compiler/sema/types/vector_types.hpp"

#include "compiler/base/input_limits.hpp"
#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/core/fold.hpp"

namespace shaderkiln {

const Type* checkLongVector(Checker& checker, Shape kind, const Type& component, std::span<Expr* const> parameters,
                            SourceLoc loc) {
    const Expr& length = *parameters[0];
    if (component.isError() || length.isError()) return errorType();
    const bool isCooperative = kind.rows == Shape::cooperativeRows;
    const bool suitsComponent =
        component.isScalar() &&
        (!isCooperative || (isNumber(component.scalar()) && !microscaledScalars.has(component.scalar())));
    if (!suitsComponent || parameters.size() != 1 || !length.isConstantOrSpecialized() ||
        !length.type->isIntegerScalar()) {
        checker.error(loc, Diag::InvalidType, "expected {}<TYPE, LENGTH> with a scalar type and a constant integer",
                      nameOf(kind));
        return errorType();
    }
    const auto values = defaultValueOf(length, checker.arena);
    const int64_t count = values ? (*values)[0].integer() : 1;
    const bool fits = count >= 1 && count <= input_limits::vectorLength;
    if (!fits && !length.isSpecialized) {
        checker.error(loc, Diag::InvalidType, "a vector has from 1 to {} components, not {}",
                      input_limits::vectorLength, count);
        return errorType();
    }
    const bool isOrdinary = !isCooperative && !length.isSpecialized && count >= 2 && count <= 4;
    if (isOrdinary) return numericType(component.scalar(), static_cast<uint32_t>(count));
    if (isCooperative) checker.shader.needsVulkanMemoryModel = true;
    kind.scalar = component.scalar();
    return longVectorType(
        checker.arena, kind,
        {.length = fits ? static_cast<uint32_t>(count) : 1, .specialized = length.isSpecialized ? &length : nullptr});
}

const Type* checkTensor(Checker& checker, const Type& component, std::span<Expr* const> parameters, SourceLoc loc) {
    Expr* rank = parameters[0];
    if (component.isError() || rank->isError()) return errorType();
    const bool isInRange = rank->isConstant() && rank->type->isIntegerScalar() && rank->values()[0].integer() >= 1 &&
                           rank->values()[0].integer() <= INT32_MAX;
    const bool isRank = isInRange || (rank->isSpecialized && rank->type->isIntegerScalar());
    if (!component.isNumeric() || microscaledScalars.has(component.scalar()) || parameters.size() != 1 || !isRank) {
        checker.error(loc, Diag::InvalidType,
                      "expected tensorARM<TYPE, RANK> with a scalar type and a constant rank of at least 1");
        return errorType();
    }
    if (!component.isScalar())
        checker.lapse(loc, Diag::InvalidType, "a tensor holds scalars, so {} is read as {}", component,
                      nameOf(component.scalar()));
    const std::array<const Expr*, 1> constants = {rank->isSpecialized ? rank
                                                                      : convertComponents(checker, rank, Scalar::Uint)};
    return checker.arena.make(
        Type{.shape = {TypeKind::Tensor, component.scalar()}, .parameters = checker.arena.copy(constants)});
}

}  // namespace shaderkiln
