// `parse` knows GLSL's grammar and none of its rules. It builds the statements, and leaves expressions and declarations
// to `sema`, which it calls as it goes: whether a name is a type depends on the declarations before it. Its recursion
// is bounded, and it reads long chains of operators and of `else if` in loops.

#pragma once

#include "compiler/parse/token_stream.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

/// Recursive descent over one unit. It knows the grammar only: each construct goes to the checker as it completes.
class Parser {
public:
    Parser(Preprocessor& preprocessor, Checker& checker) : tokens_(preprocessor, checker), checker_(checker) {}

    /// Takes in the directives before the first token, which settle the stage.
    void readFirstToken() { tokens_.peek(); }
    void parseUnit();

private:
    NestingGuard nest() { return {nesting_, checker_.workspace.diagnostics, tokens_.loc()}; }

    template <typename Node>
    Node* make(Node node) {
        return checker_.arena.make(node);
    }

    /// Gives a node that has just been completed its range.
    template <typename Node>
    Node* from(SourceLoc first, Node* node) {
        if (node) node->range = tokens_.rangeFrom(first);
        return node;
    }

    /// An error that the construct has caused is about all of it.
    Expr* from(SourceLoc first, Expr* expr) {
        expr->range = tokens_.rangeFrom(first);
        if (expr->is(ExprKind::Error)) [[unlikely]]
            checker_.blame(expr->loc, expr->range);
        return expr;
    }

    // parse_expressions.cpp
    Expr* expression();
    Expr* assignment();
    Expr* assignmentAfter(SourceLoc first, Expr* operand);
    Expr* conditional();
    Expr* conditionalAfter(SourceLoc first, Expr* operand);
    Expr* binary(int minimumPrecedence);
    Expr* binaryAfter(SourceLoc first, Expr* left, int minimumPrecedence);
    Expr* compoundUnary();
    Expr* unary();
    Expr* postfix(SourceLoc first, Expr* operand) {
        using enum TokenKind;
        constexpr TokenSet suffixes = {LeftBracket, Dot, PlusPlus, MinusMinus};
        return suffixes.has(tokens_.peek().kind) ? suffixesOf(first, operand) : operand;
    }
    Expr* suffixesOf(SourceLoc first, Expr* operand);
    Expr* suffixed(Expr* operand);
    Expr* primary();
    Expr* atom();
    Expr* nameOrCall();
    Expr* castOrParenthesized();
    Expr* constructor(const Type* type, SourceLoc loc);
    SourceLoc startOfExpression() { return pendingConstructor_ ? pendingConstructorLoc_ : tokens_.loc(); }
    void deferConstructor(const Type* type, SourceLoc loc);
    std::span<Expr*> arguments(SourceLoc& end);

    // parse_types.cpp
    bool atQualifier();
    bool atType();
    const Type* typeNamed(Name name);
    void subroutineTypes(WrittenQualifiers& written);
    WrittenQualifiers qualifiers();
    void layout(WrittenQualifiers& written);
    Intrinsic* intrinsic();
    const Type* typeSpecifier();
    const Type* plainType();
    const Type* structSpecifier();
    const Type* parameterizedType(Shape shape, SourceLoc loc);
    const Type* inlineBlock(WrittenQualifiers& written);
    std::vector<WrittenMember> members();

    std::span<const ArraySize> dimensions();

    // parse_declarations.cpp
    /// Null unless variables are declared.
    DeclarationStmt* declaration();
    void precisionStatement();
    bool declarationWithoutType(const WrittenQualifiers& written);
    void block(const WrittenQualifiers& written);
    DeclarationStmt* declarators(const WrittenQualifiers& written, const Type* type, SourceLoc loc);
    WrittenInitializer initializer();
    void function(const WrittenQualifiers& written, const Type* returnType, const Token& name);
    void defineFunction(const WrittenQualifiers& written, const Function& header);
    std::span<Variable*> parameters();

    // parse_statements.cpp
    Stmt* statement();
    Stmt* statementAfter(std::vector<AttributeUse> written);
    Stmt* simpleStatement();
    Stmt* branch(Scoping scoping);
    BlockStmt* compound(Scoping scoping);
    enum class Labels : uint8_t { Refused, Taken };
    std::span<Stmt*> statementsUntilBrace(Labels labels);
    Stmt* ifStatement(std::vector<AttributeUse> attributes);
    Stmt* switchStatement(std::vector<AttributeUse> attributes);
    Stmt* caseLabel();
    Stmt* loopStatement(std::vector<AttributeUse> attributes);
    void loopCondition(LoopStmt& loop);
    Stmt* jumpStatement();
    std::vector<AttributeUse> attributes();

    TokenStream tokens_;
    Checker& checker_;
    /// A type that began a statement and turned out to be a constructor's. `primary` takes it.
    const Type* pendingConstructor_ = nullptr;
    SourceLoc pendingConstructorLoc_;
    /// Those in front of the function that is about to be declared.
    std::vector<AttributeUse> leadingAttributes_;
    std::vector<WrittenMember> spareMembers_;  ///< The latest structure's list, whose memory the next one takes.
    int nesting_ = 0;
    int recordNesting_ = 0;
    bool inParameters_ = false;
};

/// Adds one to a counter for as long as it lives.
class Within {
public:
    explicit Within(int& counter) : counter_(++counter) {}
    Within(const Within&) = delete;
    Within& operator=(const Within&) = delete;
    ~Within() { --counter_; }

private:
    int& counter_;
};

}  // namespace shaderkiln
