#include "compiler/preprocess/condition.hpp"
#include "compiler/preprocess/preprocessor.hpp"

namespace shaderkiln {

bool Preprocessor::evaluateCondition(SourceLoc loc, const Tokens& line) {
    const std::span<const Token> expanded = expandLine(line, Context::Condition);
    for (const Token& token : expanded) {
        if (token.is(TokenKind::Identifier)) workspace_.macroUses[token.name].isTakenForZero = true;
    }
    ConditionEvaluator evaluator(expanded, loc, dialect_, diagnostics_);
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

/// Goes to the `#elif`, `#else` or `#endif` that ends this group, or to the end of the file.
void Preprocessor::skipGroup() {
    Lexer& lexer = reader_->lexer();
    if (const CachedText::Group* known = reader_->knownGroup()) {
        spendTokens(known->tokensSpent, lexer.here());
        return lexer.moveTo(known->end);
    }
    const Lexer::Place start = lexer.place();
    const size_t tokensBefore = tokensSpent_;
    const size_t complaintsBefore = diagnostics_.complaintCount();
    const size_t outermost = conditionals_.size();
    Lexer::Place end;
    for (;;) {
        lexer.skipToDirective();
        end = lexer.place();
        const Token first = lexer.nextInLine();
        if (first.is(TokenKind::End)) return;
        if (!first.is(TokenKind::Hash)) continue;
        const Token name = lexer.nextInLine();
        spendTokens(1, name.loc);
        if (name.isWord("if") || name.isWord("ifdef") || name.isWord("ifndef")) {
            conditionals_.push_back({.loc = name.loc, .taken = true});
        } else if (name.isWord("elif") || name.isWord("else") || name.isWord("endif")) {
            if (conditionals_.size() == outermost) break;
            // The condition stays unread, so that its macros do not count as ones that the unit depends on.
            line_.clear();
            enterBranch(name, name.isWord("elif") ? line_ : restOfLine());
        }
    }
    lexer.moveTo(end);
    if (diagnostics_.complaintCount() == complaintsBefore)
        reader_->rememberGroup(start, {end, tokensSpent_ - tokensBefore});
}

void Preprocessor::skipBranch() {
    Lexer& lexer = reader_->lexer();
    lexer.setSkipping(true);
    TextSpan skipped{lexer.here()};
    for (bool isEntered = false; !isEntered;) {
        skipGroup();
        skipped.end = lexer.here();
        reader_->resume();
        if (reader_->nextInLine().is(TokenKind::End)) break;
        const Token name = reader_->nextInLine();
        isEntered = enterBranch(name, restOfLine());
    }
    if (workspace_.index) workspace_.index->skipped.push_back(skipped);
    lexer.setSkipping(false);
}

}  // namespace shaderkiln
