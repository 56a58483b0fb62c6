#include "compiler/sema/core/precision.hpp"

namespace shaderkiln {
namespace {

/// The type whose `precision` statement governs this one.
Shape precisionKey(const Type& type) {
    const Type& inner = type.innermost();
    if (!inner.isNumeric()) {
        // As with glslang, a texture has the precision of the sampler that it can be combined into.
        Shape shape = inner.shape;
        if (shape.kind == TypeKind::Texture) shape.kind = TypeKind::CombinedSampler;
        return shape;
    }
    return Shape::numeric(inner.scalar() == Scalar::Float ? Scalar::Float : Scalar::Int);
}

Precision predeclaredPrecision(const Dialect& dialect, Shape key) {
    if (!dialect.isEs() || key.kind == TypeKind::AtomicCounter) return Precision::High;
    if (key.kind == TypeKind::Numeric) {
        if (dialect.stage() != Stage::Fragment) return Precision::High;
        return key.scalar == Scalar::Int ? Precision::Medium : Precision::None;
    }
    const bool basic = key.kind == TypeKind::CombinedSampler && key.scalar == Scalar::Float && !key.arrayed &&
                       !key.shadow && !key.multisampled;
    return basic && (key.dim == Dim::D2 || key.dim == Dim::Cube || key.dim == Dim::External) ? Precision::Low
                                                                                             : Precision::None;
}

bool computesWithPrecision(const Type& type) {
    return takesPrecision(type) && type.innermost().isNumeric();
}

}  // namespace

bool takesPrecision(const Type& type) {
    const Type& inner = type.innermost();
    constexpr EnumSet<TypeKind> without = traversalKinds | EnumSet{TypeKind::AccelerationStructure, TypeKind::Tensor,
                                                                   TypeKind::BufferType, TypeKind::Subroutine};
    if (inner.isOpaque()) return !without.has(inner.shape.kind);
    return inner.isNumeric() && bitWidth(inner.scalar()) == 32 && inner.scalar() != Scalar::Bool;
}

Precision resolvePrecision(Checker& checker, const Type& type, Precision written, SourceLoc loc) {
    if (!takesPrecision(type)) {
        // Desktop GLSL lets the qualifier stand on any number, where it means nothing.
        const bool harmless = type.isError() || type.innermost().is(TypeKind::Tensor) ||
                              (!checker.isEs() && isNumber(type.innermost().scalar()));
        if (written != Precision::None && !harmless) {
            checker.error(loc, Diag::Precision, "{} cannot have a precision", type);
        }
        return Precision::None;
    }
    if (!tracksPrecision(checker.dialect)) return Precision::None;
    const Shape key = precisionKey(type);
    if (key.kind == TypeKind::AtomicCounter && written != Precision::None && written != Precision::High) {
        checker.error(loc, Diag::Precision, "an atomic counter is always highp");
    }
    if (written != Precision::None) return written;

    const Precision precision =
        checker.scopes.defaultPrecision(key).value_or(predeclaredPrecision(checker.dialect, key));
    if (precision != Precision::None) return precision;
    checker.breach(Breach::Downgradable, loc, Diag::Precision,
                   "{0} has no default precision here; add one, as in 'precision mediump {0};'",
                   type.innermost().isNumeric() ? nameOf(key) : nameOf(type.innermost()));
    checker.scopes.setDefaultPrecision(key, Precision::Medium);
    return Precision::Medium;
}

void declareDefaultPrecision(Checker& checker, Precision precision, const Type& type, SourceLoc loc) {
    if (type.isError()) return;
    if (!takesPrecision(type) || !(type.isOpaque() || type.isScalar(Scalar::Float) || type.isScalar(Scalar::Int))) {
        checker.error(loc, Diag::Precision, "only float, int and opaque types have a default precision, not {}", type);
    } else if (type.is(TypeKind::AtomicCounter) && precision != Precision::High) {
        checker.error(loc, Diag::Precision, "an atomic counter is always highp");
    } else {
        checker.scopes.setDefaultPrecision(precisionKey(type), precision);
    }
}

void propagatePrecision(Expr& expr, Precision precision) {
    if (precision == Precision::None) return;
    // The first operand is followed in a loop, since that is the side on which chains grow.
    for (Expr* node = &expr; node && node->precision == Precision::None && computesWithPrecision(*node->type);) {
        node->precision = precision;
        if (node->is(ExprKind::Swizzle) || node->is(ExprKind::Member)) {
            node = &node->operand();
            continue;
        }
        if (node->operands.empty() || node->is(ExprKind::Call)) return;
        for (Expr* operand : node->operands.subspan(1)) propagatePrecision(*operand, precision);
        node = &node->operand();
    }
}

void unifyPrecision(Expr& expr, std::span<Expr* const> operands) {
    Precision highest = Precision::None;
    for (const Expr* operand : operands) highest = std::max(highest, operand->precision);
    for (Expr* operand : operands) {
        if (operand->precision == Precision::None) propagatePrecision(*operand, highest);
    }
    if (computesWithPrecision(*expr.type)) expr.precision = highest;
}

}  // namespace shaderkiln
