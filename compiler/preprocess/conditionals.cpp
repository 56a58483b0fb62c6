#include "compiler/preprocess/condition.hpp"
#include "compiler/preprocess/preprocessor.hpp"

namespace shaderkiln {

bool Preprocessor::evaluateCondition(SourceLoc loc, const Tokens& line) {
    ConditionEvaluator evaluator(expandLine(line, Context::Condition), loc, dialect_, diagnostics_);
    const int32_t value = evaluator.expression();
    expectLineEnd(evaluator.rest(), "if");
    return value != 0;
}

void Preprocessor::openConditional(const Token& name) {
    const Tokens& line = restOfLine();
    bool taken = false;
    if (name.isWord("if")) {
        taken = evaluateCondition(name.loc, line);
    } else if (line.empty() || !line[0].is(TokenKind::Identifier)) {
        diagnostics_.error(name.loc, Diag::Directive, "'#{}' needs a macro name", name.name);
    } else {
        expectLineEnd(std::span(line).subspan(1), name.spelling());
        taken = isDefined(line[0]) == name.isWord("ifdef");
    }
    conditionals_.push_back({.loc = name.loc, .taken = taken});
    if (!taken) skipBranch();
}

void Preprocessor::continueConditional(const Token& name) {
    const Tokens& line = restOfLine();
    if (conditionals_.size() == files_.back().conditionalsOutside) {
        diagnostics_.error(name.loc, Diag::Directive, "'#{}' without '#if'", name.name);
    } else if (!enterBranch(name, line)) {
        skipBranch();
    }
}

/// Handles `#elif`, `#else` or `#endif`, and returns whether the text after it is compiled.
bool Preprocessor::enterBranch(const Token& name, const Tokens& line) {
    if (!name.isWord("elif")) expectLineEnd(line, name.spelling());
    if (name.isWord("endif")) {
        conditionals_.pop_back();
        return true;
    }
    Conditional& open = conditionals_.back();
    if (open.seenElse) diagnostics_.error(name.loc, Diag::Directive, "'#{}' after '#else'", name.name);
    open.seenElse = open.seenElse || name.isWord("else");
    if (open.taken) return false;
    open.taken = name.isWord("else") || evaluateCondition(name.loc, line);
    return open.taken;
}

void Preprocessor::skipBranch() {
    lexer_->setSkipping(true);
    const size_t outermost = conditionals_.size();
    TextSpan skipped{lexer_->here()};
    for (;;) {
        lexer_->skipToDirective();
        skipped.end = lexer_->here();
        const Token first = lexer_->nextInLine();
        if (first.is(TokenKind::End)) break;
        if (!first.is(TokenKind::Hash)) continue;
        const Token name = lexer_->nextInLine();
        spendTokens(1, name.loc);
        if (name.isWord("if") || name.isWord("ifdef") || name.isWord("ifndef")) {
            conditionals_.push_back({.loc = name.loc, .taken = true});
        } else if (name.isWord("elif") || name.isWord("else") || name.isWord("endif")) {
            const bool isOutermost = conditionals_.size() == outermost;
            if (enterBranch(name, restOfLine()) && isOutermost) break;
        }
    }
    if (workspace_.index) workspace_.index->skipped.push_back(skipped);
    lexer_->setSkipping(false);
}

}  // namespace shaderkiln
