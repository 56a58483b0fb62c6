#include "compiler/preprocess/condition.hpp"
#include "compiler/preprocess/preprocessor.hpp"

namespace shaderkiln {

bool Preprocessor::evaluateCondition(SourceLoc loc, Tokens line) {
    const Tokens expanded = expandAll(std::move(line), true);
    ConditionEvaluator evaluator(expanded, loc, dialect_, diagnostics_);
    const int32_t value = evaluator.expression();
    expectLineEnd(evaluator.rest(), "if");
    return value != 0;
}

void Preprocessor::openConditional(const Token& name) {
    Tokens line = restOfLine();
    bool taken = false;
    if (name.isWord("if")) {
        taken = evaluateCondition(name.loc, std::move(line));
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
    Tokens line = restOfLine();
    if (conditionals_.size() == files_.back().conditionalsOutside) {
        diagnostics_.error(name.loc, Diag::Directive, "'#{}' without '#if'", name.name);
    } else if (!enterBranch(name, std::move(line))) {
        skipBranch();
    }
}

/// Handles `#elif`, `#else` or `#endif`, and returns whether the text after it is compiled.
bool Preprocessor::enterBranch(const Token& name, Tokens line) {
    if (!name.isWord("elif")) expectLineEnd(line, name.spelling());
    if (name.isWord("endif")) {
        conditionals_.pop_back();
        return true;
    }
    Conditional& open = conditionals_.back();
    if (open.seenElse) diagnostics_.error(name.loc, Diag::Directive, "'#{}' after '#else'", name.name);
    open.seenElse = open.seenElse || name.isWord("else");
    if (open.taken) return false;
    open.taken = name.isWord("else") || evaluateCondition(name.loc, std::move(line));
    return open.taken;
}

void Preprocessor::skipBranch() {
    files_.back().lexer.setSkipping(true);
    const size_t outermost = conditionals_.size();
    for (;;) {
        const bool atLineStart = files_.back().atLineStart;
        if (atLineStart) files_.back().lexer.skipToDirective();
        const Token token = lex();
        if (token.is(TokenKind::End)) break;
        if (!token.is(TokenKind::Hash) || !atLineStart) continue;

        const Token name = lex();
        if (name.isWord("if") || name.isWord("ifdef") || name.isWord("ifndef")) {
            conditionals_.push_back({.loc = name.loc, .taken = true});
        } else if (name.isWord("elif") || name.isWord("else") || name.isWord("endif")) {
            const bool isOutermost = conditionals_.size() == outermost;
            if (enterBranch(name, restOfLine()) && isOutermost) break;
        }
    }
    files_.back().lexer.setSkipping(false);
}

}  // namespace shaderkiln
