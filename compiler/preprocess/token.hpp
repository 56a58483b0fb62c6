#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "compiler/base/enum_set.hpp"
#include "compiler/base/names.hpp"
#include "compiler/diag/source_map.hpp"

namespace shaderkiln {

// clang-format off
enum class TokenKind : uint8_t {
    End, Newline, Identifier, Number, String, Invalid,
    Directive,  ///< A whole line, for tools. The lexer gives its single tokens.
    MacroEnd,   ///< Within the preprocessor: the replacement of the macro with its name ends here.
    // Punctuation, in the order of `punctuation` below.
    LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace, Dot, Comma, Colon, Semicolon, Question,
    Tilde, Bang, Plus, Minus, Star, Slash, Percent, Less, Greater, Ampersand, Bar, Caret, Equal, Hash,
    PlusPlus, MinusMinus, ShiftLeft, ShiftRight, LessEqual, GreaterEqual, EqualEqual, BangEqual, AndAnd, BarBar,
    CaretCaret, PlusEqual, MinusEqual, StarEqual, SlashEqual, PercentEqual, AmpersandEqual, BarEqual, CaretEqual,
    HashHash, ShiftLeftEqual, ShiftRightEqual,
};

inline constexpr auto punctuation = std::to_array<std::array<char, 4>>({
    {"("}, {")"}, {"["}, {"]"}, {"{"}, {"}"}, {"."}, {","}, {":"}, {";"}, {"?"},
    {"~"}, {"!"}, {"+"}, {"-"}, {"*"}, {"/"}, {"%"}, {"<"}, {">"}, {"&"}, {"|"}, {"^"}, {"="}, {"#"},
    {"++"}, {"--"}, {"<<"}, {">>"}, {"<="}, {">="}, {"=="}, {"!="}, {"&&"}, {"||"},
    {"^^"}, {"+="}, {"-="}, {"*="}, {"/="}, {"%="}, {"&="}, {"|="}, {"^="},
    {"##"}, {"<<="}, {">>="},
});
// clang-format on

using TokenSet = EnumSet<TokenKind, uint64_t>;

/// The kinds whose spelling the lexer puts in `Token::name`.
inline constexpr TokenSet namedTokens = {TokenKind::Identifier, TokenKind::Number, TokenKind::String,
                                         TokenKind::Invalid};
inline constexpr TokenSet punctuationTokens =
    TokenSet::fromBits(((uint64_t{1} << punctuation.size()) - 1) << indexOf(TokenKind::LeftParen));

constexpr std::string_view spellPunctuation(TokenKind kind) {
    return punctuation[indexOf(kind) - indexOf(TokenKind::LeftParen)].data();
}

struct Token {
    TokenKind kind = TokenKind::End;
    bool spaceBefore = false;
    /// It named a macro within that macro's own expansion, so it is never expanded.
    bool inert = false;
    bool startsLine = false;
    SourceLoc loc;
    Name name;  ///< The spelling of anything but punctuation. A string keeps its quotes.

    bool is(TokenKind other) const { return kind == other; }
    bool isWord(std::string_view word) const { return kind == TokenKind::Identifier && name.text() == word; }
    bool startsDirective() const { return kind == TokenKind::Hash && startsLine; }
    bool endsLine() const { return kind == TokenKind::Newline || kind == TokenKind::End; }
    std::string_view spelling() const { return punctuationTokens.has(kind) ? spellPunctuation(kind) : name.text(); }
};

}  // namespace shaderkiln
