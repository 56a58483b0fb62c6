#include "compiler/sema/core/loop_limits.hpp"

namespace shaderkiln {
namespace {

bool isVariable(const Expr& expr, const Variable* variable) {
    return expr.is(ExprKind::Variable) && expr.variable() == variable;
}

/// The `i` of `for (int i = CONSTANT; ...`, or null.
const Variable* declaredIndex(const Stmt* start) {
    if (!start || start->kind != StmtKind::Declaration) return nullptr;
    const std::span<const Declarator> declarators = start->as<DeclarationStmt>().declarators;
    if (declarators.size() != 1 || !declarators[0].initializer || !declarators[0].initializer->isConstant())
        return nullptr;
    const Type& type = *declarators[0].variable->type;
    return type.isScalar(Scalar::Int) || type.isScalar(Scalar::Float) ? declarators[0].variable : nullptr;
}

bool comparesWithConstant(const Expr* condition, const Variable* index) {
    return condition != nullptr && isComparison(condition->op) && isVariable(condition->operand(), index) &&
           condition->operand(1).isConstant();
}

bool stepsByConstant(const Expr* step, const Variable* index) {
    if (!step || step->operands.empty() || !isVariable(step->operand(), index)) return false;
    const bool adds = step->is(ExprKind::Assign) && (step->op == Operator::Add || step->op == Operator::Subtract);
    return isIncrement(step->op) || (adds && step->operand(1).isConstant());
}

Limit governingLimit(const Checker& checker, const Expr& base) {
    const Storage storage = storageOf(base);
    const bool inVertex = checker.stage() == Stage::Vertex;
    if (base.type->innermost().isOpaque()) return Limit::GeneralSamplerIndexing;
    if (storage == Storage::Uniform) return Limit::GeneralUniformIndexing;
    if (storage == Storage::In && inVertex) return Limit::GeneralAttributeMatrixVectorIndexing;
    if (storage == Storage::In || storage == Storage::Out) return Limit::GeneralVaryingIndexing;
    return base.isConstant() ? Limit::GeneralConstantMatrixVectorIndexing : Limit::GeneralVariableIndexing;
}

}  // namespace

const Variable* checkLoopLimits(Checker& checker, const LoopStmt& loop) {
    // GLSL ES 1.00, appendix A §4
    if (checker.has(Feature::GeneralLoopsAndIndices)) return nullptr;
    if (loop.form != LoopStmt::Form::For) {
        if (checker.limit(loop.form == LoopStmt::Form::While ? Limit::WhileLoops : Limit::DoWhileLoops) == 0) {
            checker.error(loop.loc, Diag::LoopLimit, "the limits do not allow this kind of loop; use 'for'");
        }
        return nullptr;
    }
    if (checker.limit(Limit::NonInductiveForLoops) != 0) return nullptr;
    const Variable* index = declaredIndex(loop.start);
    if (!index || !comparesWithConstant(loop.condition, index) || !stepsByConstant(loop.step, index)) {
        checker.error(loop.loc, Diag::LoopLimit,
                      "the limits allow only loops like 'for (int i = CONSTANT; i < CONSTANT; i += CONSTANT)'");
    }
    return index;
}

void checkIndexLimits(Checker& checker, const Expr& base, const Expr& index, SourceLoc loc) {
    const Limit limit = governingLimit(checker, base);
    if (checker.limit(limit) != 0 || (limit == Limit::GeneralUniformIndexing && checker.stage() == Stage::Vertex))
        return;
    bool allowed = true;
    forEachExpr(index, [&](const Expr& part) {
        const bool isOtherVariable =
            part.is(ExprKind::Variable) && std::ranges::count(checker.body.loopIndices, part.variable()) == 0;
        allowed = allowed && !isOtherVariable && !part.is(ExprKind::Call);
    });
    if (!allowed) checker.error(loc, Diag::LoopLimit, "the limits allow only constants and loop indices in this index");
}

}  // namespace shaderkiln
