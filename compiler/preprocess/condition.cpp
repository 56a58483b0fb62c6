#include "compiler/preprocess/condition.hpp"

#include "compiler/preprocess/number.hpp"

namespace shaderkiln {
namespace {

/// In 64 bits, where nothing overflows; the caller wraps the result.
int64_t apply(TokenKind op, int64_t left, int64_t right) {
    switch (op) {
        case TokenKind::BarBar: return left != 0 || right != 0 ? 1 : 0;
        case TokenKind::AndAnd: return left != 0 && right != 0 ? 1 : 0;
        case TokenKind::Bar: return left | right;
        case TokenKind::Caret: return left ^ right;
        case TokenKind::Ampersand: return left & right;
        case TokenKind::EqualEqual: return left == right ? 1 : 0;
        case TokenKind::BangEqual: return left != right ? 1 : 0;
        case TokenKind::Less: return left < right ? 1 : 0;
        case TokenKind::Greater: return left > right ? 1 : 0;
        case TokenKind::LessEqual: return left <= right ? 1 : 0;
        case TokenKind::GreaterEqual: return left >= right ? 1 : 0;
        case TokenKind::ShiftLeft: return right < 0 || right > 31 ? 0 : left << right;
        case TokenKind::ShiftRight: return left >> (right < 0 || right > 31 ? 31 : right);
        case TokenKind::Plus: return left + right;
        case TokenKind::Minus: return left - right;
        case TokenKind::Star: return left * right;
        case TokenKind::Slash: return right == 0 ? 0 : left / right;
        default: return right == 0 ? 0 : left % right;
    }
}

}  // namespace

int32_t ConditionEvaluator::fail(SourceLoc loc, std::string_view message) {
    if (!failed_) diagnostics_.error(loc, Diag::Directive, "{}", message);
    failed_ = true;
    rest_ = {};
    return 0;
}

int32_t ConditionEvaluator::binary(int minimumPrecedence, bool evaluated) {
    int32_t left = unary(evaluated);
    while (!rest_.empty() && precedenceOf(rest_[0].kind) >= minimumPrecedence && !rest_[0].is(TokenKind::CaretCaret)) {
        const Token op = rest_[0];
        rest_ = rest_.subspan(1);
        const bool decided = (op.is(TokenKind::BarBar) && left != 0) || (op.is(TokenKind::AndAnd) && left == 0);
        const int32_t right = binary(precedenceOf(op.kind) + 1, evaluated && !decided);
        if (evaluated && right == 0 && (op.is(TokenKind::Slash) || op.is(TokenKind::Percent))) {
            return fail(op.loc, "division by zero");
        }
        left = static_cast<int32_t>(apply(op.kind, left, right));
    }
    return left;
}

int32_t ConditionEvaluator::unary(bool evaluated) {
    if (rest_.empty()) return fail(directive_, "the expression ends too soon");
    const Token token = rest_[0];
    const NestingGuard guard(nesting_, diagnostics_, token.loc);
    rest_ = rest_.subspan(1);
    switch (token.kind) {
        case TokenKind::Plus: return unary(evaluated);
        case TokenKind::Minus: return static_cast<int32_t>(-int64_t{unary(evaluated)});
        case TokenKind::Tilde: return ~unary(evaluated);
        case TokenKind::Bang: return unary(evaluated) == 0 ? 1 : 0;
        case TokenKind::LeftParen: {
            const int32_t value = binary(1, evaluated);
            if (rest_.empty() || !rest_[0].is(TokenKind::RightParen)) return fail(token.loc, "'(' is never closed");
            rest_ = rest_.subspan(1);
            return value;
        }
        case TokenKind::Number: {
            const NumberLiteral literal = parseNumber(token.spelling());
            if (!literal.problem.empty()) return fail(token.loc, literal.problem);
            if (isFloating(literal.scalar)) return fail(token.loc, "the preprocessor computes with integers only");
            return static_cast<int32_t>(literal.integer);
        }
        case TokenKind::Identifier:
            if (!evaluated || !dialect_.isEs()) return 0;
            diagnostics_.breach(Breach::Downgradable, token.loc, Diag::Directive,
                                "'{}' is not defined, which GLSL ES does not take for 0", token.name);
            return 0;
        default: return fail(token.loc, formatText("unexpected '{}' in the expression", token.spelling()));
    }
}

}  // namespace shaderkiln
