#pragma once

#include <span>

#include "compiler/lang/dialect.hpp"
#include "compiler/preprocess/token.hpp"

namespace shaderkiln {

/// Evaluates the integer expressions of `#if` and `#line`, after macros and `defined` have been replaced.
class ConditionEvaluator {
public:
    ConditionEvaluator(std::span<const Token> tokens, SourceLoc directive, const Dialect& dialect,
                       Diagnostics& diagnostics)
        : rest_(tokens), directive_(directive), dialect_(dialect), diagnostics_(diagnostics) {}

    int32_t expression() { return binary(1, true); }
    std::span<const Token> rest() const { return rest_; }
    bool failed() const { return failed_; }

private:
    /// What a short circuit skips is not `evaluated`, and may divide by zero or name no macro.
    int32_t binary(int minimumPrecedence, bool evaluated);
    int32_t unary(bool evaluated);
    int32_t fail(SourceLoc loc, std::string_view message);

    std::span<const Token> rest_;
    SourceLoc directive_;
    const Dialect& dialect_;
    Diagnostics& diagnostics_;
    int nesting_ = 0;
    bool failed_ = false;
};

/// Of a binary operator, from 1 for `||`; 0 for any other token. The language and its preprocessor agree on these.
inline int precedenceOf(TokenKind kind) {
    static constexpr auto precedences = [] {
        using enum TokenKind;
        std::array<uint8_t, indexOf(ShiftRightEqual) + 1> table{};
        uint8_t level = 0;
        const auto nextLevel = [&](std::initializer_list<TokenKind> operators) {
            ++level;
            for (const TokenKind op : operators) table[indexOf(op)] = level;
        };
        for (const TokenKind op : {BarBar, CaretCaret, AndAnd, Bar, Caret, Ampersand}) nextLevel({op});
        nextLevel({EqualEqual, BangEqual});
        nextLevel({Less, Greater, LessEqual, GreaterEqual});
        nextLevel({ShiftLeft, ShiftRight});
        nextLevel({Plus, Minus});
        nextLevel({Star, Slash, Percent});
        return table;
    }();
    return precedences[indexOf(kind)];
}

}  // namespace shaderkiln
