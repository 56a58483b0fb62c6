#include "compiler/sema/expressions/primaries.hpp"

#include <charconv>
#include <cmath>

#include "compiler/base/text.hpp"
#include "compiler/preprocess/number.hpp"
#include "compiler/sema/core/builtin_variables.hpp"
#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/core/spelling.hpp"
#include "compiler/sema/expressions/access.hpp"

namespace shaderkiln {
namespace {

std::optional<Feature> featureFor(const NumberLiteral& literal) {
    if (const lang::Run<Feature> arithmetic = lang::infoOf(literal.scalar).arithmetic; !arithmetic.empty())
        return arithmetic[0];
    if (bitWidth(literal.scalar) == 64) return isInteger(literal.scalar) ? Feature::Int64 : Feature::Doubles;
    if (literal.scalar == Scalar::Uint) return Feature::Integers;
    return literal.scalar == Scalar::Float && literal.hasSuffix ? std::optional(Feature::FloatSuffix) : std::nullopt;
}

/// Reads what follows a backslash, by the rules of C.
std::optional<char> takeEscape(std::string_view& rest) {
    const bool hexadecimal = rest.starts_with('x');
    const std::string_view digits = hexadecimal ? rest.substr(1, 2) : rest.substr(0, 3);
    unsigned code = 0;
    const std::from_chars_result parsed =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, hexadecimal ? 16 : 8);
    if (parsed.ec == std::errc()) {
        rest.remove_prefix(static_cast<size_t>(parsed.ptr - rest.data()));
        return static_cast<char>(code);
    }
    const char letter = rest.front();
    rest.remove_prefix(1);
    const size_t known = std::string_view(R"(abfnrtv\'"?)").find(letter);
    if (known == std::string_view::npos) return std::nullopt;
    return std::string_view("\a\b\f\n\r\t\v\\'\"?")[known];
}

bool isColorOutput(const Variable& variable) {
    return variable.qualifiers.storage == Storage::Out && !variable.isBlock() &&
           !(variable.isBuiltin() && variable.builtin->hasBuiltIn);
}

// Vulkan, VUID-Layer-Layer-04272 and VUID-ViewportIndex-ViewportIndex-04404. Redeclaring them does no harm.
void noteUseInControlStage(Checker& checker, const Variable& variable, SourceLoc loc) {
    const bool choosesTarget =
        isBuiltin(variable.builtin, spv::BuiltIn::Layer) || isBuiltin(variable.builtin, spv::BuiltIn::ViewportIndex);
    if (choosesTarget && checker.target().isVulkan())
        checker.deferError(loc, formatText("Vulkan has no '{}' in a tessellation control shader", variable.name));
}

/// SPIR-V has no gl_FragColor or gl_FragData, so each stands for location 0.
void noteSoleColorOutput(Checker& checker, const Variable& color, SourceLoc loc) {
    const auto hasOther = [&color](const Shader& linked) {
        const auto isOther = [&](const Variable* other) {
            const bool liesBeyond = !color.type->isArray() && other->qualifiers.layout[LayoutKey::Location] > 0;
            return other != &color.canonical() && isColorOutput(*other) && !liesBeyond;
        };
        return std::ranges::any_of(linked.globals, isOther) || std::ranges::any_of(linked.builtins, isOther);
    };
    checker.deferError(loc, formatText("in SPIR-V, '{}' must be the only colour output", color.name), hasOther);
}

/// A function that is named but not called.
Expr* checkFunctionName(Checker& checker, Name name, SourceLoc loc) {
    Function* function = checker.functions.get(name);
    // Otherwise nothing takes a function, and whatever is given this one refuses it.
    if (checker.has(Feature::MatrixTransforms)) {
        if (function->nextOverload || function->instruction()) {
            return checker.invalid(loc, Diag::Overload,
                                   "only a function with a body and no overloads can be passed by name");
        }
        checker.noteCall(*function, loc);
    }
    Expr* expr = checker.make(ExprKind::FunctionName, loc, typeWithShape(checker.arena, {TypeKind::Function}));
    expr->payload = function;
    return expr;
}

Expr* undeclared(Checker& checker, Name name, SourceLoc loc) {
    if (!explainMissingBuiltin(checker, name, loc)) {
        MistypedName nearMiss(name);
        nearMiss.considerSymbols(checker);
        nearMiss.considerWords(checker, {lang::WordKind::Variable, lang::WordKind::BlockMember, lang::WordKind::Type});
        nearMiss.suggest(checker.error(loc, Diag::Undeclared, "'{}' is not declared", name));
    }
    // Once is enough.
    if (!name.text().starts_with("gl_")) {
        checker.scopes.add(
            {.name = name, .loc = loc, .variable = checker.arena.make(Variable{name, loc, errorType()})});
    }
    return checker.errorExpr(loc);
}

}  // namespace

