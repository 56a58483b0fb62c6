#pragma once

#include <array>
#include <exception>

#include "compiler/parse/braces.hpp"
#include "compiler/preprocess/preprocessor.hpp"
#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Unwinds to where the parser can resume. The error has been reported.
struct SyntaxError : std::exception {};

/// The parser's view of the preprocessor: it tells keywords from identifiers. It reads nothing that has an effect, such
/// as a directive or a faulty token, before the parser asks for it.
class TokenStream {
public:
    TokenStream(Preprocessor& preprocessor, Checker& checker)
        : preprocessor_(preprocessor), checker_(checker), braces_(checker.workspace) {}

    /// Up to two tokens ahead.
    const Token& peek(size_t ahead = 0) { return entry(ahead).token; }
    SourceLoc loc() { return peek().loc; }
    /// The result is valid until another token is taken.
    const Token& take() {
        const Token& token = peek();
        latest_ = token.loc;
        ++next_;
        if (token.is(TokenKind::LeftBrace) || token.is(TokenKind::RightBrace)) [[unlikely]]
            noteBrace(token);
        return token;
    }
    /// From `first` to the token that was taken last.
    SourceRange rangeFrom(SourceLoc first) const { return {first, latest_}; }

    bool at(TokenKind kind, size_t ahead = 0) { return peek(ahead).is(kind); }
    bool accept(TokenKind kind) {
        if (!at(kind)) return false;
        take();
        return true;
    }
    SourceLoc expect(TokenKind kind) { return at(kind) ? take().loc : reportMissing(kind); }

    /// What the next token means in this dialect, if it is not an identifier.
    const lang::Word* word(size_t ahead = 0) { return entry(ahead).word; }
    Keyword keyword() {
        return word() && word()->kind == lang::WordKind::Keyword ? word()->as<Keyword>() : Keyword::None;
    }
    bool accept(Keyword wanted) { return keyword() == wanted && accept(TokenKind::Identifier); }
    bool atIdentifier(size_t ahead = 0) { return at(TokenKind::Identifier, ahead) && word(ahead) == nullptr; }
    Token expectIdentifier();
    /// Where only a keyword makes sense and the next token is one in some other dialect: says so, and takes it for one.
    void adoptForeignKeyword() {
        if (entry(0).isKeywordElsewhere) [[unlikely]]
            considerForeignKeyword();
    }

    /// "expected `what`, but found ..."
    [[noreturn]] void fail(std::string_view what);
    /// Skips to the end of the statement or declaration in which a syntax error lies.
    void recover(int braceDepth);
    Braces& braces() { return braces_; }

private:
    struct Entry {
        Token token;
        const lang::Word* word = nullptr;
        bool isKeywordElsewhere = false;
    };

    /// What `meanings_` has for a name, unless it is `firstKeyword` plus the row of a keyword. A name stays
    /// unclassified if each use needs `classify`.
    static constexpr uint16_t unclassified = 0;
    static constexpr uint16_t neverKeyword = 1;
    static constexpr uint16_t firstKeyword = 2;

    Entry& entry(size_t ahead) {
        while (next_ + ahead >= end_) [[unlikely]]
            readTokens();
        return next_[ahead];
    }
    void readTokens();
    uint16_t meaningOf(Name name) {
        const uint16_t known = meanings_.get(name);
        return known != unclassified ? known : findMeaning(name);
    }
    uint16_t findMeaning(Name name);
    const lang::Word* wordOf(uint16_t meaning) const {
        return meaning == neverKeyword ? nullptr : words_ + (meaning - firstKeyword);
    }
    void classify(Entry& entry);
    void reportInvalid(const Token& token);
    void noteBrace(const Token& token);
    void considerForeignKeyword();
    SourceLoc reportMissing(TokenKind kind);

    Preprocessor& preprocessor_;
    Checker& checker_;
    Braces braces_;
    const lang::Word* words_ = lang::table<lang::Word>().data();
    NameMap<uint16_t> meanings_;  ///< Spares each name a search of the tables each time.
    uint32_t revision_ = 0;       ///< Of the dialect, for which `meanings_` holds.
    /// The tokens from `next_` to `end_` lie ahead. Each run fills the other buffer, so that the latest token stays.
    std::array<std::array<Entry, Preprocessor::longestRun + 6>, 2> buffers_;
    size_t current_ = 0;
    Entry* next_ = buffers_[0].data();
    Entry* end_ = next_;
    SourceLoc latest_;
};

}  // namespace shaderkiln
