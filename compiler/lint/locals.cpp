#include "compiler/base/hash_table.hpp"
#include "compiler/base/text.hpp"
#include "compiler/lint/lint.hpp"

namespace shaderkiln {
namespace {

bool containsWord(std::string_view text, std::string_view word) {
    for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const size_t end = at + word.size();
        if ((at == 0 || !isIdentifierPart(text[at - 1])) && (end == text.size() || !isIdentifierPart(text[end])))
            return true;
    }
    return false;
}

bool isWrittenByCall(const Expr& call, size_t index) {
    if (call.is(ExprKind::Call)) {
        const Variable& parameter = *call.function()->parameters[index];
        return parameter.direction != Direction::In || parameter.qualifiers.has(Flag::SpirvByReference);
    }
    const lang::Run<lang::Parameter> parameters = call.overload().parameters;
    return index >= parameters.size() || parameters[index].direction != Direction::In;
}

/// Goes through a function in the order of its text, and finds the variables whose first mention is a read. No path has
/// written them by then, unless it comes round a loop.
class EarlyReads {
public:
    explicit EarlyReads(Workspace& workspace) : diagnostics_(workspace.diagnostics) {}

    void walk(const Function& function) {
        for (const Variable* parameter : function.parameters) {
            if (parameter->direction == Direction::Out) declare(*parameter);
        }
        walk(function.body);
    }

private:
    struct Unwritten {
        bool holds = false;
        int loops = 0;  ///< Those around its declaration.
    };

    /// Sets what is known of the code within for as long as it lives.
    class Region {
    public:
        explicit Region(int& guardedLoops) : guardedLoops_(guardedLoops), outer_(guardedLoops) {}
        Region(const Region&) = delete;
        Region& operator=(const Region&) = delete;
        ~Region() { guardedLoops_ = outer_; }

    private:
        int& guardedLoops_;
        int outer_;
    };

    void declare(const Variable& variable) {
        if (containsOpaque(*variable.type)) return;
        unwritten_[&variable] = {true, loops_};
        ++open_;
    }

    void walk(const Stmt* stmt) {
        if (!stmt) return;
        switch (stmt->kind) {
            case StmtKind::Expression:
                // A bare name does nothing with its value.
                if (const Expr* expr = stmt->as<ExpressionStmt>().expr; !expr->is(ExprKind::Variable)) read(expr);
                break;
            case StmtKind::Declaration:
                for (const Declarator& declarator : stmt->as<DeclarationStmt>().declarators) {
                    read(declarator.initializer);
                    const Variable& variable = *declarator.variable;
                    if (!declarator.initializer && variable.qualifiers.storage != Storage::Const) declare(variable);
                }
                break;
            case StmtKind::Block:
                for (const Stmt* inner : stmt->as<BlockStmt>().statements) walk(inner);
                break;
            case StmtKind::If: walk(stmt->as<IfStmt>()); break;
            case StmtKind::Loop: walk(stmt->as<LoopStmt>()); break;
            case StmtKind::Switch: {
                read(stmt->as<SwitchStmt>().selector);
                const Region region(guardedLoops_);
                guardedLoops_ = loops_;
                for (const Stmt* inner : stmt->as<SwitchStmt>().statements) walk(inner);
                break;
            }
            case StmtKind::Jump:
                read(stmt->as<JumpStmt>().value);
                skipsRounds_ |= stmt->as<JumpStmt>().keyword == Keyword::Continue;
                break;
            case StmtKind::Case: break;
        }
    }

    void walk(const IfStmt& first) {
        const Region region(guardedLoops_);
        const Stmt* rest = &first;
        for (; rest && rest->kind == StmtKind::If; rest = rest->as<IfStmt>().otherwise) {
            read(rest->as<IfStmt>().condition);
            guardedLoops_ = loops_;
            walk(rest->as<IfStmt>().then);
        }
        walk(rest);
    }

