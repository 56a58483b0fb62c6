#include "compiler/parse/parser.hpp"
#include "compiler/preprocess/condition.hpp"
#include "compiler/sema/calls/calls.hpp"
#include "compiler/sema/expressions/access.hpp"
#include "compiler/sema/expressions/constructors.hpp"
#include "compiler/sema/expressions/operators.hpp"
#include "compiler/sema/expressions/primaries.hpp"

namespace shaderkiln {
namespace {

using enum TokenKind;

struct OperatorTokens {
    Operator op;
    TokenKind binary;
    TokenKind assignment = End;
};

constexpr auto binaryOperators = std::to_array<OperatorTokens>({
    {Operator::None, End, Equal},
    {Operator::Add, Plus, PlusEqual},
    {Operator::Subtract, Minus, MinusEqual},
    {Operator::Multiply, Star, StarEqual},
    {Operator::Divide, Slash, SlashEqual},
    {Operator::Modulo, Percent, PercentEqual},
    {Operator::ShiftLeft, ShiftLeft, ShiftLeftEqual},
    {Operator::ShiftRight, ShiftRight, ShiftRightEqual},
    {Operator::BitAnd, Ampersand, AmpersandEqual},
    {Operator::BitOr, Bar, BarEqual},
    {Operator::BitXor, Caret, CaretEqual},
    {Operator::Less, Less},
    {Operator::Greater, Greater},
    {Operator::LessEqual, LessEqual},
    {Operator::GreaterEqual, GreaterEqual},
    {Operator::Equal, EqualEqual},
    {Operator::NotEqual, BangEqual},
    {Operator::LogicalAnd, AndAnd},
    {Operator::LogicalOr, BarBar},
    {Operator::LogicalXor, CaretCaret},
});

constexpr auto byToken(TokenKind OperatorTokens::*column) {
    std::array<std::optional<Operator>, indexOf(ShiftRightEqual) + 1> operators;
    for (const OperatorTokens& row : binaryOperators) {
        if (row.*column != End) operators[indexOf(row.*column)] = row.op;
    }
    return operators;
}
constexpr auto operatorsByToken = byToken(&OperatorTokens::binary);
constexpr auto assignmentsByToken = byToken(&OperatorTokens::assignment);

Operator prefixOperator(TokenKind kind) {
    switch (kind) {
        case Plus: return Operator::Add;
        case Minus: return Operator::Negate;
        case Bang: return Operator::LogicalNot;
        case Tilde: return Operator::BitNot;
        case PlusPlus: return Operator::PreIncrement;
        case MinusMinus: return Operator::PreDecrement;
        default: return Operator::None;
    }
}

}  // namespace

// expression: assignment (',' assignment)*
Expr* Parser::expression() {
    const SourceLoc first = startOfExpression();
    Expr* left = assignment();
    while (tokens_.at(Comma)) {
        const SourceLoc loc = tokens_.take().loc;
        left = from(first, checkBinary(checker_, Operator::Comma, left, assignment(), loc));
    }
    return left;
}

// assignment: conditional (assignment_operator assignment)?
Expr* Parser::assignment() {
    const NestingGuard guard = nest();
    const SourceLoc first = startOfExpression();
    Expr* operand = unary();
    // Many are a single operand.
    constexpr TokenSet ends = {Comma, Semicolon, RightParen, RightBracket, RightBrace};
    return ends.has(tokens_.peek().kind) ? operand : assignmentAfter(first, operand);
}

Expr* Parser::assignmentAfter(SourceLoc first, Expr* operand) {
    Expr* target = conditionalAfter(first, operand);
    const std::optional<Operator> op = assignmentsByToken[indexOf(tokens_.peek().kind)];
    if (!op) return target;
    const SourceLoc loc = tokens_.take().loc;
    return from(first, checkAssignment(checker_, *op, target, assignment(), loc));
}

// conditional: binary ('?' expression ':' assignment)?
Expr* Parser::conditional() {
    const SourceLoc first = startOfExpression();
    return conditionalAfter(first, unary());
}

Expr* Parser::conditionalAfter(SourceLoc first, Expr* operand) {
    Expr* condition = binaryAfter(first, operand, 1);
    if (!tokens_.at(Question)) return condition;
    const SourceLoc loc = tokens_.take().loc;
    const Within branching(checker_.body.branches);
    Expr* ifTrue = expression();
    tokens_.expect(Colon);
    return from(first, checkConditional(checker_, condition, ifTrue, assignment(), loc));
}

// binary: unary (operator unary)*, by precedence climbing
Expr* Parser::binary(int minimumPrecedence) {
    const SourceLoc first = startOfExpression();
    Expr* left = unary();
    return precedenceOf(tokens_.peek().kind) < minimumPrecedence ? left : binaryAfter(first, left, minimumPrecedence);
}

Expr* Parser::binaryAfter(SourceLoc first, Expr* left, int minimumPrecedence) {
    while (precedenceOf(tokens_.peek().kind) >= minimumPrecedence) {
        const NestingGuard guard = nest();
        const Token token = tokens_.take();
        const Operator op = operatorsByToken[indexOf(token.kind)].value_or(Operator::None);
        left = from(first, checkBinary(checker_, op, left, binary(precedenceOf(token.kind) + 1), token.loc));
    }
    return left;
}

// unary: prefix_operator unary | (NUMBER | primary) postfix
Expr* Parser::unary() {
    if (pendingConstructor_) return compoundUnary();
    // Most start with a number, or with one of the shader's own variables.
    const Token token = tokens_.peek();
    if (tokens_.accept(Number))
        return postfix(token.loc, from(token.loc, checkNumber(checker_, token.name, token.loc)));
    const Symbol* symbol = tokens_.atIdentifier() ? checker_.scopes.find(token.name) : nullptr;
    if (!symbol || symbol->kind != Symbol::Kind::Variable) return compoundUnary();
    return postfix(token.loc, from(token.loc, nameOrCall()));
}

Expr* Parser::compoundUnary() {
    const Operator op = pendingConstructor_ ? Operator::None : prefixOperator(tokens_.peek().kind);
    const SourceLoc first = startOfExpression();
    const bool mayCast =
        !pendingConstructor_ && tokens_.at(LeftParen) && checker_.dialect.isEnabled(Extension::NV_explicit_typecast);
    if (mayCast) return castOrParenthesized();
    if (op == Operator::None) return postfix(first, primary());
    const NestingGuard guard = nest();
    tokens_.take();
    return from(first, checkUnary(checker_, op, unary(), first));
}

// cast: '(' type ')' unary
Expr* Parser::castOrParenthesized() {
    const NestingGuard guard = nest();
    const SourceLoc first = tokens_.take().loc;
    if (atType()) {
        const SourceLoc typeLoc = tokens_.loc();
        const Type* type = typeSpecifier();
        if (tokens_.accept(RightParen)) {
            Expr* operand = unary();
            return checkCast(checker_, type, operand, tokens_.rangeFrom(first));
        }
        deferConstructor(type, typeLoc);
    }
    Expr* inner = expression();
    tokens_.expect(RightParen);
    return postfix(first, inner);
}

// postfix: suffix*
Expr* Parser::suffixesOf(SourceLoc first, Expr* operand) {
    const NestingGuard guard = nest();
    return postfix(first, from(first, suffixed(operand)));
}

// suffix: '[' expression ']' | '.' NAME | '.' 'length' '(' ')' | '++' | '--'
Expr* Parser::suffixed(Expr* operand) {
    const Token token = tokens_.take();
    if (token.is(LeftBracket)) {
        Expr* index = expression();
        tokens_.expect(RightBracket);
        Expr* element = checkIndex(checker_, operand, index, token.loc);
        if (!element->type->is(TypeKind::Subroutine) || !tokens_.at(LeftParen)) return element;
        SourceLoc end;
        const std::span<Expr*> operands = arguments(end);
        return checkSubroutineCall(checker_, from(operand->range.first, element), operands, end);
    }
    if (!token.is(Dot)) {
        const Operator op = token.is(PlusPlus) ? Operator::PostIncrement : Operator::PostDecrement;
        return checkUnary(checker_, op, operand, token.loc);
    }
    const Token field = tokens_.expectIdentifier();
    const bool isWide = field.isWord("length64");
    if ((!isWide && !field.isWord("length")) || !tokens_.at(LeftParen))
        return checkField(checker_, operand, field.name, field.loc);
    SourceLoc end;
    if (!arguments(end).empty()) checker_.error(field.loc, Diag::Argument, "length() takes no arguments");
    return checkLength(checker_, operand, isWide ? Scalar::Int64 : Scalar::Int, field.loc);
}

// primary: '(' expression ')' | atom
Expr* Parser::primary() {
    const SourceLoc first = startOfExpression();
    if (pendingConstructor_) return from(first, constructor(std::exchange(pendingConstructor_, nullptr), first));
    if (!tokens_.accept(LeftParen)) return from(first, atom());
    Expr* inner = expression();
    tokens_.expect(RightParen);
    return inner;
}

// atom: STRING | 'true' | 'false' | (type | NAME | UNIFORMITY) arguments | NAME
Expr* Parser::atom() {
    const Token token = tokens_.peek();
    if (tokens_.accept(String)) return checkString(checker_, token.spelling(), token.loc);
    if (tokens_.accept(Keyword::True) || tokens_.accept(Keyword::False)) {
        return checker_.constant(token.loc, Scalar::Bool, Value::ofBool(token.isWord("true")));
    }
    if (atType()) return constructor(typeSpecifier(), token.loc);

    SourceLoc end;
    const lang::Word* word = tokens_.word();
    if (word && word->kind == lang::WordKind::Flag && uniformityFlags.has(word->as<Flag>())) {
        tokens_.take();
        const std::span<Expr*> operands = arguments(end);
        return checkUniformity(checker_, word->as<Flag>(), operands, end);
    }
    if (!tokens_.atIdentifier()) tokens_.fail("an expression");
    return nameOrCall();
}

Expr* Parser::nameOrCall() {
    const Token token = tokens_.take();
    if (!tokens_.at(LeftParen)) return checkIdentifier(checker_, token.name, token.loc);
    SourceLoc end;
    const std::span<Expr*> operands = arguments(end);
    return checkCall(checker_, token.name, token.loc, operands, end);
}

Expr* Parser::constructor(const Type* type, SourceLoc loc) {
    SourceLoc end;
    const std::span<Expr*> operands = arguments(end);
    return checkConstructor(checker_, type, operands, {loc, end});
}

void Parser::deferConstructor(const Type* type, SourceLoc loc) {
    pendingConstructor_ = type;
    pendingConstructorLoc_ = loc;
}

// arguments: '(' ('void' | assignment (',' assignment)*)? ')'
std::span<Expr*> Parser::arguments(SourceLoc& end) {
    tokens_.expect(LeftParen);
    SmallVector<Expr*, 8> list;
    if (tokens_.word() && tokens_.peek().isWord("void") && tokens_.at(RightParen, 1)) tokens_.take();
    if (!tokens_.at(RightParen)) {
        do list.push_back(assignment());
        while (tokens_.accept(Comma));
    }
    end = tokens_.expect(RightParen);
    return checker_.arena.copy(list);
}

}  // namespace shaderkiln
