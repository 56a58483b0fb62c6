#include "compiler/lint/lint.hpp"

namespace shaderkiln {
namespace {

/// The ways in which control can leave a statement, and stay in the function.
struct Exits {
    bool completes = true;
    bool breaks = false;
    bool continues = false;

    Exits operator|(const Exits& other) const {
        return {completes || other.completes, breaks || other.breaks, continues || other.continues};
    }
};

constexpr Exits noExit{false};

bool isKnownToBe(const Expr& condition, bool truth) {
    return condition.isConstant() && condition.values()[0].truth() == truth;
}

class ControlFlow {
public:
    explicit ControlFlow(Workspace& workspace) : workspace_(workspace) {}

    Exits exitsOf(const Stmt* stmt) {
        if (!stmt) return {};
        switch (stmt->kind) {
            case StmtKind::Block: return exitsOf(stmt->as<BlockStmt>().statements);
            case StmtKind::If: return exitsOf(stmt->as<IfStmt>());
            case StmtKind::Loop: return exitsOf(stmt->as<LoopStmt>());
            case StmtKind::Switch: return exitsOf(stmt->as<SwitchStmt>());
            case StmtKind::Jump: {
                const Keyword keyword = stmt->as<JumpStmt>().keyword;
                return {keyword == Keyword::Demote, keyword == Keyword::Break, keyword == Keyword::Continue};
            }
            case StmtKind::Expression: {
                const Expr& expr = *stmt->as<ExpressionStmt>().expr;
                const Hook hook = expr.is(ExprKind::BuiltinCall) ? expr.overload().lowering->hook : Hook::None;
                return {hook != Hook::Terminator && hook != Hook::Abort};
            }
            case StmtKind::Declaration:
            case StmtKind::Case: break;
        }
        return {};
    }

private:
    Exits exitsOf(std::span<Stmt* const> statements) {
        Exits all;
        const Stmt* previous = nullptr;
        for (const Stmt* stmt : statements) {
            if (stmt->kind == StmtKind::Case) all.completes = true;
            if (all.completes) {
                all = Exits{false, all.breaks, all.continues} | exitsOf(stmt);
                previous = stmt;
            } else if (previous && stmt->range.first) {
                reportUnreachable(*stmt, *std::exchange(previous, nullptr));
            }
        }
        return all;
    }

    /// In a loop, since a chain of `else if` may be thousands long.
    Exits exitsOf(const IfStmt& first) {
        Exits all = noExit;
        const Stmt* rest = &first;
        for (; rest && rest->kind == StmtKind::If; rest = rest->as<IfStmt>().otherwise) {
            const auto& choice = rest->as<IfStmt>();
            if (!isKnownToBe(*choice.condition, false)) all = all | exitsOf(choice.then);
            if (isKnownToBe(*choice.condition, true)) return all;
        }
        return all | exitsOf(rest);
    }

    Exits exitsOf(const LoopStmt& loop) {
        const Exits body = exitsOf(loop.body);
        const bool isTested = loop.form != LoopStmt::Form::DoWhile || body.completes || body.continues;
        const bool canFail = loop.condition != nullptr && !isKnownToBe(*loop.condition, true);
        return {body.breaks || (isTested && canFail)};
    }

    Exits exitsOf(const SwitchStmt& choice) {
        const Exits body = exitsOf(choice.statements);
        const bool hasDefault = std::ranges::any_of(choice.statements, [](const Stmt* stmt) {
            return stmt->kind == StmtKind::Case && !stmt->as<CaseStmt>().label;
        });
        return {body.completes || body.breaks || !hasDefault, false, body.continues};
    }

    void reportUnreachable(const Stmt& stmt, const Stmt& cause) {
        // A constant condition may be another in another variant. A `break` or a `return` for good measure is a habit,
        // and so is the one that keeps a value from seeming to be missing.
        if (cause.kind != StmtKind::Jump || stmt.kind == StmtKind::Jump) return;
        const std::optional<std::string_view> between = textBetween(workspace_.sources, cause.loc, stmt.range.first);
        if (!between || between->find('#') != std::string_view::npos) return;
        workspace_.diagnostics.remark(stmt.range.first, Diag::Unreachable, "this is never run")
            .over(stmt.range)
            .note(cause.loc, "it follows this");
    }

    Workspace& workspace_;
};

}  // namespace

void lintControlFlow(Workspace& workspace, const Function& function) {
    const bool reachesEnd = ControlFlow(workspace).exitsOf(function.body).completes;
    if (!reachesEnd || function.returnType->isVoid()) return;
    workspace.diagnostics
        .remark(function.body->end, Diag::MissingReturn, "'{}' can reach its end without returning a value",
                function.name)
        .note(function.loc, "it returns {}", *function.returnType);
}

}  // namespace shaderkiln
