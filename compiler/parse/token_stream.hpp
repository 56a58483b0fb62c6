#pragma once

#include <array>
#include <exception>

#include "compiler/preprocess/preprocessor.hpp"
#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Unwinds to where the parser can resume. The error has been reported.
struct SyntaxError : std::exception {};

/// The parser's view of the preprocessor: it tells keywords from identifiers, and reads no token before it is asked
/// for, since a directive may lie just ahead.
class TokenStream {
public:
    TokenStream(Preprocessor& preprocessor, Checker& checker) : preprocessor_(preprocessor), checker_(checker) {}

    /// Up to two tokens ahead.
    const Token& peek(size_t ahead = 0) { return entry(ahead).token; }
    SourceLoc loc() { return peek().loc; }
    Token take();
    /// From `first` to the token that was taken last.
    SourceRange rangeFrom(SourceLoc first) const { return {first, latest_}; }

    bool at(TokenKind kind, size_t ahead = 0) { return peek(ahead).is(kind); }
    bool accept(TokenKind kind) {
        if (!at(kind)) return false;
        take();
        return true;
    }
    SourceLoc expect(TokenKind kind);

    /// What the next token means in this dialect, if it is not an identifier.
    const lang::Word* word(size_t ahead = 0) { return entry(ahead).word; }
    Keyword keyword() {
        return word() && word()->kind == lang::WordKind::Keyword ? word()->as<Keyword>() : Keyword::None;
    }
    bool accept(Keyword wanted) { return keyword() == wanted && accept(TokenKind::Identifier); }
    bool atIdentifier(size_t ahead = 0) { return at(TokenKind::Identifier, ahead) && word(ahead) == nullptr; }
    Token expectIdentifier();
    /// Where only a keyword makes sense and the next token is one in some other dialect: says so, and takes it for one.
    void adoptForeignKeyword();

    /// "expected `what`, but found ..."
    [[noreturn]] void fail(std::string_view what);
    /// Skips to the end of the statement or declaration in which a syntax error lies.
    void recover(int braceDepth);
    int braceDepth() const { return braceDepth_; }

private:
    struct Entry {
        Token token;
        const lang::Word* word = nullptr;
    };

    Entry& entry(size_t ahead) {
        while (count_ <= ahead) readToken();
        return ahead_[ahead];
    }
    void readToken();
    const lang::Word* classify(const Token& token);

    Preprocessor& preprocessor_;
    Checker& checker_;
    NameMap<uint8_t> isNeverKeyword_;  ///< Spares the shader's own names a search of the tables each time.
    std::array<Entry, 3> ahead_;
    size_t count_ = 0;
    SourceLoc latest_;
    int braceDepth_ = 0;
};

}  // namespace shaderkiln
