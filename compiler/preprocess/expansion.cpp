#include <algorithm>

#include "compiler/base/input_limits.hpp"
#include "compiler/preprocess/preprocessor.hpp"

namespace shaderkiln {

Token Preprocessor::numberToken(int value, const Token& at) {
    return {.kind = TokenKind::Number,
            .spaceBefore = at.spaceBefore,
            .loc = at.loc,
            .name = workspace_.names.intern(std::to_string(value))};
}

Token Preprocessor::nextUnexpanded() {
    while (!expansions_.empty()) {
        Expansion& top = expansions_.back();
        if (top.next < top.tokens.size()) {
            Token token = top.tokens[top.next];
            // An end marker stays, so that nothing within `expandAll` reads past it.
            if (!token.is(TokenKind::End)) ++top.next;
            const Macro* macro = token.is(TokenKind::Identifier) ? macros_.get(token.name) : nullptr;
            token.inert = token.inert || (macro && macro->expanding);
            return token;
        }
        if (top.macro) top.macro->expanding = false;
        expansions_.pop_back();
    }
    return nextFromFiles();
}

/// Whether `__FILE__` is a name here, and not the number of a source string.
bool Preprocessor::namesFile(const Token& token) const {
    return dialect_.has(Feature::FileNamesInLine) && workspace_.sources.position(token.loc).isNamed;
}

Token Preprocessor::nextExpanded() {
    for (;;) {
        const Token token = nextUnexpanded();
        if (!token.is(TokenKind::Identifier) || token.inert) return token;
        if (Macro* macro = macros_.get(token.name)) {
            if (!expand(token, *macro)) return token;
        } else {
            // Every predefined macro starts with one of these.
            if (const char initial = token.name.text()[0]; initial != '_' && initial != 'G' && initial != 'V')
                return token;
            if (token.isWord("__FILE__") && namesFile(token))
                return quoted(workspace_.sources.position(token.loc).file, token.loc);
            const std::optional<int> value = predefinedValue(token);
            return value ? numberToken(*value, token) : token;
        }
    }
}

Token Preprocessor::resolveDefined(const Token& keyword) {
    if (dialect_.isEs() && expansions_.back().macro) {
        diagnostics_.breach(Breach::Relaxable, keyword.loc, Diag::Directive,
                            "in GLSL ES, 'defined' may not come from a macro");
    }
    Token operand = nextUnexpanded();
    const bool parenthesized = operand.is(TokenKind::LeftParen);
    if (parenthesized) operand = nextUnexpanded();
    if (!operand.is(TokenKind::Identifier) || (parenthesized && !nextUnexpanded().is(TokenKind::RightParen))) {
        diagnostics_.error(keyword.loc, Diag::Directive, "expected 'defined NAME' or 'defined(NAME)'");
        return numberToken(0, keyword);
    }
    return numberToken(isDefined(operand) ? 1 : 0, keyword);
}

Preprocessor::Tokens Preprocessor::expandAll(Tokens tokens, bool isCondition) {
    if (tokens.empty()) return tokens;
    const NestingGuard guard(nesting_, diagnostics_, tokens[0].loc);
    tokens.push_back({.kind = TokenKind::End, .loc = tokens.back().loc});
    expansions_.push_back({std::move(tokens)});
    Tokens expanded;
    for (Token token = nextExpanded(); !token.is(TokenKind::End); token = nextExpanded()) {
        expanded.push_back(isCondition && token.isWord("defined") ? resolveDefined(token) : token);
    }
    expansions_.pop_back();
    return expanded;
}

/// Returns false where a function-like macro is named but not called.
bool Preprocessor::expand(const Token& name, Macro& macro) {
    Arguments arguments;
    if (macro.isFunction) {
        const Token following = nextUnexpanded();
        if (!following.is(TokenKind::LeftParen)) {
            if (!following.is(TokenKind::End)) expansions_.push_back({{following}});
            return false;
        }
        std::optional<Arguments> collected = collectArguments(name, macro);
        if (!collected) return true;
        arguments = std::move(*collected);
    }

    Tokens replacement = substitute(macro, name.loc, arguments.lists);
    if (arguments.end) {
        for (Token& token : replacement) token.loc = arguments.end;
    }
    if (!replacement.empty()) replacement[0].spaceBefore = name.spaceBefore;
    macro.expanding = true;
    workspace_.macroUses[name.name].expanded = true;
    expansions_.push_back({std::move(replacement), &macro});
    return true;
}

std::optional<Preprocessor::Arguments> Preprocessor::collectArguments(const Token& name, const Macro& macro) {
    const size_t linesBefore = linesRead_;
    Arguments arguments{.lists = {{}}};
    Token token = nextUnexpanded();
    for (int depth = 0; depth > 0 || !token.is(TokenKind::RightParen); token = nextUnexpanded()) {
        if (token.is(TokenKind::End)) {
            diagnostics_.error(name.loc, Diag::Macro, "the arguments of '{}' never end", name.name);
            return std::nullopt;
        }
        depth += token.is(TokenKind::LeftParen) ? 1 : token.is(TokenKind::RightParen) ? -1 : 0;
        if (depth == 0 && token.is(TokenKind::Comma)) {
            arguments.lists.emplace_back();
        } else {
            arguments.lists.back().push_back(token);
        }
        spendTokens(1, name.loc);
    }
    if (linesRead_ != linesBefore) arguments.end = token.loc;

    if (macro.parameters.empty() && arguments.lists.size() == 1 && arguments.lists[0].empty()) arguments.lists.clear();
    if (arguments.lists.size() != macro.parameters.size()) {
        diagnostics_.error(name.loc, Diag::Macro, "'{}' takes {} arguments, not {}", name.name, macro.parameters.size(),
                           arguments.lists.size());
        arguments.lists.resize(macro.parameters.size());
    }
    return arguments;
}

Preprocessor::Tokens Preprocessor::substitute(const Macro& macro, SourceLoc loc, const std::vector<Tokens>& arguments) {
    const std::span<const Token> body = macro.body;
    const auto parameterAt = [&](size_t at) -> std::optional<size_t> {
        if (at >= body.size() || !body[at].is(TokenKind::Identifier)) return std::nullopt;
        const auto found = std::ranges::find(macro.parameters, body[at].name);
        return found == macro.parameters.end() ? std::nullopt : std::optional<size_t>(found - macro.parameters.begin());
    };

    std::vector<std::optional<Tokens>> expanded(arguments.size());
    Tokens result;
    result.reserve(body.size());
    bool leftIsEmpty = true;  // An empty argument gives `##` nothing to paste onto.
    for (size_t at = 0; at < body.size(); ++at) {
        const bool pasted = body[at].is(TokenKind::HashHash);
        if (pasted && (at == 0 || ++at == body.size())) {
            diagnostics_.error(loc, Diag::Macro, "'##' needs a token on either side");
            continue;
        }
        Token single = body[at];
        single.loc = loc;
        const bool spaceBefore = single.spaceBefore;
        std::span<const Token> piece(&single, 1);
        if (const auto named = single.is(TokenKind::Hash) ? parameterAt(at + 1) : std::nullopt) {
            single = stringize(arguments[*named], loc);
            ++at;
        } else if (const std::optional<size_t> parameter = parameterAt(at)) {
            const bool verbatim = pasted || (at + 1 < body.size() && body[at + 1].is(TokenKind::HashHash));
            std::optional<Tokens>& full = expanded[*parameter];
            if (!verbatim && !full) full = expandAll(arguments[*parameter], false);
            piece = verbatim ? arguments[*parameter] : *full;
        }

        spendTokens(1 + piece.size(), loc);
        const bool joins = pasted && !leftIsEmpty && !piece.empty();
        leftIsEmpty = piece.empty() && (!pasted || leftIsEmpty);
        if (joins) paste(result, piece[0]);
        const size_t first = result.size();
        result.insert(result.end(), piece.begin() + (joins ? 1 : 0), piece.end());
        if (!joins && !piece.empty()) result[first].spaceBefore = spaceBefore;
    }
    return result;
}

void Preprocessor::paste(Tokens& result, const Token& right) {
    Token& left = result.back();
    // GLSL ES 1.00 §3.4
    if (!dialect_.has(Feature::TokenPasting)) {
        diagnostics_.error(left.loc, Diag::Unavailable, "'##' is not available in {}", dialect_.describe());
    }
    const std::string text = formatText("{}{}", left.spelling(), right.spelling());
    if (!text.starts_with("/*") && text.size() <= input_limits::tokenLength) {
        Lexer lexer(text, left.loc, workspace_, dialect_);
        const Token joined = lexer.next();
        if (!joined.is(TokenKind::End) && lexer.next().is(TokenKind::End)) {
            left = {.kind = joined.kind, .spaceBefore = left.spaceBefore, .loc = left.loc, .name = joined.name};
            return;
        }
    }
    diagnostics_.error(left.loc, Diag::Macro, "pasting '{}' and '{}' does not give a token", left.spelling(),
                       right.spelling());
    result.push_back(right);
}

// GLSL does not define `#`. This is what glslang does: unlike C, it expands the argument and does not nest quotes.
Token Preprocessor::stringize(const Tokens& tokens, SourceLoc loc) {
    Tokens expanded = expandAll(tokens, false);
    if (expanded.size() == 1 && expanded[0].is(TokenKind::String)) return expanded[0];
    return quoted(spell(expanded), loc);
}

Token Preprocessor::quoted(std::string_view content, SourceLoc loc) {
    std::string text = "\"";
    for (const char character : content) {
        if (character == '"' || character == '\\') text += '\\';
        text += character;
    }
    if (text.size() > input_limits::stringLength) {
        diagnostics_.fatal(loc, Diag::InputLimit, "a string may have at most {} characters",
                           input_limits::stringLength);
    }
    return {.kind = TokenKind::String, .loc = loc, .name = workspace_.names.intern(text + '"')};
}

}  // namespace shaderkiln
