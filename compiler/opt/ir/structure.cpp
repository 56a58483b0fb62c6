#include "compiler/opt/ir/structure.hpp"

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"

namespace shaderkiln::opt {

void FlowGraph::add(Id id) {
    const auto position = static_cast<uint32_t>(instructions_.size());
    if (module_[id].op == Op::Label) {
        module_[id].detail = Detail::ofPosition(nodes_.size());
        nodes_.push_back({.label = id, .first = position, .end = position});
        return;
    }
    if (nodes_.empty()) throw Malformed();
    instructions_.push_back(id);
    ++nodes_.back().end;
}

FlowGraph::Node& FlowGraph::nodeOf(Id label) {
    if (module_[label].op != Op::Label) throw Malformed();
    return nodes_[module_[label].position()];
}

std::span<const Id> FlowGraph::instructionsOf(const Node& node) const {
    if (node.first == node.end) throw Malformed();
    return std::span(instructions_).subspan(node.first, node.end - node.first);
}

const Instruction* FlowGraph::mergeInstructionOf(const Node& node) const {
    const std::span<const Id> all = instructionsOf(node);
    const Instruction* beforeLast = all.size() < 2 ? nullptr : &module_[all[all.size() - 2]];
    const bool isMerge = beforeLast && (beforeLast->op == Op::SelectionMerge || beforeLast->op == Op::LoopMerge);
    return isMerge ? beforeLast : nullptr;
}

/// Makes the branches to a label jumps to `target`, which takes over the label's phis.
void FlowGraph::aim(Id label, BlockId target) {
    Node& node = nodeOf(label);
    node.target = target;
    for (; module_[instructionsOf(node).front()].op == Op::Phi; ++node.first) {
        module_[instructions_[node.first]].detail = target;
        module_.block(target).phis.push_back(instructions_[node.first]);
    }
}

void FlowGraph::addPhiOperands(BlockId target, const Node& from) {
    for (const Id id : module_.block(target).phis) {
        const Instruction& phi = module_[id];
        size_t pair = 0;
        while (pair + 1 < phi.count && phi[pair + 1] != from.label) pair += 2;
        phiOperands_[id].push_back(pair + 1 < phi.count ? phi[pair] : undefinedValue(module_, phi.type));
    }
}

void FlowGraph::addJump(BlockId block, BlockId target, const Node& from, LocationId location) {
    module_.block(block).code.push_back(module_.addJump(target, location));
    addPhiOperands(target, from);
}

/// The edge from a construct into its own arm, which has no jump.
void FlowGraph::addEntry(BlockId arm, const Node& from) {
    ++module_.block(arm).edges;
    addPhiOperands(arm, from);
}

/// With its blocks, but in no code yet.
Instruction FlowGraph::newConstruct(Op op, std::span<const Operand> operands, size_t arms, LocationId location) {
    Instruction construct = draft(op, none, operands);
    construct.detail = module_.addBlocks(static_cast<uint32_t>(arms));
    construct.location = location;
    return construct;
}

/// Goes along one edge. Returns the node whose code comes next in `block`, if there is one.
FlowGraph::Node* FlowGraph::branch(BlockId block, const Node& from, Id label) {
    Node& node = nodeOf(label);
    if (node.target != none) {
        addJump(block, node.target, from, none);
        return nullptr;
    }
    const Instruction* merge = mergeInstructionOf(node);
    return merge && merge->op == Op::LoopMerge ? addLoop(block, from, node) : &node;
}

void FlowGraph::follow(BlockId block, const Node& from, Id label) {
    fill(block, branch(block, from, label));
}

void FlowGraph::fill(BlockId block, Node* node) {
    while (node) node = fillFrom(block, *node);
}

FlowGraph::Node* FlowGraph::fillFrom(BlockId block, Node& node) {
    const std::span<const Id> all = instructionsOf(node);
    const Instruction* merge = mergeInstructionOf(node);
    IdList& code = module_.block(block).code;
    code.insert(code.end(), all.begin(), all.end() - (merge ? 2 : 1));

    const Instruction& terminator = module_[all.back()];
    const bool selects = merge && merge->op == Op::SelectionMerge;
    switch (terminator.op) {
        case Op::Branch: return branch(block, node, terminator[0]);
        case Op::BranchConditional:
            return selects ? addIf(block, node, *merge, terminator) : addExitTest(block, node, terminator);
        case Op::Switch:
            if (!selects) throw Malformed();
            return addSwitch(block, node, *merge, terminator);
        default:
            if (!isTerminator(terminator.op)) throw Malformed();
            code.push_back(all.back());
            return nullptr;
    }
}

FlowGraph::Node* FlowGraph::afterConstruct(BlockId block, const Instruction& construct, Id mergeLabel) {
    IdList& code = module_.block(block).code;
    code.push_back(module_.addConstruct(construct, mergeOf(construct)));
    if (module_.block(mergeOf(construct)).edges != 0) return &nodeOf(mergeLabel);
    module_.block(mergeOf(construct)).phis.clear();
    code.push_back(module_.add(draft(Op::Unreachable, none, {})));
    return nullptr;
}

FlowGraph::Node* FlowGraph::addIf(BlockId block, const Node& node, const Instruction& merge,
                                  const Instruction& terminator) {
    const Operands operands = {terminator[0], merge.operand(1)};
    const Instruction construct = newConstruct(ifOp, operands, 2, merge.location);
    aim(merge[0], mergeOf(construct));
    follow(armFor(construct, true), node, terminator[1]);
    follow(armFor(construct, false), node, terminator[2]);
    return afterConstruct(block, construct, merge[0]);
}

/// A branch without a merge: one side breaks, and the other goes on.
FlowGraph::Node* FlowGraph::addExitTest(BlockId block, const Node& node, const Instruction& terminator) {
    // In an optimized module, the side that goes on may be the loop's next trip. Only a merge has arms.
    const BlockId ifFalse = nodeOf(terminator[2]).target;
    const bool exitsOn = ifFalse == none || module_.block(ifFalse).arms == 0;
    const BlockId exit = nodeOf(terminator[exitsOn ? 1 : 2]).target;
    if (exit == none) throw Malformed();
    const Operands operands = {terminator[0], literal(spv::SelectionControl::None)};
    const Instruction construct = newConstruct(ifOp, operands, 2, terminator.location);
    addJump(armFor(construct, exitsOn), exit, node, terminator.location);
    addJump(armFor(construct, !exitsOn), mergeOf(construct), node, terminator.location);
    module_.block(block).code.push_back(module_.addConstruct(construct, mergeOf(construct)));
    return branch(block, node, terminator[exitsOn ? 2 : 1]);
}

FlowGraph::Node* FlowGraph::addSwitch(BlockId block, const Node& node, const Instruction& merge,
                                      const Instruction& terminator) {
    const bool isWide = bitWidth(module_.typeOf(terminator[0]).shape.scalar) == 64;
    const size_t stride = isWide ? 3 : 2;
    // In the order of the code, in which one arm falls into the next.
    std::vector<Node*> arms;
    for (size_t at = 1; at < terminator.count; at += stride) arms.push_back(&nodeOf(Id(terminator.word(at))));
    std::ranges::sort(arms);
    arms.erase(std::ranges::unique(arms).begin(), arms.end());
    // The decoder cannot tell the labels from the values, whose width it does not know.
    const auto armAt = [&](size_t at) {
        return literal(std::ranges::lower_bound(arms, &nodeOf(Id(terminator.word(at)))) - arms.begin());
    };

    Operands operands = {terminator[0], merge.operand(1), armAt(1)};
    for (size_t at = 2; at + stride <= terminator.count; at += stride) {
        const Operand high = isWide ? terminator.operand(at + 1) : literal(0);
        operands.append(Operands{armAt(at + stride - 1), terminator.operand(at), high});
    }
    const Instruction construct = newConstruct(switchOp, operands, arms.size(), merge.location);
    aim(merge[0], mergeOf(construct));
    for (uint32_t index = 0; index < arms.size(); ++index) {
        if (arms[index]->label != merge[0]) aim(arms[index]->label, armOf(construct, index));
        addEntry(armOf(construct, index), node);
    }
    for (uint32_t index = 0; index < arms.size(); ++index) {
        if (arms[index]->label == merge[0]) {
            addJump(armOf(construct, index), mergeOf(construct), node, none);
        } else {
            fill(armOf(construct, index), arms[index]);
        }
    }
    return afterConstruct(block, construct, merge[0]);
}

FlowGraph::Node* FlowGraph::addLoop(BlockId block, const Node& from, Node& header) {
    const Instruction& merge = *mergeInstructionOf(header);
    if (merge[1] == header.label) throw Malformed();
    const Instruction construct = newConstruct(loopOp, merge.operands().subspan(2), 2, merge.location);
    aim(merge[0], mergeOf(construct));
    aim(header.label, bodyOf(construct));
    aim(merge[1], continuingOf(construct));
    addEntry(bodyOf(construct), from);
    fill(bodyOf(construct), &header);
    if (module_.block(continuingOf(construct)).edges != 0) {
        fill(continuingOf(construct), &nodeOf(merge[1]));
    } else {
        addJump(continuingOf(construct), bodyOf(construct), nodeOf(merge[1]), none);
    }
    return afterConstruct(block, construct, merge[0]);
}

BlockId FlowGraph::takeStructure() {
    if (nodes_.empty()) throw Malformed();
    const BlockId body = module_.addBlocks(0);
    fill(body, nodes_.data());
    for (const auto& [phi, operands] : phiOperands_) module_.define(phi, withOperands(module_[phi], operands));
    instructions_.clear();
    nodes_.clear();
    phiOperands_.clear();
    return body;
}

}  // namespace shaderkiln::opt
