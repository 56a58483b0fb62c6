#pragma once

#include <span>
#include <vector>

#include "compiler/ast/expr.hpp"

namespace shaderkiln {

enum class StmtKind : uint8_t { Expression, Declaration, Block, If, Loop, Switch, Case, Jump };

struct Stmt {
    StmtKind kind;
    SourceLoc loc;
    SourceRange range;

    template <typename Derived>
    const Derived& as() const {
        return static_cast<const Derived&>(*this);
    }
};

/// `[[unroll]]` and its like.
struct AttributeUse {
    Attribute attribute{};
    SourceLoc loc;
    uint32_t value = 0;
};
using Attributes = std::span<const AttributeUse>;

struct ExpressionStmt : Stmt {
    Expr* expr = nullptr;
};

struct Declarator {
    Variable* variable = nullptr;
    Expr* initializer = nullptr;  ///< Null unless code has to run for it.
    SourceLoc equals;
};

struct DeclarationStmt : Stmt {
    std::span<const Declarator> declarators;
};

struct BlockStmt : Stmt {
    std::span<Stmt* const> statements;
    SourceLoc end;
};

/// Here and below, an empty statement is null.
struct IfStmt : Stmt {
    Expr* condition = nullptr;
    Stmt* then = nullptr;
    Stmt* otherwise = nullptr;
    Attributes attributes;
};

struct LoopStmt : Stmt {
    enum class Form : uint8_t { For, While, DoWhile };

    Form form = Form::For;
    Stmt* start = nullptr;
    Expr* condition = nullptr;
    Variable* conditionVariable = nullptr;  ///< Of `while (bool b = ...)`, whose condition is then an assignment.
    SourceLoc conditionLoc;                 ///< Of a `do` loop.
    Expr* step = nullptr;
    Stmt* body = nullptr;
    Attributes attributes;
};

struct SwitchStmt : Stmt {
    Expr* selector = nullptr;
    std::span<Stmt* const> statements;  ///< Labels are at this level only, and no code precedes the first.
    Attributes attributes;
};

struct CaseStmt : Stmt {
    Expr* label = nullptr;  ///< Null for `default`.
};

struct JumpStmt : Stmt {
    Keyword keyword = Keyword::Return;
    Expr* value = nullptr;
};

/// Whether what follows it in its block is never run.
inline bool leavesBlock(const Stmt& stmt) {
    constexpr EnumSet<Keyword, uint64_t> leaving = {Keyword::Break, Keyword::Continue, Keyword::Return};
    return stmt.kind == StmtKind::Jump && leaving.has(stmt.as<JumpStmt>().keyword);
}

/// Visits a statement and all within it, in source order, without recursion.
template <typename Visit>
void forEachStmt(const Stmt& root, Visit visit) {
    std::vector<const Stmt*> pending = {&root};
    const auto later = [&](std::span<Stmt* const> children) {
        pending.insert(pending.end(), children.rbegin(), children.rend());
    };
    while (!pending.empty()) {
        const Stmt* stmt = pending.back();
        pending.pop_back();
        if (!stmt) continue;
        visit(*stmt);
        switch (stmt->kind) {
            case StmtKind::Block: later(stmt->as<BlockStmt>().statements); break;
            case StmtKind::Switch: later(stmt->as<SwitchStmt>().statements); break;
            case StmtKind::If: later(std::array{stmt->as<IfStmt>().then, stmt->as<IfStmt>().otherwise}); break;
            case StmtKind::Loop: later(std::array{stmt->as<LoopStmt>().start, stmt->as<LoopStmt>().body}); break;
            case StmtKind::Expression:
            case StmtKind::Declaration:
            case StmtKind::Case:
            case StmtKind::Jump: break;
        }
    }
}

/// Visits every expression and subexpression within a statement.
template <typename Visit>
void forEachExprIn(const Stmt& root, Visit visit) {
    const auto walk = [&](Expr* expr) {
        if (expr) forEachExpr(*expr, std::ref(visit));
    };
    forEachStmt(root, [&](const Stmt& stmt) {
        switch (stmt.kind) {
            case StmtKind::Expression: walk(stmt.as<ExpressionStmt>().expr); break;
            case StmtKind::Declaration:
                for (const Declarator& declarator : stmt.as<DeclarationStmt>().declarators)
                    walk(declarator.initializer);
                break;
            case StmtKind::If: walk(stmt.as<IfStmt>().condition); break;
            case StmtKind::Loop:
                walk(stmt.as<LoopStmt>().condition);
                walk(stmt.as<LoopStmt>().step);
                break;
            case StmtKind::Switch: walk(stmt.as<SwitchStmt>().selector); break;
            case StmtKind::Jump: walk(stmt.as<JumpStmt>().value); break;
            case StmtKind::Block:
            case StmtKind::Case: break;
        }
    });
}

}  // namespace shaderkiln
