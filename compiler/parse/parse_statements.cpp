#include "compiler/parse/parser.hpp"
#include "compiler/sema/core/loop_limits.hpp"
#include "compiler/sema/declarations/variables.hpp"
#include "compiler/sema/expressions/operators.hpp"
#include "compiler/sema/statements.hpp"

namespace shaderkiln {

using enum TokenKind;

// statement: attributes (compound | if | switch | loop | jump | simple)
Stmt* Parser::statement() {
    const NestingGuard guard = nest();
    const SourceLoc first = tokens_.loc();
    return from(first, statementAfter(attributes()));
}

Stmt* Parser::statementAfter(std::vector<AttributeUse> written) {
    tokens_.adoptForeignKeyword();
    const Keyword keyword = tokens_.keyword();
    if (keyword == Keyword::If) return ifStatement(std::move(written));
    if (keyword == Keyword::Switch) return switchStatement(std::move(written));
    if (keyword == Keyword::For || keyword == Keyword::While || keyword == Keyword::Do)
        return loopStatement(std::move(written));
    if (!written.empty()) tokens_.fail("a loop, 'if' or 'switch' after the attribute");

    if (keyword == Keyword::Case || keyword == Keyword::Default) {
        checker_.error(tokens_.loc(), Diag::ControlFlow, "a label must stand directly within a switch");
        caseLabel();
        return nullptr;
    }
    if (jumpKeywords.has(keyword)) return jumpStatement();
    return tokens_.at(LeftBrace) ? compound(Scoping::Own) : simpleStatement();
}

// simple: declaration | expression? ';'
Stmt* Parser::simpleStatement() {
    if (tokens_.accept(Semicolon)) return nullptr;
    const SourceLoc loc = tokens_.loc();
    const bool startsWithUnknownType = tokens_.atIdentifier() && tokens_.atIdentifier(1);
    if (atQualifier() || atType() || tokens_.keyword() == Keyword::Precision || startsWithUnknownType) {
        DeclarationStmt* declared = declaration();
        if (!pendingConstructor_) return declared ? declared : make(DeclarationStmt{{StmtKind::Declaration, loc}});
    }
    Expr* expr = checkDiscarded(checker_, expression());
    tokens_.expect(Semicolon);
    return expr ? make(ExpressionStmt{{StmtKind::Expression, loc}, expr}) : nullptr;
}

/// The body of a conditional or a loop.
Stmt* Parser::branch(Scoping scoping) {
    const Within branching(checker_.body.branches);
    const NestedScope scope(checker_.scopes, scoping);
    return tokens_.at(LeftBrace) ? compound(Scoping::Shared) : statement();
}

// compound: '{' statement* '}'
BlockStmt* Parser::compound(Scoping scoping) {
    const NestedScope scope(checker_.scopes, scoping);
    const SourceLoc loc = tokens_.expect(LeftBrace);
    const std::span<Stmt*> statements = statementsUntilBrace(Labels::Refused);
    return from(loc, make(BlockStmt{{StmtKind::Block, loc}, statements, tokens_.take().loc}));
}

std::span<Stmt*> Parser::statementsUntilBrace(Labels labels) {
    const bool takesLabels = labels == Labels::Taken;
    const bool startsUnreachable = checker_.body.followsJump;
    const int depth = tokens_.braces().depth();
    SmallVector<Stmt*, 16> statements;
    while (!tokens_.at(RightBrace)) {
        try {
            if (tokens_.at(End)) tokens_.fail("'}'");
            const SourceLoc loc = tokens_.loc();
            const bool isLabel =
                takesLabels && (tokens_.keyword() == Keyword::Case || tokens_.keyword() == Keyword::Default);
            Stmt* next = isLabel ? from(loc, caseLabel()) : statement();
            if (isLabel) checker_.body.followsJump = startsUnreachable;
            if (next && leavesBlock(*next)) checker_.body.followsJump = true;
            // After a label even an empty statement counts.
            if (!next && takesLabels && !statements.empty()) next = make(DeclarationStmt{{StmtKind::Declaration, loc}});
            if (next) statements.push_back(next);
        } catch (const SyntaxError&) {
            pendingConstructor_ = nullptr;
            checker_.body.hasReturned = checker_.body.hasReturned || !checker_.body.function->returnType->isVoid();
            tokens_.recover(depth);
        }
    }
    checker_.body.followsJump = startsUnreachable;
    return checker_.arena.copy(statements);
}

// if: 'if' '(' expression ')' statement ('else' statement)?
Stmt* Parser::ifStatement(std::vector<AttributeUse> attributes) {
    // A chain of `else if` may be thousands long, so it is read in a loop.
    Stmt* first = nullptr;
    for (Stmt** link = &first;;) {
        IfStmt* current = make(IfStmt{{StmtKind::If, tokens_.take().loc}});
        *link = current;
        current->attributes = attributesFor(checker_, AttributeSubject::Selection, std::exchange(attributes, {}));
        tokens_.expect(LeftParen);
        current->condition = checkCondition(checker_, expression());
        tokens_.expect(RightParen);
        current->then = branch(Scoping::Own);
        if (!tokens_.accept(Keyword::Else)) return first;
        link = &current->otherwise;
        if (tokens_.keyword() != Keyword::If) {
            *link = branch(Scoping::Own);
            return first;
        }
    }
}

// switch: 'switch' '(' expression ')' '{' (label | statement)* '}'
Stmt* Parser::switchStatement(std::vector<AttributeUse> attributes) {
    SwitchStmt* result = make(SwitchStmt{{StmtKind::Switch, tokens_.take().loc}});
    result->attributes = attributesFor(checker_, AttributeSubject::Selection, std::move(attributes));
    tokens_.expect(LeftParen);
    result->selector = checkSelector(checker_, expression());
    tokens_.expect(RightParen);
    tokens_.expect(LeftBrace);

    const Within switching(checker_.body.switches);
    const Within branching(checker_.body.branches);
    const NestedScope scope(checker_.scopes);
    result->statements = statementsUntilBrace(Labels::Taken);
    tokens_.take();
    checkSwitch(checker_, *result);
    return result;
}

// label: ('case' expression | 'default') ':'
Stmt* Parser::caseLabel() {
    const bool isDefault = tokens_.keyword() == Keyword::Default;
    const SourceLoc loc = tokens_.take().loc;
    Expr* label = isDefault ? nullptr : expression();
    tokens_.expect(Colon);
    return make(CaseStmt{{StmtKind::Case, loc}, label});
}

// loop: 'for' '(' simple condition? ';' expression? ')' statement | 'while' '(' condition ')' statement
//     | 'do' statement 'while' '(' expression ')' ';'
Stmt* Parser::loopStatement(std::vector<AttributeUse> attributes) {
    using Form = LoopStmt::Form;
    const Keyword keyword = tokens_.keyword();
    LoopStmt& loop = *make(LoopStmt{{StmtKind::Loop, tokens_.take().loc}});
    loop.form = keyword == Keyword::For ? Form::For : keyword == Keyword::While ? Form::While : Form::DoWhile;
    loop.attributes = attributesFor(checker_, AttributeSubject::Loop, std::move(attributes));
    const NestedScope scope(checker_.scopes);
    if (loop.form != Form::DoWhile) {
        tokens_.expect(LeftParen);
        if (loop.form == Form::For) loop.start = simpleStatement();
        if (loop.form == Form::While || !tokens_.at(Semicolon)) loopCondition(loop);
        if (loop.form == Form::For) {
            tokens_.expect(Semicolon);
            if (!tokens_.at(RightParen)) loop.step = checkDiscarded(checker_, expression());
        }
        tokens_.expect(RightParen);
    }

    std::vector<const Variable*>& indices = checker_.body.loopIndices;
    const size_t outerIndices = indices.size();
    if (const Variable* index = checkLoopLimits(checker_, loop)) indices.push_back(index);
    const Within looping(checker_.body.loops);
    loop.body = branch(loop.form == Form::DoWhile ? Scoping::Own : Scoping::Shared);
    indices.resize(outerIndices);

    if (loop.form == Form::DoWhile) {
        if (!tokens_.accept(Keyword::While)) tokens_.fail("'while'");
        loop.conditionLoc = tokens_.expect(LeftParen);
        loop.condition = checkCondition(checker_, expression());
        tokens_.expect(RightParen);
        tokens_.expect(Semicolon);
    }
    return &loop;
}

// condition: expression | qualifiers type NAME '=' initializer
void Parser::loopCondition(LoopStmt& loop) {
    if (atQualifier() || atType()) {
        const SourceLoc first = tokens_.loc();
        const WrittenQualifiers written = qualifiers();
        const Type* type = typeSpecifier();
        if (written.loc || !tokens_.at(LeftParen)) {
            const Token name = tokens_.expectIdentifier();
            const SourceLoc equals = tokens_.expect(Equal);
            const WrittenInitializer value = initializer();
            const Declarator declared = declareVariable(checker_, written, type, {name.name, name.loc}, &value, equals);
            loop.conditionVariable = declared.variable;
            loop.condition = checkCondition(checker_, initializationOf(checker_, declared));
            return;
        }
        deferConstructor(type, first);
    }
    loop.condition = checkCondition(checker_, expression());
}

// jump: 'return' expression ';' | KEYWORD ';'
Stmt* Parser::jumpStatement() {
    const Keyword keyword = tokens_.keyword();
    JumpStmt* jump = make(JumpStmt{{StmtKind::Jump, tokens_.take().loc}, keyword});
    if (keyword == Keyword::Return && !tokens_.at(Semicolon)) jump->value = expression();
    checkJump(checker_, *jump);
    tokens_.expect(Semicolon);
    return jump;
}

// attributes: ('[' '[' NAME arguments? (',' NAME arguments?)* ']' ']')*
std::vector<AttributeUse> Parser::attributes() {
    std::vector<AttributeUse> list;
    while (tokens_.at(LeftBracket) && tokens_.at(LeftBracket, 1)) {
        checker_.require(Feature::Attributes, tokens_.take().loc);
        tokens_.take();
        do {
            const Token name = tokens_.expectIdentifier();
            SourceLoc end;
            const std::span<Expr*> values = tokens_.at(LeftParen) ? arguments(end) : std::span<Expr*>();
            if (const auto use = checkAttribute(checker_, name.name, values, name.loc)) list.push_back(*use);
        } while (tokens_.accept(Comma));
        tokens_.expect(RightBracket);
        tokens_.expect(RightBracket);
    }
    return list;
}

}  // namespace shaderkiln
