#include "tests/fuzz/tokens.hpp"

#include "compiler/context/workspace.hpp"
#include "compiler/preprocess/lexer.hpp"

namespace shaderkiln::fuzz {
namespace {

using enum TokenKind;

bool opens(TokenKind kind) {
    return kind == LeftParen || kind == LeftBracket || kind == LeftBrace;
}

bool closes(TokenKind kind) {
    return kind == RightParen || kind == RightBracket || kind == RightBrace;
}

/// The index after a piece, or after all that it encloses if it opens a bracket.
size_t after(const Pieces& pieces, size_t at) {
    int depth = 0;
    do {
        depth += opens(pieces[at].kind) ? 1 : closes(pieces[at].kind) ? -1 : 0;
    } while (++at < pieces.size() && depth > 0);
    return at;
}

size_t endOfStatement(const Pieces& pieces, size_t at) {
    for (bool ends = false; !ends && at < pieces.size(); at = after(pieces, at)) {
        const TokenKind kind = pieces[at].kind;
        const bool isBody = kind == LeftBrace && at > 0 && pieces[at - 1].kind == RightParen;
        if (kind == RightBrace) break;
        ends = isBody || kind == Semicolon || kind == Directive;
    }
    return at;
}

size_t endOfOperand(const Pieces& pieces, size_t at) {
    for (at = after(pieces, at); at + 1 < pieces.size();) {
        const TokenKind kind = pieces[at].kind;
        if (kind != Dot && kind != LeftParen && kind != LeftBracket) break;
        at = kind == Dot ? at + 2 : after(pieces, at);
    }
    return at;
}

}  // namespace

Pieces split(std::string_view text) {
    Workspace workspace({.warnings = WarningPolicy::Suppress});
    const std::string terminated(text);
    const Dialect dialect;
    Lexer lexer(terminated, workspace.sources.add("", terminated).start, workspace.names, workspace.diagnostics,
                dialect);
    lexer.setSkipping(true);
    Pieces pieces;
    bool inDirective = false;
    try {
        Token token;
        for (lexer.readInLine(token); !token.is(End); lexer.readInLine(token)) {
            if (inDirective) {
                inDirective = !token.is(Newline);
                if (inDirective && token.spaceBefore) pieces.back().text += ' ';
                pieces.back().text += inDirective ? token.spelling() : "\n";
            } else if (!token.is(Newline)) {
                inDirective = token.is(Hash);
                pieces.push_back({inDirective ? Directive : token.kind, std::string(token.spelling())});
            }
        }
    } catch (const Abandoned&) {
        return pieces;  // The rest is a comment that never ends.
    }
    return pieces;
}

std::string join(const Pieces& pieces, Stretch stretch) {
    std::string text;
    for (size_t at = stretch.begin; at < stretch.end; ++at) {
        const Piece& piece = pieces[at];
        const bool startsLine = text.empty() || text.back() == '\n';
        if (!startsLine) text += piece.kind == Directive ? '\n' : ' ';
        text += piece.text;
        if (piece.kind == Semicolon) text += '\n';
    }
    return text;
}

std::vector<Stretch> statementsIn(const Pieces& pieces) {
    constexpr EnumSet<TokenKind, uint64_t> boundaries = {Semicolon, LeftBrace, RightBrace, Directive};
    std::vector<Stretch> statements;
    for (size_t at = 0; at < pieces.size(); ++at) {
        if ((at == 0 || boundaries.has(pieces[at - 1].kind)) && pieces[at].kind != RightBrace) {
            statements.push_back({at, endOfStatement(pieces, at)});
        }
    }
    return statements;
}

std::vector<Stretch> operandsIn(const Pieces& pieces) {
    constexpr EnumSet<TokenKind, uint64_t> beforeNoValue = {Identifier, Dot, RightParen, RightBracket, Directive};
    std::vector<Stretch> operands;
    for (size_t at = 1; at + 1 < pieces.size(); ++at) {
        const TokenKind kind = pieces[at].kind;
        const bool mayBeValue = !beforeNoValue.has(pieces[at - 1].kind) || pieces[at - 1].text == "return";
        if (!mayBeValue || (kind != Identifier && kind != Number && kind != LeftParen)) continue;
        // What a name follows is a type or a qualifier.
        const size_t end = endOfOperand(pieces, at);
        if (end == pieces.size() || pieces[end].kind != Identifier) operands.push_back({at, end});
    }
    return operands;
}

}  // namespace shaderkiln::fuzz
