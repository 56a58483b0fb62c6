#include <charconv>

#include <cmath>
#include "compiler/base/text.hpp"
#include "compiler/preprocess/number.hpp"
#include "compiler/sema/builtin_variables.hpp"
#include "compiler/sema/cooperative.hpp"
#include "compiler/sema/expressions.hpp"
#include "compiler/sema/fold.hpp"
#include "compiler/sema/spelling.hpp"

namespace shaderkiln {
namespace {

std::optional<Feature> featureFor(const NumberLiteral& literal) {
    switch (literal.scalar) {
        case Scalar::Uint: return Feature::Integers;
        case Scalar::Int16:
        case Scalar::Uint16: return Feature::Int16Arithmetic;
        case Scalar::Int64:
        case Scalar::Uint64: return Feature::Int64;
        case Scalar::Float16: return Feature::Float16Arithmetic;
        case Scalar::Float: return literal.hasSuffix ? std::optional(Feature::FloatSuffix) : std::nullopt;
        case Scalar::Double: return Feature::Doubles;
        default: return std::nullopt;
    }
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

Expr* undeclared(Checker& checker, Name name, SourceLoc loc) {
    if (!explainMissingBuiltin(checker, name, loc)) {
        NearMiss nearMiss(name);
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

Expr* checkNumber(Checker& checker, std::string_view spelling, SourceLoc loc) {
    NumberLiteral literal = parseNumber(spelling);
    if (checker.isEs() && literal.scalar == Scalar::Float) {
        const double stored = roundTo(literal.real, Scalar::Float);
        if (stored == 0 || std::isinf(stored)) literal.real = stored;
    }
    if (!literal.problem.empty()) checker.error(loc, Diag::Literal, "'{}': {}", spelling, literal.problem);
    if (literal.mixesCase) checker.lapse(loc, Diag::Literal, "'{}': the suffix is 'lf' or 'LF'", spelling);
    if (const std::optional<Feature> feature = featureFor(literal); feature && !checker.has(*feature)) {
        checker.require(*feature, loc, formatText("the literal '{}'", spelling));
    }
    return checker.constant(
        loc, literal.scalar,
        isFloating(literal.scalar) ? Value::ofReal(literal.real) : Value::ofInteger(literal.integer, literal.scalar));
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
    const bool isKnown = variable.value != nullptr && variable.value->isConstant();
    Expr* expr = isKnown ? checker.constant(loc, variable.type, variable.value->values())
                         : checker.make(ExprKind::Variable, loc, variable.type);
    if (!isKnown) expr->payload = &variable;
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

    switch (symbol->kind) {
        case Symbol::Kind::Variable: return referTo(checker, *symbol->variable, loc);
        case Symbol::Kind::BlockMember: return checkField(checker, referTo(checker, *symbol->variable, loc), name, loc);
        case Symbol::Kind::Function: return checkFunctionName(checker, name, loc);
        case Symbol::Kind::Type: return checker.invalid(loc, Diag::Undeclared, "'{}' is a type, not a variable", name);
        default:
            return checker.invalid(loc, Diag::Undeclared,
                                   "'{}' names a block, not a variable; use its instance or members", name);
    }
}

std::optional<int64_t> constantInteger(Checker& checker, const Expr& expr, std::string_view what) {
    if (expr.isConstant() && expr.type->isIntegerScalar()) return expr.values()[0].integer();
    if (!expr.isError()) checker.error(expr.loc, Diag::NotConstant, "{} must be a constant integer", what);
    return std::nullopt;
}

}  // namespace shaderkiln
