#include "compiler/analysis/precise.hpp"

#include <set>

namespace shaderkiln {
namespace {

/// Indices of members, outermost first.
using Path = std::vector<uint32_t>;

struct Definition {
    Path path;
    Expr* target = nullptr;     ///< Null for a declaration.
    Expr* operation = nullptr;  ///< The assignment or increment.
    Expr* value = nullptr;      ///< Null for an increment.
};

Path pathOf(const Expr& access) {
    Path path;
    for (const Expr* step = &access; step->isAccess(); step = &step->operand()) {
        if (step->is(ExprKind::Member)) path.insert(path.begin(), step->memberIndex());
    }
    return path;
}

/// The variable that a chain of accesses starts at, even through a reference.
Variable* baseVariable(const Expr& access) {
    const Expr* step = &access;
    while (step->isAccess()) step = &step->operand();
    return step->is(ExprKind::Variable) ? step->variable() : nullptr;
}

bool canBeFused(const Expr& expr) {
    if (expr.is(ExprKind::BuiltinCall)) return expr.overload().is(spv::Op::Dot) || expr.overload().is(spv::Op::FMul);
    return (increments | basicArithmetic | OperatorSet{Operator::Negate, Operator::Modulo}).has(expr.op);
}

class Propagation {
public:
    void collect(const Stmt& root, bool returnsPrecise);
    void run();
    bool reachesGlobal() const { return reachesGlobal_; }

private:
    void noteDefinition(Expr& expr);
    void seed(Variable& variable, const Type& type, Path& path);
    void require(Variable* variable, Path path);
    void markValue(Expr& value, Path wanted);

    std::multimap<const Variable*, Definition> definitions_;
    std::set<const Variable*> seeded_;
    std::set<std::pair<Variable*, Path>> seen_;
    std::vector<std::pair<Variable*, Path>> pending_;
    std::vector<Expr*> preciseReturns_;
    bool reachesGlobal_ = false;
};

void Propagation::require(Variable* variable, Path path) {
    // A path through references can grow without end. Beyond this, the whole object is taken.
    constexpr size_t longestPath = 16;
    path.resize(std::min(path.size(), longestPath));
    const bool isFromOutside =
        variable->qualifiers.storage == Storage::Uniform || variable->qualifiers.storage == Storage::In;
    reachesGlobal_ |= variable->scope == VariableScope::Global &&
                      (!isFromOutside || kindsIn(*variable->type).has(TypeKind::Reference));
    if (seen_.emplace(variable, path).second) pending_.emplace_back(variable, std::move(path));
}

void Propagation::seed(Variable& variable, const Type& type, Path& path) {
    const Type& inner = type.innermost();
    if (!inner.isRecord() || !inner.record->hasPreciseMember) return;
    for (uint32_t index = 0; index < inner.members().size(); ++index) {
        path.push_back(index);
        if (inner.members()[index].qualifiers.has(Flag::Precise)) require(&variable, path);
        seed(variable, *inner.members()[index].type, path);
        path.pop_back();
    }
}

void Propagation::noteDefinition(Expr& expr) {
    const bool defines = expr.is(ExprKind::Assign) || isIncrement(expr.op);
    Variable* variable = defines ? baseVariable(expr.operand()) : nullptr;
    if (!variable) return;
    Path path = pathOf(expr.operand());
    if (flagsAlong(expr.operand()).has(Flag::Precise)) require(variable, path);
    definitions_.emplace(variable, Definition{std::move(path), &expr.operand(), &expr,
                                              expr.is(ExprKind::Assign) ? &expr.operand(1) : nullptr});
    if (Path root; seeded_.insert(variable).second) seed(*variable, *variable->type, root);
}

void Propagation::collect(const Stmt& root, bool returnsPrecise) {
    forEachExprIn(root, [&](Expr& expr) { noteDefinition(expr); });
    forEachStmt(root, [&](const Stmt& stmt) {
        if (stmt.kind == StmtKind::Jump && returnsPrecise && stmt.as<JumpStmt>().value) {
            preciseReturns_.push_back(stmt.as<JumpStmt>().value);
        }
        if (stmt.kind != StmtKind::Declaration) return;
        for (const Declarator& declarator : stmt.as<DeclarationStmt>().declarators) {
            if (!declarator.initializer) continue;
            Variable& variable = *declarator.variable;
            definitions_.emplace(&variable, Definition{.value = declarator.initializer});
            if (variable.qualifiers.has(Flag::Precise)) require(&variable, {});
            if (Path path; seeded_.insert(&variable).second) seed(variable, *variable.type, path);
        }
    });
}

/// `wanted` selects the part of the value that has to be precise.
void Propagation::markValue(Expr& value, Path wanted) {
    std::vector<std::pair<Expr*, Path>> pending;
    pending.emplace_back(&value, std::move(wanted));
    while (!pending.empty()) {
        auto [expr, part] = std::move(pending.back());
        pending.pop_back();
        if (Variable* variable = baseVariable(*expr)) {
            expr->isPrecise = expr->isPrecise || part.empty();
            Path path = pathOf(*expr);
            path.insert(path.end(), part.begin(), part.end());
            require(variable, std::move(path));
        } else if (expr->is(ExprKind::Construct) && expr->type->isRecord() && !part.empty()) {
            pending.emplace_back(&expr->operand(part[0]), Path(part.begin() + 1, part.end()));
        } else {
            expr->isPrecise = expr->isPrecise ||
                              (canBeFused(*expr) && !(isInteger(expr->type->scalar()) && expr->is(ExprKind::Binary)));
            for (Expr* operand : expr->operands) {
                pending.emplace_back(operand,
                                     sameType(operand->type->innermost(), expr->type->innermost()) ? part : Path());
            }
        }
    }
}

void Propagation::run() {
    for (Expr* value : preciseReturns_) markValue(*value, {});
    while (!pending_.empty()) {
        const auto [variable, path] = std::move(pending_.back());
        pending_.pop_back();
        if (path.empty()) variable->feedsPrecise = true;
        const auto [first, last] = definitions_.equal_range(variable);
        for (auto entry = first; entry != last; ++entry) {
            const Definition& definition = entry->second;
            const auto [wanted, defined] = std::ranges::mismatch(path, definition.path);
            if (wanted != path.end() && defined != definition.path.end()) continue;
            for (Expr* step = wanted == path.end() ? definition.target : nullptr; step;
                 step = step->isAccess() ? &step->operand() : nullptr) {
                step->isPrecise = step->isPrecise || pathOf(*step).size() >= path.size();
            }
            if (definition.operation && canBeFused(*definition.operation)) definition.operation->isPrecise = true;
            if (definition.value) markValue(*definition.value, Path(wanted, path.end()));
        }
    }
}

enum class Reach : uint8_t { BodiesThatMentionIt, Everything };

/// Returns whether the result holds for the whole shader.
bool propagateWithin(Shader& shader, Reach reach) {
    Propagation propagation;
    for (const Shader::Item& item : shader.items) {
        const auto* function = std::get_if<Function*>(&item);
        if (reach != Reach::Everything && !(function && (*function)->mentionsPrecise)) continue;
        propagation.collect(codeOf(item), function != nullptr && (*function)->returnQualifiers.has(Flag::Precise));
    }
    propagation.run();
    return reach == Reach::Everything || !propagation.reachesGlobal();
}

}  // namespace

void propagatePrecise(Shader& shader) {
    // Only a global carries it from one function to another.
    if (shader.hasPreciseOutsideBodies || !propagateWithin(shader, Reach::BodiesThatMentionIt))
        propagateWithin(shader, Reach::Everything);
}

}  // namespace shaderkiln
