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
    explicit LiveWalk(std::function<void(const Expr&)> visit) : visit_(std::move(visit)) {}

    void walk(const Expr* root) {
        std::vector<const Expr*> rest(root ? 1 : 0, root);
        while (!rest.empty()) {
            const Expr& expr = *rest.back();
            rest.pop_back();
            visit_(expr);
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

private:
    std::function<void(const Expr&)> visit_;
};

std::map<const Variable*, const Expr*> globalInitializers(const Shader& shader) {
    std::map<const Variable*, const Expr*> initializers;
    for (const Shader::Item& item : shader.items) {
        if (std::holds_alternative<Function*>(item)) continue;
        for (const Declarator& declarator : std::get<const DeclarationStmt*>(item)->declarators) {
            initializers[&declarator.variable->canonical()] = declarator.initializer;
        }
    }
    return initializers;
}

}  // namespace

void forEachLiveExpr(const Shader& shader, const std::function<void(const Expr&)>& visit) {
    LiveWalk live(visit);
    for (const Shader::Item& item : shader.items) live.walk(&codeOf(item));
}

std::set<const Variable*> liveGlobals(const Shader& shader) {
    std::set<const Variable*> globals;
    std::set<const Function*> functions;
    std::vector<std::variant<const Stmt*, const Expr*>> pending;
    std::map<const Variable*, const Expr*> initializers = globalInitializers(shader);
    const auto reach = [&](const Function& function) {
        if (functions.insert(&function).second) pending.emplace_back(function.body);
    };
    LiveWalk live([&](const Expr& expr) {
        if (expr.is(ExprKind::Call)) reach(expr.function()->definition());
        if (!expr.is(ExprKind::Variable) || expr.variable()->scope != VariableScope::Global) return;
        const Variable* global = &expr.variable()->canonical();
        if (globals.insert(global).second) pending.emplace_back(initializers[global]);
    });

    for (const Shader::Item& item : shader.items) {
        // Without an entry point, any function may be called from outside.
        Function* const* function = std::get_if<Function*>(&item);
        if (function && (!shader.entryPoint || *function == shader.entryPoint)) reach(**function);
    }
    while (!pending.empty()) {
        const auto code = pending.back();
        pending.pop_back();
        std::visit([&](const auto* node) { live.walk(node); }, code);
    }
    return globals;
}

}  // namespace shaderkiln
