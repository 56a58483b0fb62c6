#include "compiler/ast/expr.hpp"

#include "compiler/base/small_floats.hpp"

namespace shaderkiln {

namespace {

const SmallFloat* smallFormatOf(Scalar scalar) {
    switch (scalar) {
        case Scalar::FloatE5M2: return &floatE5M2;
        case Scalar::FloatE4M3: return &floatE4M3;
        case Scalar::BFloat16: return &brainFloat;
        case Scalar::Float16: return &halfFloat;
        default: return nullptr;
    }
}

}  // namespace

uint64_t bitsOf(Value value, Scalar scalar) {
    if (const SmallFloat* format = smallFormatOf(scalar)) return format->encode(value.real());
    return scalar == Scalar::Float ? std::bit_cast<uint32_t>(narrowToFloat(value.real())) : value.bits();
}

Value valueOfBits(uint64_t bits, Scalar scalar) {
    if (const SmallFloat* format = smallFormatOf(scalar))
        return Value::ofReal(format->decode(static_cast<uint16_t>(bits)));
    switch (scalar) {
        case Scalar::Double: return Value::ofReal(std::bit_cast<double>(bits));
        case Scalar::Float: return Value::ofReal(std::bit_cast<float>(static_cast<uint32_t>(bits)));
        default: return Value::ofInteger(bits, scalar);
    }
}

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
    return expr.is(ExprKind::Member) && expr.operand().type->is(TypeKind::Reference);
}

const Expr& rootOf(const Expr& expr) {
    const Expr* root = &expr;
    while (root->isAccess() && !dereferences(*root)) root = &root->operand();
    return *root;
}

Variable* rootVariable(const Expr& expr) {
    const Expr& root = rootOf(expr);
    return root.is(ExprKind::Variable) ? root.variable() : nullptr;
}

Storage storageOf(const Expr& expr) {
    const Expr& root = rootOf(expr);
    if (root.is(ExprKind::Variable)) return root.variable()->qualifiers.storage;
    return dereferences(root) ? Storage::Buffer : Storage::None;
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
