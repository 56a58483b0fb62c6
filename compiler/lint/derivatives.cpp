#include "compiler/base/hash_table.hpp"
#include "compiler/lint/lint.hpp"

namespace shaderkiln {
namespace {

// GLSL 4.60 §8.9 and §8.14.1: derivatives are undefined within non-uniform control flow.
bool takesDerivative(const Expr& expr) {
    if (!expr.is(ExprKind::BuiltinCall)) return false;
    const Hook hook = expr.overload().lowering->hook;
    const bool choosesLevel = (hook == Hook::Sample || hook == Hook::SampleProjective) && !expr.argument(Role::Lod) &&
                              !expr.argument(Role::Gradient) && expr.operand().type->shape.dim != Dim::Rect;
    return hook == Hook::Derivative || hook == Hook::QueryLod || choosesLevel;
}

bool isInterpolated(const Expr& expr) {
    const Variable* variable = rootVariable(expr);
    if (!variable || variable->qualifiers.storage != Storage::In || !expr.type->isNumeric()) return false;
    if (variable->isBuiltin())
        return variable->builtin->hasBuiltIn && variable->builtin->builtIn == spv::BuiltIn::FragCoord;
    return !flagsAlong(expr).hasAny({Flag::Flat, Flag::PerPrimitive, Flag::PerVertex, Flag::ExplicitInterpolation});
}

/// Follows, in the order of one function's text, which locals come from an interpolated input.
class Derivatives {
public:
    explicit Derivatives(Workspace& workspace) : diagnostics_(workspace.diagnostics) {}

    /// `cause` is the outermost condition around the statement that differs between fragments, or null.
    void walk(const Stmt* stmt, const Expr* cause) {
        for (; stmt && stmt->kind == StmtKind::If; stmt = stmt->as<IfStmt>().otherwise) {
            cause = under(stmt->as<IfStmt>().condition, cause);
            walk(stmt->as<IfStmt>().then, cause);
        }
        if (!stmt) return;
        switch (stmt->kind) {
            case StmtKind::Expression: evaluate(stmt->as<ExpressionStmt>().expr, cause); break;
            case StmtKind::Jump: evaluate(stmt->as<JumpStmt>().value, cause); break;
            case StmtKind::Declaration:
                for (const Declarator& declarator : stmt->as<DeclarationStmt>().declarators)
                    varies_[declarator.variable] = evaluate(declarator.initializer, cause);
                break;
            case StmtKind::Block:
                for (const Stmt* inner : stmt->as<BlockStmt>().statements) walk(inner, cause);
                break;
            case StmtKind::Loop:
                walk(stmt->as<LoopStmt>().start, cause);
                walk(stmt->as<LoopStmt>().body, under(stmt->as<LoopStmt>().condition, cause));
                break;
            case StmtKind::Switch:
                cause = under(stmt->as<SwitchStmt>().selector, cause);
                for (const Stmt* inner : stmt->as<SwitchStmt>().statements) walk(inner, cause);
                break;
            case StmtKind::If:
            case StmtKind::Case: break;
        }
    }

private:
    const Expr* under(const Expr* condition, const Expr* cause) {
        const bool varies = evaluate(condition, cause);
        return !cause && varies ? condition : cause;
    }

    /// Reports the derivatives in it, and returns whether its value differs between fragments.
    bool evaluate(const Expr* root, const Expr* cause) {
        if (!root) return false;
        const bool assigns = root->is(ExprKind::Assign) && root->op == Operator::None;
        bool varies = false;
        bool isEvenedOut = false;
        forEachExpr(assigns ? root->operand(1) : *root, [&](const Expr& expr) {
            const bool* known = expr.is(ExprKind::Variable) ? varies_.find(expr.variable()) : nullptr;
            varies |= (known && *known) || isInterpolated(expr);
            if (!expr.is(ExprKind::BuiltinCall)) return;
            const std::string_view name = expr.overload().lowering->name.view();
            isEvenedOut |= name.starts_with("subgroup") || name.find("Invocation") != std::string_view::npos;
            if (cause && takesDerivative(expr)) report(expr, *cause);
        });
        varies &= !isEvenedOut;
        const Variable* target = root->is(ExprKind::Assign) ? rootVariable(root->operand()) : nullptr;
        // A variable with one part that varies may have others that do not.
        if (target) varies_[target] = varies && root->operand().is(ExprKind::Variable);
        return varies;
    }

    void report(const Expr& call, const Expr& cause) {
        if (std::exchange(reportedCause_, &cause) == &cause) return;
        const lang::Lowering& function = *call.overload().lowering;
        diagnostics_
            .remark(
                call.range.first, Diag::DivergentDerivative,
                "'{}' takes a derivative, which is undefined where neighbouring fragments go different ways; move it "
                "before the branch{}",
                function.name.view(), function.hook == Hook::Sample ? ", or give it a level or gradients" : "")
            .over(call.range)
            .note(cause.range.first, "this depends on an interpolated input");
    }

    Diagnostics& diagnostics_;
    PointerMap<Variable, bool> varies_;
    const Expr* reportedCause_ = nullptr;
};

}  // namespace

void lintDerivatives(Workspace& workspace, const Function& function) {
    Derivatives(workspace).walk(function.body, nullptr);
}

}  // namespace shaderkiln
