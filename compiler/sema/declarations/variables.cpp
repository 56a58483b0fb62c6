#include "compiler/sema/declarations/variables.hpp"

#include "compiler/sema/core/arrayed_interfaces.hpp"
#include "compiler/sema/core/builtin_variables.hpp"
#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/core/fold.hpp"
#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/core/precision.hpp"
#include "compiler/sema/declarations/initializers.hpp"
#include "compiler/sema/declarations/redeclarations.hpp"
#include "compiler/sema/declarations/subroutines.hpp"
#include "compiler/sema/declarations/symbols.hpp"
#include "compiler/sema/declarations/types.hpp"
#include "compiler/sema/expressions/primaries.hpp"
#include "compiler/sema/qualifiers/layout_rules.hpp"
#include "compiler/sema/qualifiers/placement.hpp"
#include "compiler/sema/qualifiers/qualifiers.hpp"
#include "compiler/sema/qualifiers/storage_rules.hpp"

namespace shaderkiln {
namespace {

Qualifiers localQualifiers(Checker& checker, WrittenQualifiers written, const Type& type, SourceLoc loc) {
    Qualifiers& qualifiers = written.qualifiers;
    const Placement placement{Site::Local, loc, "a local variable"};
    if (qualifiers.storage != Storage::None) {
        checker.error(written.loc, Diag::Qualifier, "a local variable cannot be '{}'",
                      lang::spell(lang::WordKind::Storage, qualifiers.storage));
    }
    qualifiers.storage = written.isConst ? Storage::Const : Storage::None;
    forbidLayout(checker, written, placement,
                 type.innermost().is(TypeKind::Image) ? EnumSet{LayoutWord::Format} : EnumSet<LayoutWord>());
    allowOnlyFlags(checker, qualifiers, flagsAllowedOn(Storage::None, type), placement);
    if (containsOpaque(type) && kindsIn(type).hasAny(checker.sealedKinds() - traversalKinds)) {
        checker.error(loc, Diag::InvalidType, "a variable of type {} must be a uniform or a parameter", type);
    }
    requireArithmetic(checker, type, loc);
    return qualifiers;
}

void initializeConstant(Checker& checker, Variable& variable, Expr* value) {
    if (variable.qualifiers.has(LayoutKey::ConstantId)) {
        if (value->is(ExprKind::Null) && value->type->isScalar())
            value = checker.constant(value->loc, value->type->scalar(), Value());
        if (!value->isConstant()) {
            checker.error(variable.loc, Diag::NotConstant, "the default of a specialization constant must be constant");
            return;
        }
        variable.isSpecialized = true;
        variable.defaultValue = value;
        return;
    }
    variable.value = value;
    variable.isSpecialized = value->isSpecialized;
    if (const auto values = value->isSpecialized ? defaultValueOf(*value, checker.arena) : std::nullopt) {
        variable.defaultValue = checker.constant(value->loc, value->type, *values);
    }
}

/// Such as `table[SPECIALIZED]`: SPIR-V cannot make it a specialization constant, so it is computed when the shader
/// runs.
bool selectsAmongConstants(const Expr& value) {
    const auto isInteger = [](const Expr* part) {
        return part->type->isScalarOrVector() && !isFloating(part->type->scalar());
    };
    bool selects = true;
    forEachExpr(value, [&](const Expr& part) {
        const bool isConstant =
            part.isConstantOrSpecialized() || (part.is(ExprKind::Variable) && storageOf(part) == Storage::Const);
        const bool isOperator = part.is(ExprKind::Unary) || part.is(ExprKind::Binary) || part.is(ExprKind::Convert);
        selects = selects && (isConstant || part.isAccess() || part.is(ExprKind::Conditional) ||
                              (isOperator && isInteger(&part) && std::ranges::all_of(part.operands, isInteger)));
    });
    return selects;
}

/// Returns the initializer if code has to run for it.
Expr* initialize(Checker& checker, Variable& variable, const WrittenInitializer& initializer, SourceLoc loc) {
    const Storage storage = variable.qualifiers.storage;
    const bool isGlobal = variable.scope == VariableScope::Global;
    if (variable.type->isArray()) checker.require(Feature::ArrayObjects, loc, "initializing an array");
    Expr* value = checkInitializer(checker, *variable.type, initializer);
    if (value->isError()) {
        // Its value is unknown, so whatever depends on it would be reported too.
        if (storage == Storage::Const || containsUnsizedArray(*variable.type)) variable.type = errorType();
        return nullptr;
    }
    propagatePrecision(*value, variable.qualifiers.precision);

    if (storage == Storage::Shared && value->is(ExprKind::Null)) {
        variable.zeroInitialized = true;
    } else if (checker.isSealed(*variable.type) || (containsOpaque(*variable.type) && storage == Storage::Uniform) ||
               (storage != Storage::None && storage != Storage::Const && storage != Storage::Uniform)) {
        checker.error(loc, Diag::Initializer, "'{}' cannot have an initializer", variable.name);
    } else if (storage == Storage::Uniform) {
        checker.require(Feature::UniformInitializers, loc);
        if (!value->isConstant())
            checker.error(loc, Diag::NotConstant, "the initializer of a uniform must be constant");
        if (value->isConstant()) variable.defaultValue = value;
        if (checker.dialect.hasRelaxedRules())
            checker.warning(loc, Diag::Initializer, "'{}' becomes a member of a block, so its initializer is ignored",
                            variable.name);
    } else if (storage == Storage::Const &&
               (value->isConstantOrSpecialized() || variable.qualifiers.has(LayoutKey::ConstantId))) {
        initializeConstant(checker, variable, value);
    } else if (storage == Storage::Const && isGlobal && !value->is(ExprKind::Null)) {
        checker.breach(lapseIf(selectsAmongConstants(*value)), loc, Diag::NotConstant,
                       "the initializer of the global constant '{}' must be constant", variable.name);
        return value;
    } else {
        if (storage == Storage::Const && !value->is(ExprKind::Null)) checker.require(Feature::RunTimeConst, loc);
        if (isGlobal && !value->isConstantOrSpecialized()) checker.require(Feature::GlobalExpressions, loc);
        return value;
    }
    return nullptr;
}

void checkSizes(Checker& checker, const Variable& variable) {
    const Type& type = *variable.type;
    if (!containsUnsizedArray(type)) return;
    const bool isDescriptors =
        variable.qualifiers.has(Flag::DescriptorHeap) ||
        (variable.qualifiers.storage == Storage::Uniform && checker.has(Feature::EXT_nonuniform_qualifier));
    const bool sizedLater =
        !checker.isEs() || isDescriptors || isArrayedInterface(variable.qualifiers, checker.stage());
    if (containsUnsizedArray(*type.element) || !sizedLater) {
        checker.error(variable.loc, Diag::ArraySize, "'{}' needs a size", variable.name);
    }
}

bool redeclaresBuiltin(const Checker& checker, const Variable& variable) {
    if (!variable.name.text().starts_with("gl_") || wordsOf(variable.name).empty()) return false;
    // GL_EXT_spirv_intrinsics: a header may supply an extension that is built in here too.
    const bool isSupplied =
        variable.qualifiers.intrinsics != nullptr ||
        (variable.qualifiers.storage == Storage::Const && checker.has(Feature::EXT_spirv_intrinsics));
    return !isSupplied;
}

void setMicromapSwitch(Checker& checker, const Variable& declared) {
    const Symbol* symbol = findBuiltinVariable(checker, declared.name, declared.loc);
    if (!symbol || declared.type->isError()) return;
    if (!declared.type->isScalar(Scalar::Bool) || !declared.value || !declared.value->isConstant()) {
        checker.error(declared.loc, Diag::Redeclaration,
                      "write 'const bool {0} = true;' or 'layout(constant_id = ...) {0};'", declared.name);
    } else if (symbol->variable->redeclared) {
        checker.error(declared.loc, Diag::Redeclaration, "'{}' has already been redeclared", declared.name);
    } else {
        // Not the initializer itself, which may name this very constant.
        symbol->variable->value = checker.constant(declared.loc, declared.type, declared.value->values());
        symbol->variable->redeclared = true;
    }
}

// GL_ARB_bindless_texture §4.4.6: `bindless_sampler` and its like may also stand on one uniform of their kind.
void forbidModesOn(Checker& checker, const WrittenQualifiers& written, const Variable& variable) {
    const Type& inner = variable.type->innermost();
    const bool takesHandle = variable.qualifiers.storage == Storage::Uniform && handleKinds.has(inner.shape.kind);
    const ModeGroup own = inner.is(TypeKind::Image) ? ModeGroup::ImageHandles : ModeGroup::SamplerHandles;
    for (const WrittenMode& mode : written.modes) {
        if (!takesHandle || meaningOf(checker, mode).group != own) reportMisplaced(checker, mode);
    }
}

/// Desktop GLSL lets an unsized array be declared again with a size. Returns that array, if this does so.
Variable* redeclareArray(Checker& checker, const Variable& declared) {
    const Symbol* existing = checker.scopes.findInThisScope(declared.name);
    if (!existing || existing->kind != Symbol::Kind::Variable || checker.isEs()) return nullptr;
    Variable& variable = *existing->variable;
    const bool sizedByStage = isArrayedInterface(variable.qualifiers, checker.stage()) && variable.type->isArray();
    if (!declared.type->isArray() || (!variable.type->isUnsizedArray() && !sizedByStage)) return nullptr;
    if (variable.qualifiers.storage != declared.qualifiers.storage) return nullptr;
    if (checker.index) noteOccurrence(checker, declared.name, declared.loc, &variable, Mention::Declaration);
    resizeArray(checker, *variable.type, *declared.type, declared.name, declared.loc);
    sizeArrayedInterface(checker, variable, declared.loc);
    return &variable;
}

}  // namespace

Declarator declareVariable(Checker& checker, const WrittenQualifiers& written, const Type* type,
                           const WrittenName& name, const WrittenInitializer* initializer, SourceLoc equals) {
    const bool isGlobal = checker.scopes.atGlobalScope();
    type = withDimensions(checker, type, name.dimensions, name.loc);
    if (type->isVoid()) {
        checker.error(name.loc, Diag::InvalidType, "a variable cannot be void");
        type = errorType();
    }
    Variable& variable =
        *checker.arena.make(Variable{.name = name.name,
                                     .loc = name.loc,
                                     .type = type,
                                     .qualifiers = isGlobal ? globalQualifiers(checker, written)
                                                            : localQualifiers(checker, written, *type, name.loc),
                                     .scope = isGlobal ? VariableScope::Global : VariableScope::Local});
    Qualifiers& qualifiers = variable.qualifiers;
    qualifiers.precision = resolvePrecision(checker, *type, qualifiers.precision, name.loc);

    if (isGlobal && redeclaresBuiltin(checker, variable)) {
        if (variable.name.text() == micromapSwitch) {
            if (initializer) initialize(checker, variable, *initializer, equals);
            setMicromapSwitch(checker, variable);
            return {};
        }
        if (initializer) checker.error(equals, Diag::Initializer, "a built-in variable cannot have an initializer");
        redeclareBuiltin(checker, written, variable);
        return {};
    }

    Expr* code = initializer ? initialize(checker, variable, *initializer, equals) : nullptr;
    if (Variable* earlier = redeclareArray(checker, variable)) {
        if (initializer) earlier->defaultValue = variable.defaultValue;
        return code ? Declarator{earlier, code, equals} : Declarator();
    }
    if (!initializer && qualifiers.storage == Storage::Const) {
        checker.error(name.loc, Diag::Initializer, "the constant '{}' needs an initializer", name.name);
        variable.type = errorType();
    }
    if (qualifiers.has(Flag::PerView))
        sizeViewDimension(checker, perVertexType(variable, checker.stage()), name.name, name.loc);
    checkSizes(checker, variable);
    if (!isGlobal && variable.type->isUnsizedArray()) checker.shader.unsizedArrays.push_back(variable.type);
    if (isGlobal && (qualifiers.has(Flag::Subroutine) || kindsIn(*variable.type).has(TypeKind::Subroutine))) {
        checkSubroutineUniform(checker, written, variable);
    } else if (isGlobal) {
        forbidModesOn(checker, written, variable);
        checkStorage(checker, variable);
        sizeArrayedInterface(checker, variable, name.loc);
        checkLayout(checker, variable);
        if (qualifiers.has(LayoutKey::ConstantId) && !variable.type->innermost().isError())
            claimConstantId(checker, variable, written.loc);
    }
    if (declareSymbol(checker, {.name = name.name, .loc = name.loc, .variable = &variable}) && isGlobal) {
        checker.shader.globals.push_back(&variable);
    }
    return {&variable, code, equals};
}

Expr* initializationOf(Checker& checker, const Declarator& declarator) {
    Expr* variable = referTo(checker, *declarator.variable, declarator.variable->loc);
    if (!declarator.initializer) return variable;
    return checker.make(ExprKind::Assign, declarator.equals, variable->type, {variable, declarator.initializer});
}

void declareNothing(Checker& checker, const WrittenQualifiers& written, const Type& type, SourceLoc loc) {
    const Qualifiers& qualifiers = written.qualifiers;
    forbidModes(checker, written);
    if (type.is(TypeKind::AtomicCounter) && qualifiers.has(LayoutKey::Binding)) {
        if (static_cast<int64_t>(qualifiers.layout[LayoutKey::Binding]) >=
            checker.limit(Limit::MaxAtomicCounterBindings)) {
            checker.error(loc, Diag::ResourceLimit, "the binding is beyond gl_MaxAtomicCounterBindings");
        }
        if (qualifiers.has(LayoutKey::Offset)) setNextCounterOffset(checker, qualifiers);
    } else if (qualifiers.hasLayout()) {
        checker.warning(loc, Diag::Layout, "the layout has no effect, since nothing is declared");
    }
    if (qualifiers.precision != Precision::None) resolvePrecision(checker, type, qualifiers.precision, loc);
    if (containsUnsizedArray(type) && checker.isEs()) checker.error(loc, Diag::ArraySize, "the array needs a size");
}

}  // namespace shaderkiln
