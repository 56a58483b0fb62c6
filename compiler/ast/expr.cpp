#include "compiler/ast/expr.hpp"

namespace shaderkiln {

std::string_view spell(Operator op) {
    static constexpr auto spellings = std::to_array<std::array<char, 3>>(
        {{"="},  {"-"}, {"!"}, {"~"}, {"++"}, {"--"}, {"++"}, {"--"}, {"+"},  {"-"},  {"*"},  {"/"},  {"%"},  {"<<"},
         {">>"}, {"&"}, {"|"}, {"^"}, {"<"},  {">"},  {"<="}, {">="}, {"=="}, {"!="}, {"&&"}, {"||"}, {"^^"}, {","}});
    return spellings[indexOf(op)].data();
}

Expr* Expr::argument(Role role) const {
    const lang::Run<lang::Parameter> parameters = overload().parameters;
    const auto* found = std::ranges::find(parameters, role, &lang::Parameter::role);
    return found == parameters.end() ? nullptr : operands[static_cast<size_t>(found - parameters.begin())];
}

bool dereferences(const Expr& expr) {
    return expr.is(ExprKind::Member) && expr.operand().type->pointsToBlock();
}

const Expr& rootOf(const Expr& expr) {
    const Expr* root = &expr;
    while (root->isAccess() && !dereferences(*root)) root = &root->operand();
    return *root;
}

const Expr& withoutNonUniform(const Expr& expr) {
    const Expr* inner = &expr;
    while (inner->is(ExprKind::NonUniform)) inner = &inner->operand();
    return *inner;
}

Variable* rootVariable(const Expr& expr) {
    const Expr& root = rootOf(expr);
    return root.is(ExprKind::Variable) ? root.variable() : nullptr;
}

Storage storageOf(const Expr& expr) {
    const Expr& root = rootOf(expr);
    if (root.is(ExprKind::Variable)) return root.variable()->qualifiers.storage;
    return dereferences(root) ? root.operand().type->record->qualifiers.storage : Storage::None;
}

FlagSet flagsAlong(const Expr& expr) {
    FlagSet flags;
    for (const Expr* step = &expr;; step = &step->operand()) {
        if (step->is(ExprKind::Member)) flags |= step->member().qualifiers.flags;
        if (step->is(ExprKind::Variable)) flags |= step->variable()->qualifiers.flags;
        if (!step->isAccess() || dereferences(*step)) return flags;
    }
}

}  // namespace shaderkiln
