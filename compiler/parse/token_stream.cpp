#include "compiler/parse/token_stream.hpp"

#include "compiler/sema/core/overloads.hpp"

namespace shaderkiln {
namespace {

bool isKeywordLike(const lang::Word& word) {
    return lang::keywordKinds.has(word.kind);
}

/// One character in UTF-8, or a stray byte. Many that end up in a shader by accident cannot be seen.
std::string describeCharacter(std::string_view bytes) {
    const auto first = static_cast<unsigned char>(bytes[0]);
    if (first > ' ' && first <= '~') return formatText("'{}'", bytes[0]);
    const auto length = static_cast<size_t>(std::countl_one(first));
    if (length < 2 || length != bytes.size()) return formatText("the byte 0x{:02X}", first);
    uint32_t code = first & (0x7FU >> length);
    for (const char next : bytes.substr(1)) code = code << 6U | (static_cast<unsigned char>(next) & 0x3FU);
    return formatText("U+{:04X}", code);
}

/// Of a name's meanings as a keyword, the one that this dialect comes closest to having.
const lang::Word* closestKeyword(const Dialect& dialect, std::span<const lang::Word> words) {
    const lang::Word* closest = nullptr;
    for (const lang::Word& word : words) {
        if (!isKeywordLike(word)) continue;
        if (!closest || dialect.availability(*word.gate) > dialect.availability(*closest->gate)) closest = &word;
    }
    return closest;
}

}  // namespace

const lang::Word* TokenStream::classify(const Token& token) {
    if (isNeverKeyword_.get(token.name) != 0) return nullptr;
    const Dialect& dialect = checker_.dialect;
    const std::span<const lang::Word> words = wordsOf(token.name);
    if (std::ranges::none_of(words, [](const lang::Word& word) {
            return isKeywordLike(word) || word.kind == lang::WordKind::Reserved;
        })) {
        isNeverKeyword_[token.name] = 1;
        return nullptr;
    }
    const lang::Word* keyword = closestKeyword(dialect, words);
    const auto reserves = [&](const lang::Word& word) {
        return word.kind == lang::WordKind::Reserved && dialect.allows(*word.gate);
    };
    if (!(keyword && dialect.allows(*keyword->gate)) && std::ranges::none_of(words, reserves)) return nullptr;
    const auto isAttribute = [&](const lang::Word& word) {
        return word.kind == lang::WordKind::Attribute && dialect.allows(*word.gate);
    };
    if (!keyword && std::ranges::any_of(words, isAttribute)) return nullptr;
    if (keyword) {
        checker_.require(*keyword->gate, token.loc, token.name);
    } else {
        checker_.error(token.loc, Diag::Reserved, "'{}' is a reserved word", token.name);
    }
    return keyword;
}

void TokenStream::readToken() {
    const Token token = preprocessor_.next();
    if (!token.is(TokenKind::Invalid)) {
        ahead_[count_++] = {token, token.is(TokenKind::Identifier) ? classify(token) : nullptr};
    } else if (token.spelling()[0] == '"') {
        checker_.error(token.loc, Diag::Token, "the string never ends");
    } else {
        checker_.error(token.loc, Diag::Token, "{} is allowed in comments only", describeCharacter(token.spelling()));
    }
}

Token TokenStream::take() {
    const Token token = peek();
    latest_ = token.loc;
    if (--count_ != 0) std::shift_left(ahead_.begin(), ahead_.end(), 1);
    if (token.is(TokenKind::LeftBrace)) ++braceDepth_;
    if (token.is(TokenKind::RightBrace) && braceDepth_ > 0) --braceDepth_;
    return token;
}

SourceLoc TokenStream::expect(TokenKind kind) {
    if (!at(kind)) fail(formatText("'{}'", spellPunctuation(kind)));
    return take().loc;
}

Token TokenStream::expectIdentifier() {
    if (!atIdentifier()) fail("a name");
    return take();
}

void TokenStream::adoptForeignKeyword() {
    if (!atIdentifier() || isNeverKeyword_.get(peek().name) != 0 || checker_.scopes.find(peek().name)) return;
    const lang::Word* keyword = closestKeyword(checker_.dialect, wordsOf(peek().name));
    // `texture2D` is a type in Vulkan, and a function elsewhere.
    if (!keyword || (at(TokenKind::LeftParen, 1) && !builtinOverloads(peek().name).empty())) return;
    const bool isJump = keyword->kind == lang::WordKind::Keyword && at(TokenKind::Semicolon, 1);
    const bool isType =
        keyword->kind == lang::WordKind::Type && (at(TokenKind::LeftBracket, 1) || at(TokenKind::Less, 1));
    if (!isJump && !isType && !at(TokenKind::Identifier, 1) && !at(TokenKind::LeftParen, 1)) return;
    checker_.require(*keyword->gate, loc(), peek().name);
    entry(0).word = keyword;
}

void TokenStream::fail(std::string_view what) {
    if (at(TokenKind::End)) {
        checker_.workspace.diagnostics.fatal(loc(), Diag::Syntax, "expected {}, but the file ends", what);
    }
    checker_.error(loc(), Diag::Syntax, "expected {}, but found {}'{}'", what, word() ? "the keyword " : "",
                   peek().spelling());
    throw SyntaxError();
}

void TokenStream::recover(int braceDepth) {
    while (!at(TokenKind::End)) {
        if (at(TokenKind::RightBrace) && braceDepth_ == braceDepth && braceDepth > 0) return;
        const Token token = take();
        if (braceDepth_ > braceDepth) continue;
        if (token.is(TokenKind::Semicolon)) return;
        // A closing brace ends a body, unless a declarator or an `else` follows.
        const bool continues =
            at(TokenKind::Semicolon) || keyword() == Keyword::Else || (atIdentifier() && !at(TokenKind::Identifier, 1));
        if (token.is(TokenKind::RightBrace) && !continues) return;
    }
    throw Abandoned();
}

}  // namespace shaderkiln
