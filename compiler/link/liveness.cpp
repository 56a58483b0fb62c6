#include "compiler/link/liveness.hpp"

namespace shaderkiln {
namespace {

/// The statements from the label that a constant selects, up to the first `break` among them.
std::span<Stmt* const> selectedStatements(const SwitchStmt& choice) {
    const std::span<Stmt* const> all = choice.statements;
    if (!choice.selector->isConstant()) return all;
    const auto findLabel = [&](auto fits) {
        return std::ranges::find_if(all, [&](const Stmt* stmt) {
            return stmt && stmt->kind == StmtKind::Case && fits(stmt->as<CaseStmt>().label);
        });
    };
    auto first = findLabel([&](const Expr* label) {
        return label && label->isConstant() && label->values()[0].bits() == choice.selector->values()[0].bits();
    });
    if (first == all.end()) first = findLabel([](const Expr* label) { return label == nullptr; });
    return {first, std::find_if(first, all.end(), [](const Stmt* stmt) {
                return stmt && stmt->kind == StmtKind::Jump && stmt->as<JumpStmt>().keyword == Keyword::Break;
            })};
}

class LiveWalk {
public:
    LiveWalk(const Shader& shader, const std::function<void(const Expr&)>& visit) : visit_(visit) {
        for (const Shader::Item& item : shader.items) {
            if (Function* const* function = std::get_if<Function*>(&item)) {
                // Without an entry point, any function may be called from outside.
                if (!shader.entryPoint) reach(**function);
                continue;
            }
            for (const Declarator& declarator : std::get<const DeclarationStmt*>(item)->declarators) {
                if (declarator.initializer) initializers_[&declarator.variable->canonical()] = declarator.initializer;
            }
        }
        if (shader.entryPoint) reach(*shader.entryPoint);
    }

    void run() {
        while (!pending_.empty()) {
            const Code code = pending_.back();
            pending_.pop_back();
            std::visit([&](const auto* node) { walk(node); }, code);
        }
    }

private:
    using Code = std::variant<const Stmt*, const Expr*>;

    void reach(const Function& function) {
        if (reached_.insert(&function).second) pending_.emplace_back(function.body);
    }

    void walk(const Expr* root) {
        std::vector<const Expr*> rest(root ? 1 : 0, root);
        while (!rest.empty()) {
            const Expr& expr = *rest.back();
            rest.pop_back();
            visit_(expr);
            if (expr.is(ExprKind::Call)) reach(expr.function()->definition());
            if (expr.is(ExprKind::Variable)) {
                if (auto entry = initializers_.extract(&expr.variable()->canonical())) {
                    pending_.emplace_back(entry.mapped());
                }
            }
            if (expr.is(ExprKind::Conditional) && expr.operand().isConstant()) {
                rest.push_back(&expr.operand(expr.operand().values()[0].truth() ? 1 : 2));
            } else {
                rest.insert(rest.end(), expr.operands.rbegin(), expr.operands.rend());
            }
        }
    }

    void walk(const IfStmt& choice) {
        const Expr& condition = *choice.condition;
        walk(&condition);
        if (!condition.isConstant() || condition.values()[0].truth()) walk(choice.then);
        if (!condition.isConstant() || !condition.values()[0].truth()) walk(choice.otherwise);
    }

    void walk(const LoopStmt& loop) {
        walk(loop.start);
        walk(loop.condition);
        walk(loop.body);
        walk(loop.step);
    }

    void walk(const Stmt* stmt) {
        if (!stmt) return;
        switch (stmt->kind) {
            case StmtKind::Expression: walk(stmt->as<ExpressionStmt>().expr); break;
            case StmtKind::Declaration:
                for (const Declarator& declarator : stmt->as<DeclarationStmt>().declarators) {
                    walk(declarator.initializer);
                }
                break;
            case StmtKind::Block:
                for (const Stmt* inner : stmt->as<BlockStmt>().statements) walk(inner);
                break;
            case StmtKind::If: walk(stmt->as<IfStmt>()); break;
            case StmtKind::Loop: walk(stmt->as<LoopStmt>()); break;
            case StmtKind::Switch:
                walk(stmt->as<SwitchStmt>().selector);
                for (const Stmt* inner : selectedStatements(stmt->as<SwitchStmt>())) walk(inner);
                break;
            case StmtKind::Jump: walk(stmt->as<JumpStmt>().value); break;
            case StmtKind::Case: break;
        }
    }

    const std::function<void(const Expr&)>& visit_;
    std::map<const Variable*, const Expr*> initializers_;  ///< Of the globals that no live code has mentioned yet.
    std::set<const Function*> reached_;
    std::vector<Code> pending_;
};

}  // namespace

void forEachLiveExpr(const Shader& shader, const std::function<void(const Expr&)>& visit) {
    LiveWalk(shader, visit).run();
}

std::set<const Variable*> liveGlobals(const Shader& shader) {
    std::set<const Variable*> live;
    forEachLiveExpr(shader, [&](const Expr& expr) {
        if (expr.is(ExprKind::Variable) && expr.variable()->scope == VariableScope::Global) {
            live.insert(&expr.variable()->canonical());
        }
    });
    return live;
}

}  // namespace shaderkiln
