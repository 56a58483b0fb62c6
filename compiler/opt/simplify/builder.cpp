#include "compiler/opt/simplify/builder.hpp"

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/effects.hpp"
#include "compiler/opt/ir/fold.hpp"
#include "compiler/opt/settings/limits.hpp"
#include "compiler/opt/simplify/simplify.hpp"

namespace shaderkiln::opt {

Id Builder::add(const Instruction& instruction) {
    const Id id = module.add(instruction);
    module[id].location = location;
    module[id].scope = scopes_.back();
    return id;
}

Id Builder::append(const Instruction& instruction) {
    const Id id = code->emplace_back(add(instruction));
    if (!pureEffects.has(instruction.effect) && instruction.op != Op::Store) quietSince_ = id;
    return id;
}

void Builder::appendConstruct(Instruction construct, BlockId merge) {
    construct.location = location;
    quietSince_ = code->emplace_back(module.addConstruct(construct, merge));
}

Id Builder::addPhi(Instruction phi, BlockId block) {
    phi.detail = block;
    return module.block(block).phis.emplace_back(add(phi));
}

Id Builder::sharePhi(Instruction phi, BlockId block) {
    phi.detail = block;
    if (!runs(Pass::Number)) return addPhi(phi, block);
    Id& known = values_.find(module, phi);
    if (known == none) known = addPhi(phi, block);
    return known;
}

Id Builder::share(const Instruction& instruction) {
    SHADERKILN_CHECK(instruction.effect == Effect::None || instruction.effect == Effect::Reads);
    if (!runs(Pass::Number) || instruction.has(Flag::Decorated)) return append(instruction);
    Id& known = values_.find(module, instruction);
    if (known == none || !isAvailable(known)) known = append(instruction);
    return known;
}

Id Builder::simplify(const Instruction& instruction) {
    switch (instruction.op) {
        case Op::CopyObject: return instruction[0];
        case Op::CompositeExtract:
        case Op::CompositeInsert:
        case Op::CompositeConstruct:
        case Op::VectorShuffle:
        case Op::VectorExtractDynamic:
        case Op::VectorInsertDynamic:
        case Op::CopyLogical: return runs(Pass::Composites) ? simplifyComposite(*this, instruction) : none;
        default:
            if (const Id constant = runs(Pass::Fold) ? foldConstants(module, instruction) : none) return constant;
            return runs(Pass::Algebra) ? simplifyAlgebra(*this, instruction) : none;
    }
}

Id Builder::compute(const Instruction& instruction) {
    if (instruction.has(Flag::Decorated)) return append(instruction);
    // The rules then need look for constants on the right only.
    if (isCommutative(instruction.op) && isConstant(module[instruction[0]]) && !isConstant(module[instruction[1]]))
        return compute(withOperands(instruction, std::array{instruction.first[1], instruction.first[0]}));
    if (const Id simpler = simplify(instruction)) return inPlaceOf(simpler, instruction.flags);
    if (instruction.op != Op::SampledImage && instruction.op != Op::Image) return share(instruction);

    Instruction handle = instruction;
    handle.flags.add(Flag::Handle);
    // A function that is inlined could not know this of its parameters.
    for (const Operand part : instruction.operands()) handle.flags |= module[part.id()].flags & Flags{Flag::NonUniform};
    return share(handle);
}

Id Builder::inPlaceOf(Id value, Flags flags) {
    if (!flags.has(Flag::NonUniform) || module[value].flags.hasAny({Flag::NonUniform, Flag::Global})) return value;
    return share(draft(Op::CopyObject, module[value].type, Operands{value}, flags & valueFlags));
}

Id Builder::extract(Id composite, uint32_t index, Flags flags) {
    return compute(Op::CompositeExtract, module.partType(module[composite].type, index), {composite, literal(index)},
                   flags);
}

Id Builder::select(Id condition, Id ifTrue, Id ifFalse, Flags flags) {
    const Id type = module[ifTrue].type;
    // Before SPIR-V 1.4, each component needs a condition of its own.
    if (const Type& chosen = module.type(type); chosen.is(Type::Kind::Vector) && !module.hasSpirv(4)) {
        condition = compute(Op::CompositeConstruct, module.vectorType(module[condition].type, chosen.parts),
                            Operands(chosen.parts, condition));
    }
    return compute(Op::Select, type, {condition, ifTrue, ifFalse}, flags);
}

size_t Builder::openScope() {
    scopes_.push_back(static_cast<uint32_t>(isOpen_.size()));
    isOpen_.push_back(1);
    quietSince_ = module.end();
    return scopes_.size() - 1;
}

void Builder::closeScopes(size_t depth) {
    for (; scopes_.size() > depth; scopes_.pop_back()) isOpen_[scopes_.back()] = 0;
    while (!assumptions_.empty() && assumptions_.back().depth > depth) assumptions_.pop_back();
    quietSince_ = module.end();
}

void Builder::assume(Id condition, bool truth) {
    assumptions_.push_back({condition, truth, scopes_.size()});
}

std::optional<bool> Builder::truthOf(Id condition) const {
    if (const std::optional<Value> value = uniformValueOf(module, condition)) return value->truth();
    for (const Assumption& known :
         std::span(assumptions_).last(std::min<size_t>(assumptions_.size(), limits::lookBack))) {
        if (known.condition == condition) return known.truth;
    }
    return std::nullopt;
}

}  // namespace shaderkiln::opt