    void walk(const LoopStmt& loop) {
        walk(loop.start);
        const Region region(guardedLoops_);
        // An inner loop may have no rounds at first.
        guardedLoops_ = loops_++;
        if (loop.form != LoopStmt::Form::DoWhile) read(loop.condition);
        walk(loop.body);
        read(loop.step);
        if (loop.form == LoopStmt::Form::DoWhile) read(loop.condition);
        if (--loops_ == 0) skipsRounds_ = false;
    }

    void read(const Expr* root) {
        if (!root || open_ == 0) return;
        // The order within an expression is not followed. Its writes come first, but for that of the whole.
        const bool assigns = root->is(ExprKind::Assign) && root->op == Operator::None;
        const Expr* target = assigns ? &rootOf(root->operand()) : nullptr;
        bool branches = false;
        SmallVector<const Expr*, 8> mentions;
        forEachExpr(*root, [&](const Expr& expr) {
            branches |= expr.is(ExprKind::Conditional) || (expr.is(ExprKind::Binary) && logicalOperators.has(expr.op));
            if (expr.is(ExprKind::Variable) && &expr != target) mentions.push_back(&expr);
            const bool isCall = expr.is(ExprKind::Call) || expr.is(ExprKind::BuiltinCall);
            for (size_t index = 0; isCall && index < expr.operands.size(); ++index) {
                if (isWrittenByCall(expr, index)) settle(rootVariable(expr.operand(index)));
            }
            const bool isInnerAssignment = expr.is(ExprKind::Assign) && expr.op == Operator::None && &expr != root;
            if (isInnerAssignment || expr.is(ExprKind::Length)) settle(rootVariable(expr.operand()));
        });
        for (const Expr* mention : mentions) {
            const Variable& variable = *mention->variable();
            const std::optional<int> outerLoops = settle(&variable);
            if (!outerLoops) continue;
            const int guardedLoops = branches || skipsRounds_ ? loops_ : guardedLoops_;
            const bool mayWaitForLaterRound = guardedLoops > *outerLoops;
            if (mayWaitForLaterRound) continue;
            diagnostics_
                .remark(mention->loc, Diag::Uninitialized, "'{}' is read before anything is written to it",
                        variable.name)
                .note(variable.loc, "declared here");
        }
        if (target) settle(rootVariable(*target));
    }

    /// Stops watching the variable. Returns the number of loops around its declaration, if it was being watched.
    std::optional<int> settle(const Variable* variable) {
        const Unwritten* known = variable ? unwritten_.find(variable) : nullptr;
        if (!known || !known->holds) return std::nullopt;
        --open_;
        return std::exchange(unwritten_[variable], {}).loops;
    }

    Diagnostics& diagnostics_;
    PointerMap<Variable, Unwritten> unwritten_;
    size_t open_ = 0;  ///< The variables that are being watched.
    int loops_ = 0;
    int guardedLoops_ = 0;  ///< Of those, the outer ones whose first round need not get here.
    bool skipsRounds_ = false;
};

}  // namespace

void lintUnusedLocals(Workspace& workspace, const Function& function) {
    // Each costs a search of the function's text.
    int allowance = 100;
    forEachStmt(*function.body, [&](const Stmt& stmt) {
        if (stmt.kind != StmtKind::Declaration) return;
        for (const Declarator& declarator : stmt.as<DeclarationStmt>().declarators) {
            const Variable& variable = *declarator.variable;
            if (variable.used || allowance-- <= 0) continue;
            // Another variant may use it, in a group that is left out or in an argument that a macro drops.
            const std::optional<std::string_view> rest =
                textBetween(workspace.sources, variable.loc, function.body->end);
            if (!rest || containsWord(rest->substr(1), variable.name.text()) || containsWord(*rest, "include"))
                continue;
            workspace.diagnostics.remark(variable.loc, Diag::UnusedVariable, "'{}' is never used", variable.name);
        }
    });
}

void lintEarlyReads(Workspace& workspace, const Function& function) {
    EarlyReads(workspace).walk(function);
}

}  // namespace shaderkiln
