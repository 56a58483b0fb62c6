#include "compiler/sema/core/conversions.hpp"

#include "compiler/base/input_limits.hpp"
#include "compiler/sema/core/fold.hpp"
#include "compiler/sema/core/remedies.hpp"

namespace shaderkiln {
namespace {

bool isSmall(Scalar scalar) {
    return bitWidth(scalar) < 32;
}

/// Whether `OpSpecConstantOp` or `OpSpecConstantComposite` can compute it in a shader.
bool isSpecializable(const Expr& expr) {
    const auto floating = [](const Expr* part) { return isFloating(part->type->scalar()); };
    switch (expr.kind) {
        case ExprKind::Index: return expr.operand(1).isConstant();
        case ExprKind::Member:
        case ExprKind::Swizzle: return true;
        case ExprKind::Conditional: return expr.type->isScalarOrVector();
        case ExprKind::Construct: return !(kindsIn(*expr.type).hasAny(opaqueKinds | EnumSet{TypeKind::Reference}));
        case ExprKind::Convert:
            return expr.type->isScalarOrVector() && expr.operand().type->isNumeric() &&
                   floating(&expr) == floating(&expr.operand());
        case ExprKind::Unary:
        case ExprKind::Binary:
            return expr.op != Operator::Comma && std::ranges::all_of(expr.operands, [&](const Expr* operand) {
                       return operand->type->isScalarOrVector() && !floating(operand) &&
                              (operand->type->isScalar() || !isComparison(expr.op));
                   });
        case ExprKind::Error:
        case ExprKind::Constant:
        case ExprKind::String:
        case ExprKind::Null:
        case ExprKind::Variable:
        case ExprKind::Length:
        case ExprKind::Assign:
        case ExprKind::NonUniform:
        case ExprKind::SubgroupUniform:
        case ExprKind::Call:
        case ExprKind::BuiltinCall:
        case ExprKind::FunctionName: break;
    }
    return false;
}

/// Constants that are made of earlier ones can double with every line.
void spendOnConstants(Checker& checker, const Expr& operation) {
    for (const Expr* operand : operation.operands) {
        if (!operand->type->isNumeric()) checker.constantComponents += componentCount(*operand->type);
    }
    if (checker.constantComponents <= input_limits::constantComponents) return;
    checker.workspace.diagnostics.fatal(operation.loc, Diag::InputLimit,
                                        "the constants come to more than {} components",
                                        input_limits::constantComponents);
}

/// Without a SPIR-V target, the digits that folding keeps beyond a float's must not show through a conversion.
Expr* asSpecified(Checker& checker, Expr* operand) {
    const Type& type = *operand->type;
    if (checker.target().isSpirv() || !operand->isConstant() || type.innermost().scalar() != Scalar::Float)
        return operand;
    const std::span<Value> values = checker.arena.array<Value>(operand->values().size());
    std::ranges::transform(operand->values(), values.begin(),
                           [](Value value) { return Value::ofReal(roundTo(value.real(), Scalar::Float)); });
    Expr* rounded = checker.arena.make(*operand);
    rounded->payload = std::span<const Value>(values);
    return rounded;
}

std::string_view whyReadOnly(const Checker& checker, const Variable& variable) {
    const StorageTraits& storage = traitsOf(variable.qualifiers.storage);
    if (!storage.writers.has(checker.stage())) return storage.whyReadOnly;
    return variable.qualifiers.has(Flag::ShaderRecord) ? "part of a shader record" : "";
}

bool hasRepeats(const Swizzle& swizzle) {
    uint32_t seen = 0;
    for (const uint8_t component : swizzle.view()) seen |= 1U << component;
    return std::popcount(seen) != swizzle.count;
}

/// An invocation of the tessellation control stage may write only its own vertex.
bool writesOtherVertex(const Checker& checker, const Expr& step) {
    if (checker.stage() != Stage::TessControl || !step.is(ExprKind::Index)) return false;
    const Expr& base = step.operand();
    if (!base.is(ExprKind::Variable) || base.variable()->qualifiers.storage != Storage::Out ||
        base.variable()->qualifiers.has(Flag::Patch)) {
        return false;
    }
    const Expr& index = step.operand(1);
    return !index.is(ExprKind::Variable) || !index.variable()->isBuiltin() ||
           index.variable()->builtin->builtIn != spv::BuiltIn::InvocationId;
}

/// The name that a chain of accesses starts with, as the shader wrote it.
Name writtenName(const Expr& expr) {
    const Expr* step = &expr;
    Name name;
    for (; step->isAccess(); step = &step->operand()) {
        if (step->is(ExprKind::Member)) name = step->member().name;
    }
    const Variable* variable = step->namedVariable();
    return variable && variable->name ? variable->name : name;
}

/// A number that has been computed, or that an ordinary variable holds.
bool isPlainlyReadable(const Expr& expr) {
    if (!expr.type->isNumeric() || expr.isAccess()) return false;
    if (!expr.is(ExprKind::Variable)) return true;
    const Qualifiers& qualifiers = expr.variable()->qualifiers;
    return qualifiers.storage != Storage::Out && !qualifiers.has(Flag::WriteOnly);
}

Expr* checkReadable(Checker& checker, Expr* expr, Breach ifWriteOnly) {
    if (expr->type->isVoid())
        return checker.invalid(expr->range.first, Diag::TypeMismatch, "the expression has no value");
    if (expr->type->is(TypeKind::String)) {
        return checker.invalid(expr->range.first, Diag::TypeMismatch, "a string is not a value");
    }
    if (expr->is(ExprKind::FunctionName)) {
        const Diag id = checker.has(Feature::MatrixTransforms) ? Diag::TypeMismatch : Diag::Undeclared;
        return checker.invalid(expr->range.first, id, "'{}' is a function, not a variable", expr->function()->name);
    }
    if (flagsAlong(*expr).has(Flag::WriteOnly) && !expr->type->innermost().isOpaque()) {
        checker.breach(ifWriteOnly, expr->loc, Diag::NotReadable, "'{}' is write-only", writtenName(*expr));
    }
    // Vulkan, VUID-StandaloneSpirv-MeshEXT-07107
    if (checker.stage() == Stage::Mesh && storageOf(*expr) == Storage::Out && !checker.shader.usesVendorMeshes())
        checker.deferError(expr->range.first, "a mesh shader cannot read its outputs");
    return expr;
}

}  // namespace

bool convertsImplicitly(const Checker& checker, Scalar from, Scalar to) {
    if (from == to) return true;
    // GLSL 4.60 §4.1.10, with the rows of GL_EXT_shader_explicit_arithmetic_types
    if (!isNumber(from) || !isNumber(to) || (lacksArithmetic(to) && !lacksArithmetic(from))) return false;
    if (microscaledScalars.has(to)) return false;
    const bool explicitTypes = checker.has(Feature::ExplicitTypes);
    if (!explicitTypes && (!checker.has(Feature::ImplicitConversions) || isSmall(from) || isSmall(to))) return false;
    if (isFloating(from)) return isFloating(to) && bitWidth(to) > bitWidth(from);
    if (isFloating(to)) return bitWidth(to) >= bitWidth(from);
    const bool intToUint = from == Scalar::Int && to == Scalar::Uint;
    const bool ranksHigher = bitWidth(to) > bitWidth(from) || (bitWidth(to) == bitWidth(from) && isUnsigned(to));
    return ranksHigher && (!intToUint || explicitTypes || checker.has(Feature::RankedConversions));
}

bool convertsImplicitly(const Checker& checker, const Type& from, const Type& to) {
    if (!from.isNumeric() || !to.isNumeric()) return sameType(from, to);
    if (from.isCoopVector()) return sameType(from, to);
    return sameDimensions(from, to) && convertsImplicitly(checker, from.scalar(), to.scalar());
}

Expr* convertComponents(Checker& checker, Expr* expr, Scalar to) {
    if (expr->type->scalar() == to) return expr;
    expr = asSpecified(checker, expr);
    // Tables have thousands of these, so they are spared the general folder.
    const bool isLiteral = expr->isConstant() && expr->type->isScalar();
    Expr* converted = isLiteral
                          ? checker.constant(expr->loc, to, convertValue(expr->values()[0], expr->type->scalar(), to))
                          : checker.make(ExprKind::Convert, expr->loc, withScalar(*expr->type, to), {expr});
    converted->range = expr->range;
    if (to == Scalar::Float || to == Scalar::Int || to == Scalar::Uint) converted->precision = expr->precision;
    return isLiteral ? converted : finishOperation(checker, converted);
}

Expr* tryConvert(Checker& checker, Expr* expr, const Type& to) {
    if (expr->isError() || to.isError()) return expr;
    if (!convertsImplicitly(checker, *expr->type, to)) return nullptr;
    return to.isNumeric() ? convertComponents(checker, expr, to.scalar()) : expr;
}

Expr* convertOrReport(Checker& checker, Expr* expr, const Type& to, SourceLoc loc, std::string_view context) {
    if (Expr* converted = tryConvert(checker, expr, to)) return converted;
    const Type& from = *expr->type;
    Diagnostic& diagnostic =
        checker.error(loc, Diag::TypeMismatch, "{} is {}, but {} is needed", context, from, to).over(expr->range);
    if (from.isNumeric() && to.isNumeric() && sameDimensions(from, to)) {
        diagnostic.note({}, "convert it with {}(...)", to);
        diagnostic.fix = fixByWrapping(checker.workspace.sources, expr->range, nameOf(to));
    }
    return checker.errorExpr(loc);
}

std::optional<int64_t> constantInteger(Checker& checker, const Expr& expr, std::string_view what) {
    if (expr.isConstant() && expr.type->isIntegerScalar()) return expr.values()[0].integer();
    if (!expr.isError())
        checker.error(expr.range.first, Diag::NotConstant, "{} must be a constant integer", what).over(expr.range);
    return std::nullopt;
}

Expr* useValue(Checker& checker, Expr* expr) {
    return isPlainlyReadable(*expr) ? expr : checkReadable(checker, expr, Breach::Lapse);
}

Expr* useOperand(Checker& checker, Expr* expr) {
    return isPlainlyReadable(*expr) ? expr : checkReadable(checker, expr, Breach::Error);
}

bool checkWritable(Checker& checker, const Expr& expr, SourceLoc loc, std::string_view what) {
    if (expr.isError()) return false;
    const auto refuse = [&](std::string_view reason, Breach breach = Breach::Error) {
        const Name name = writtenName(expr);
        checker
            .breach(breach, loc, Diag::NotAssignable, "{} cannot write to {}: it is {}", what,
                    name ? formatText("'{}'", name) : "this", reason)
            .over(expr.range);
        return breach == Breach::Lapse;
    };
    for (const Expr* step = &expr; step->isAccess() && !dereferences(*step); step = &step->operand()) {
        if (step->is(ExprKind::Swizzle) && hasRepeats(step->swizzle()))
            return refuse("a swizzle that repeats a component");
        if (writesOtherVertex(checker, *step)) return refuse("per-vertex, so its index must be gl_InvocationID");
    }
    const Expr& root = rootOf(expr);
    if (root.isConstant()) return refuse("a constant");
    if (!root.is(ExprKind::Variable) && !dereferences(root)) return refuse("not a variable");
    if (root.is(ExprKind::Variable)) {
        root.variable()->written = true;
        if (const std::string_view reason = whyReadOnly(checker, *root.variable()); !reason.empty())
            return refuse(reason);
        if (std::ranges::count(checker.body.loopIndices, root.variable()) != 0) {
            return refuse("a loop index, which GLSL ES 1.00 lets only the loop's header change");
        }
    }
    if (dereferences(root) && storageOf(root) == Storage::Uniform) return refuse("a uniform");
    if (checker.isSealed(*expr.type)) return refuse("opaque");
    if (!flagsAlong(expr).has(Flag::ReadOnly)) return true;
    // glslang minds `readonly` on a bound buffer only, and not on a reference or what that points to.
    const bool isBound = root.is(ExprKind::Variable) && storageOf(root) == Storage::Buffer;
    return refuse("read-only", lapseIf(!isBound));
}

void requireArithmeticOfParts(Checker& checker, const Type& type, SourceLoc loc, Breach breach) {
    std::optional<Feature> previous;
    for (const Scalar scalar : scalarsIn(type)) {
        for (const Feature feature : lang::infoOf(scalar).arithmetic) {
            // A signed type and its unsigned neighbour need the same.
            if (std::exchange(previous, feature) != feature) checker.require(feature, loc, {}, breach);
        }
    }
}

Expr* finishOperation(Checker& checker, Expr* expr) {
    bool anyIsNonUniform = false;
    bool anyIsSpecialized = false;
    bool allAreKnown = true;
    for (const Expr* operand : expr->operands) {
        anyIsNonUniform |= operand->isNonUniform;
        anyIsSpecialized |= operand->isSpecialized;
        allAreKnown &= operand->isConstantOrSpecialized();
    }
    expr->isNonUniform |= anyIsNonUniform && !expr->is(ExprKind::BuiltinCall);
    if (!allAreKnown) {
        expr->isSpecialized = false;
        return expr;
    }
    const bool hasSpecializedLength = expr->type->isLongVector() && !hasFixedPartCount(*expr->type);
    expr->isSpecialized = (hasSpecializedLength || anyIsSpecialized) && isSpecializable(*expr);
    if (!expr->isAccess()) {
        spendOnConstants(checker, *expr);
    }
    return folded(expr, checker.arena);
}

}  // namespace shaderkiln
