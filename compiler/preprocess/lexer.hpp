#pragma once

#include <optional>
#include <string>

#include "compiler/context/workspace.hpp"
#include "compiler/lang/dialect.hpp"
#include "compiler/preprocess/token.hpp"

namespace shaderkiln {

/// Cuts one text into tokens. Line ends are tokens; comments and line continuations are not.
class Lexer {
public:
    /// `text` must be followed by a NUL, as a `std::string`'s is.
    Lexer(std::string_view text, SourceLoc start, Workspace& workspace, const Dialect& dialect);

    Token next();
    /// After `#include`: the text between quotes or angle brackets, with its opening character, taken literally.
    std::optional<std::string> headerName();
    /// Passes over the lines that start no directive without making tokens of them.
    void skipToDirective();
    /// In a group that a conditional leaves out, nothing but an unclosed comment is an error.
    void setSkipping(bool skipping) { skipping_ = skipping; }

private:
    bool atEnd() const { return cursor_ >= end_; }
    SourceLoc here() const { return start_ + static_cast<size_t>(cursor_ - begin_); }
    void advance();
    bool accept(char character);
    size_t continuationLength() const;
    void skipContinuations();
    bool skipSpace();
    bool skipRareSpace();
    void skipRestOfLine();
    void skipIdentifier();
    void skipLineComment();
    void skipBlockComment(SourceLoc opening);
    void skipNumber();
    bool skipString();
    TokenKind scanPunctuation();
    TokenKind scan();
    Name spellingFrom(const char* first, SourceLoc loc);

    const char* begin_;
    const char* cursor_;
    const char* end_;
    const char* lastContinuation_ = nullptr;
    SourceLoc start_;
    Workspace* workspace_;
    const Dialect* dialect_;
    bool skipping_ = false;
};

}  // namespace shaderkiln
