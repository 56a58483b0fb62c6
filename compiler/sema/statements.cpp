#include "compiler/sema/statements.hpp"

#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/core/precision.hpp"

namespace shaderkiln {
namespace {

void checkReturn(Checker& checker, JumpStmt& jump) {
    checker.body.hasReturned = true;
    const Function& function = *checker.body.function;
    const Type& type = *function.returnType;
    if (!jump.value) {
        if (!type.isVoid()) checker.error(jump.loc, Diag::TypeMismatch, "'{}' must return {}", function.name, type);
    } else if (type.isVoid()) {
        checker.error(jump.loc, Diag::TypeMismatch, "'{}' returns no value", function.name);
    } else {
        const Expr* written = useValue(checker, jump.value);
        const bool converts = !written->isError() && !sameType(*written->type, type);
        jump.value = convertOrReport(checker, written == jump.value ? jump.value : checker.errorExpr(jump.loc), type,
                                     jump.loc, "the returned value");
        if (converts && !jump.value->isError()) checker.require(Feature::ReturnConversion, jump.loc);
        propagatePrecision(*jump.value, function.returnQualifiers.precision);
    }
}

bool isSwitchable(const Type& type) {
    return type.isScalar(Scalar::Int) || type.isScalar(Scalar::Uint);
}

bool hasCode(const Stmt* stmt) {
    if (stmt->kind == StmtKind::Block) return std::ranges::any_of(stmt->as<BlockStmt>().statements, hasCode);
    return stmt->kind != StmtKind::Declaration ||
           std::ranges::any_of(stmt->as<DeclarationStmt>().declarators, &Declarator::initializer);
}

AttributeSubject subjectOf(Attribute attribute) {
    if (selectionAttributes.has(attribute)) return AttributeSubject::Selection;
    return functionAttributes.has(attribute) ? AttributeSubject::Function : AttributeSubject::Loop;
}

}  // namespace

Expr* checkDiscarded(Checker& checker, Expr* expr) {
    if (!expr->is(ExprKind::FunctionName)) return expr;
    checker.lapse(expr->loc, Diag::Undeclared, "'{}' is a function, and is not called here", expr->function()->name);
    return nullptr;
}

void checkJump(Checker& checker, JumpStmt& jump) {
    const FunctionContext& body = checker.body;
    if (jump.keyword == Keyword::Return) {
        checkReturn(checker, jump);
    } else if (jump.keyword == Keyword::Continue && body.loops == 0) {
        checker.error(jump.loc, Diag::ControlFlow, "'continue' must be within a loop");
    } else if (jump.keyword == Keyword::Break && body.loops + body.switches == 0) {
        checker.error(jump.loc, Diag::ControlFlow, "'break' must be within a loop or a switch");
    }
}

Expr* checkSelector(Checker& checker, Expr* selector) {
    selector = useValue(checker, selector);
    if (selector->isError() || isSwitchable(*selector->type)) return selector;
    return checker.invalid(selector->range.first, Diag::TypeMismatch, "a switch needs int or uint, not {}",
                           *selector->type);
}

void checkSwitch(Checker& checker, const SwitchStmt& statement) {
    const std::span<Stmt* const> statements = statement.statements;
    if (statements.empty()) return;
    if (const auto firstLabel = std::ranges::find(statements, StmtKind::Case, &Stmt::kind);
        firstLabel != statements.begin()) {
        checker.breach(lapseIf(std::none_of(statements.begin(), firstLabel, hasCode)), statements.front()->loc,
                       Diag::ControlFlow, "a statement cannot come before the first label");
    }
    // The versions disagree on whether this is an error.
    if (statements.back()->kind == StmtKind::Case) {
        constexpr std::string_view message = "the last label needs a statement after it";
        const int version = checker.dialect.version().number;
        if (!checker.target().isSpirv() && (checker.isEs() ? version != 310 : version <= 430 || version >= 460)) {
            checker.breach(Breach::Downgradable, statement.loc, Diag::ControlFlow, message);
        } else {
            checker.warning(statement.loc, Diag::ControlFlow, message);
        }
    }

    std::map<std::optional<uint32_t>, SourceLoc> seen;
    for (const Stmt* inner : statements) {
        if (inner->kind != StmtKind::Case) continue;
        const Expr* label = inner->as<CaseStmt>().label;
        const std::optional<int64_t> value = label ? constantInteger(checker, *label, "a label") : std::nullopt;
        if (label && !value) continue;
        const Type& selector = *statement.selector->type;
        if (label && !selector.isError() && !convertsImplicitly(checker, *label->type, selector) &&
            !(isSwitchable(*label->type) && convertsImplicitly(checker, selector, *label->type))) {
            checker.breach(lapseIf(isSwitchable(*label->type)), inner->loc, Diag::TypeMismatch,
                           "the label is {}, but the switch is on {}", *label->type, selector);
        }
        const auto key = value ? std::optional(static_cast<uint32_t>(*value)) : std::nullopt;
        if (const auto [first, isNew] = seen.try_emplace(key, inner->loc); !isNew) {
            checker.error(inner->loc, Diag::ControlFlow, "the switch already has this label")
                .note(first->second, "here");
        }
    }
}

std::optional<AttributeUse> checkAttribute(Checker& checker, Name name, std::span<Expr* const> arguments,
                                           SourceLoc loc) {
    const std::span<const lang::Word> words = wordsOf(name);
    const auto word = std::ranges::find(words, lang::WordKind::Attribute, &lang::Word::kind);
    if (word == words.end()) {
        checker.warning(loc, Diag::Attribute, "'{}' is not an attribute, and is ignored", name);
        return std::nullopt;
    }
    checker.require(*word->gate, loc, name);
    const auto attribute = word->as<Attribute>();
    const bool asksForAllQueues = attribute == Attribute::MultipleWaitQueues && arguments.empty();
    const bool takesValue = attributesWithValue.has(attribute) && !asksForAllQueues;
    if (arguments.size() != (takesValue ? 1 : 0)) {
        checker.warning(loc, Diag::Attribute, "'{}' takes {}, and is ignored", name,
                        takesValue ? "one argument" : "no arguments");
        return std::nullopt;
    }
    if (takesValue && arguments[0]->isSpecialized) {
        checker.lapse(loc, Diag::NotConstant, "the argument of '{}' cannot be specialized, so the attribute is ignored",
                      name);
        return std::nullopt;
    }
    const int64_t value = takesValue ? constantInteger(checker, *arguments[0], "the argument").value_or(1) : 0;
    const int64_t least = attribute == Attribute::DependencyLength || attribute == Attribute::IterationMultiple ? 1 : 0;
    if (value < least) checker.error(loc, Diag::Attribute, "the argument of '{}' must be at least {}", name, least);
    return AttributeUse{attribute, loc, static_cast<uint32_t>(value)};
}

Attributes attributesFor(Checker& checker, AttributeSubject subject, std::vector<AttributeUse> attributes) {
    std::erase_if(attributes, [&](const AttributeUse& use) {
        if (subjectOf(use.attribute) == subject) return false;
        checker.warning(use.loc, Diag::Attribute, "the attribute does not apply here, and is ignored");
        return true;
    });
    return attributes.empty() ? Attributes() : checker.arena.copy(attributes);
}

}  // namespace shaderkiln
