#pragma once

#include <optional>
#include <string>

#include "compiler/base/byte_scan.hpp"
#include "compiler/diag/diagnostics.hpp"
#include "compiler/lang/dialect.hpp"
#include "compiler/preprocess/characters.hpp"
#include "compiler/preprocess/token.hpp"

namespace shaderkiln {

/// Cuts one text into tokens. Comments and line continuations are not tokens.
class Lexer {
public:
    /// All that a lexer knows between two tokens.
    struct Place {
        uint32_t offset = 0;  ///< In the text.
        bool atLineStart = true;
    };

    /// `text` must be followed by a NUL, as a `std::string`'s is.
    Lexer(std::string_view text, SourceLoc start, NameTable& names, Diagnostics& diagnostics, const Dialect& dialect);

    // These fill a token in place: copying one whose fields were just written stalls the processor.
    /// Passes over line ends.
    void read(Token& token);
    /// Reads on for as long as `accept` takes the tokens, and they are of the common kinds.
    template <typename Accept>
    void readWhile(Accept accept);
    /// For a directive: a line end is a token.
    void readInLine(Token& token);
    Token nextInLine();

    SourceLoc here() const { return locOf(cursor_); }
    Place place() const { return {static_cast<uint32_t>(cursor_ - begin_), atLineStart_}; }
    /// `place` must come from a lexer of the same text.
    void moveTo(Place place) {
        cursor_ = begin_ + place.offset;
        atLineStart_ = place.atLineStart;
        lastContinuation_ = nullptr;
    }
    /// After `#include`: the text between quotes or angle brackets, with its opening character, taken literally.
    std::optional<std::string> headerName();
    /// Passes over the rest of this line, and the lines that start no directive, without making tokens of them.
    void skipToDirective();
    /// In a group that a conditional leaves out, nothing but an unclosed comment is an error.
    void setSkipping(bool skipping) { skipping_ = skipping; }

private:
    bool atEnd() const { return cursor_ >= end_; }
    SourceLoc locOf(const char* place) const { return start_ + static_cast<size_t>(place - begin_); }

    template <bool passesLineEnds>
    void readToken(Token& token);
    template <bool passesLineEnds>
    bool readCommonToken(Token& token, bool& spaced);
    /// The end of the letters and digits at `first`, or null where `scanToken` has to find it.
    const char* endOfPlainWord(const char* first) const;
    Token scanToken();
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
    const char* roomyEnd_;  ///< Before it, there is room to read ahead by strides.
    const char* lastContinuation_ = nullptr;
    SourceLoc start_;
    NameTable* names_;
    Diagnostics* diagnostics_;
    const Dialect* dialect_;
    bool skipping_ = false;
    bool atLineStart_ = true;
};

inline const char* Lexer::endOfPlainWord(const char* first) const {
    const char* end = first + bytes::countIdentifierParts(first);
    if (end == first + bytes::stride) [[unlikely]] {
        while (end < roomyEnd_ && isIdentifierPart(*end)) end += bytes::countIdentifierParts(end);
        if (end >= roomyEnd_ || static_cast<size_t>(end - first) > input_limits::tokenLength) return nullptr;
    }
    return *end == '\\' ? nullptr : end;
}

/// Nineteen tokens in twenty are a plain word, a plain integer or one character. Those take one unpredictable branch
/// here. Returns false before any other, which is for `scanToken`.
template <bool passesLineEnds>
bool Lexer::readCommonToken(Token& token, bool& spaced) {
    using Lead = CharacterTraits::Lead;
    while (cursor_ < roomyEnd_) {
        const bool isSpace = *cursor_ == ' ';
        spaced |= isSpace;
        const char* first = cursor_ + (isSpace ? 1 : 0);
        const CharacterTraits& traits = traitsOfCharacter(*first);
        const auto take = [&](TokenKind kind, const char* end, Name name) {
            cursor_ = end;
            token.kind = kind;
            token.spaceBefore = spaced;
            token.inert = false;
            token.startsLine = std::exchange(atLineStart_, false);
            token.loc = locOf(first);
            token.name = name;
            return true;
        };
        if (traits.lead == Lead::Punctuation) {
            if ((traits.asFirst & traitsOfCharacter(first[1]).asSecond) == 0) return take(traits.kind, first + 1, {});
        } else if (traits.lead == Lead::Letter || traits.lead == Lead::Digit) {
            const bool isNumber = traits.lead == Lead::Digit;
            const char* end = endOfPlainWord(first);
            if (end && !(isNumber && (*end == '.' || toLower(end[-1]) == 'e'))) {
                const std::string_view text(first, static_cast<size_t>(end - first));
                const Name name = names_->intern(text, NameKey::withHeadAt(first, text));
                return take(isNumber ? TokenKind::Number : TokenKind::Identifier, end, name);
            }
        } else if (traits.lead == Lead::Blank) {
            cursor_ = first + bytes::countBlanks(first);
            spaced = true;
            continue;
        } else if (traits.lead == Lead::LineEnd && passesLineEnds) {
            const size_t indentation = bytes::countBlanks(first + 1);
            cursor_ = first + 1 + indentation;
            spaced = indentation != 0;
            atLineStart_ = true;
            continue;
        }
        cursor_ = first;
        break;
    }
    return false;
}

template <typename Accept>
void Lexer::readWhile(Accept accept) {
    for (Token token;;) {
        const Place before = place();
        bool spaced = false;
        if (!readCommonToken<true>(token, spaced) || !accept(token)) return moveTo(before);
    }
}

}  // namespace shaderkiln