Expr* checkNumber(Checker& checker, Name spelling, SourceLoc loc) {
    KnownLiteral& known = checker.literals[spelling.hash() % checker.literals.size()];
    if (known.spelling == spelling) return checker.constant(loc, known.type, {known.value, 1});

    NumberLiteral literal = parseNumber(spelling.text());
    if (checker.isEs() && literal.scalar == Scalar::Float) {
        const double stored = roundTo(literal.real, Scalar::Float);
        if (stored == 0 || std::isinf(stored)) literal.real = stored;
    }
    if (!literal.problem.empty()) checker.error(loc, Diag::Literal, "'{}': {}", spelling, literal.problem);
    if (literal.mixesCase) checker.lapse(loc, Diag::Literal, "'{}': the suffix is 'lf' or 'LF'", spelling);
    const std::optional<Feature> feature = featureFor(literal);
    if (feature && !checker.has(*feature)) checker.require(*feature, loc, formatText("the literal '{}'", spelling));
    Expr* constant = checker.constant(
        loc, literal.scalar,
        isFloating(literal.scalar) ? Value::ofReal(literal.real) : Value::ofInteger(literal.integer, literal.scalar));
    // What an extension has brought, a directive may take away again.
    const bool isAlwaysValid = literal.problem.empty() && !literal.mixesCase &&
                               (!feature || checker.dialect.includes(lang::infoOf(*feature).core));
    if (isAlwaysValid) known = {spelling, constant->type, constant->values().data()};
    return constant;
}

Expr* checkString(Checker& checker, std::string_view spelling, SourceLoc loc) {
    checker.require(Feature::Strings, loc);
    std::string text;
    for (std::string_view rest = spelling.substr(1, spelling.size() - 2); !rest.empty();) {
        const char character = rest.front();
        rest.remove_prefix(1);
        const std::optional<char> meant = character == '\\' && !rest.empty() ? takeEscape(rest) : character;
        if (!meant) checker.error(loc, Diag::Literal, "the string has a backslash that starts no escape sequence");
        text += meant.value_or('?');
    }
    Expr* expr = checker.make(ExprKind::String, loc, typeWithShape(checker.arena, {TypeKind::String}));
    expr->payload = checker.arena.copyText(text.substr(0, text.find('\0')));
    return expr;
}

Expr* referTo(Checker& checker, Variable& variable, SourceLoc loc) {
    if (variable.type->isError()) return checker.errorExpr(loc);
    variable.used = true;
    if (isBuiltin(variable.builtin, spv::BuiltIn::WorkgroupSize)) return workgroupSize(checker, variable, loc);
    if (variable.isBuiltin() && isColorOutput(variable)) noteSoleColorOutput(checker, variable, loc);
    if (variable.isBuiltin() && checker.stage() == Stage::TessControl) noteUseInControlStage(checker, variable, loc);
    const bool isKnown = variable.value != nullptr && variable.value->isConstant();
    Expr* expr = checker.make(isKnown ? ExprKind::Constant : ExprKind::Variable, loc, variable.type);
    expr->payload = &variable;
    expr->precision = variable.qualifiers.precision;
    expr->isSpecialized = variable.isSpecialized;
    expr->isNonUniform = variable.qualifiers.has(Flag::NonUniform);
    return expr;
}

Expr* checkIdentifier(Checker& checker, Name name, SourceLoc loc) {
    const Symbol* symbol = checker.scopes.find(name);
    // In GLSL 1.10 a function and a variable may share a name.
    if (symbol && symbol->kind == Symbol::Kind::Function && symbol->hidden) symbol = symbol->hidden;
    if (!symbol) symbol = findBuiltinVariable(checker, name, loc);
    if (!symbol) return undeclared(checker, name, loc);
    if (checker.index && symbol->kind != Symbol::Kind::BlockMember) noteSymbol(checker, *symbol, loc, Mention::Use);

    switch (symbol->kind) {
        case Symbol::Kind::Variable: return referTo(checker, *symbol->variable, loc);
        case Symbol::Kind::BlockMember: return checkField(checker, referTo(checker, *symbol->variable, loc), name, loc);
        case Symbol::Kind::Function: return checkFunctionName(checker, name, loc);
        case Symbol::Kind::Type: return checker.invalid(loc, Diag::Undeclared, "'{}' is a type, not a variable", name);
        case Symbol::Kind::BlockName: break;
    }
    return checker.invalid(loc, Diag::Undeclared, "'{}' names a block, not a variable; use its instance or members",
                           name);
}

}  // namespace shaderkiln
