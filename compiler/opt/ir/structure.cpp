#include "compiler/opt/ir/structure.hpp"

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"

namespace shaderkiln::opt {

void FlowGraph::add(Id id) {
    const auto position = static_cast<uint32_t>(instructions_.size());
    if (module_[id].op == Op::Label) {
        module_[id].detail = static_cast<uint32_t>(nodes_.size());
        nodes_.push_back({.label = id, .first = position, .end = position});
        return;
    }
    if (nodes_.empty()) throw Malformed();
    instructions_.push_back(id);
    ++nodes_.back().end;
}

FlowGraph::Node& FlowGraph::nodeOf(Id label) {
    if (module_[label].op != Op::Label) throw Malformed();
    return nodes_[module_[label].detail];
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

void FlowGraph::addEdge(BlockId target, const Node& from) {
    ++module_.block(target).edges;
    for (const Id id : module_.block(target).phis) {
        const Instruction& phi = module_[id];
        size_t pair = 0;
        while (pair + 1 < phi.count && phi[pair + 1] != from.label) pair += 2;
        phiOperands_[id].push_back(pair + 1 < phi.count ? phi[pair] : undefinedValue(module_, phi.type));
    }
}

void FlowGraph::addJump(BlockId block, BlockId target, const Node& from, uint32_t location) {
    Instruction jump = draft(jumpOp, 0, {});
    const std::array edge = {literal(module_.block(target).edges)};
    jump.detail = target;
    jump.location = location;
    module_.block(block).code.push_back(module_.add(withOperands(jump, edge)));
    addEdge(target, from);
}

/// Goes along one edge. Returns the node whose code comes next in `block`, if there is one.
FlowGraph::Node* FlowGraph::branch(BlockId block, const Node& from, Id label) {
    Node& node = nodeOf(label);
    if (node.target != 0) {
        addJump(block, node.target, from, 0);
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
    std::vector<Id>& code = module_.block(block).code;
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
    std::vector<Id>& code = module_.block(block).code;
    code.push_back(module_.addConstruct(construct, construct.detail));
    if (module_.block(construct.detail).edges != 0) return &nodeOf(mergeLabel);
    module_.block(construct.detail).phis.clear();
    code.push_back(module_.add(draft(Op::Unreachable, 0, {})));
    return nullptr;
}

FlowGraph::Node* FlowGraph::addIf(BlockId block, const Node& node, const Instruction& merge,
                                  const Instruction& terminator) {
    const Operands operands = {terminator[0], literal(merge[1])};
    Instruction construct = draft(ifOp, 0, operands);
    construct.location = merge.location;
    aim(merge[0], construct.detail = module_.addBlocks(2));
    follow(armFor(construct, true), node, terminator[1]);
    follow(armFor(construct, false), node, terminator[2]);
    return afterConstruct(block, construct, merge[0]);
}

/// A branch without a merge: one side breaks, and the other goes on.
FlowGraph::Node* FlowGraph::addExitTest(BlockId block, const Node& node, const Instruction& terminator) {
    const bool exitsOn = nodeOf(terminator[2]).target == 0;
    const BlockId exit = nodeOf(terminator[exitsOn ? 1 : 2]).target;
    if (exit == 0) throw Malformed();
    const Operands operands = {terminator[0], literal(spv::SelectionControl::None)};
    Instruction construct = draft(ifOp, 0, operands);
    construct.location = terminator.location;
    construct.detail = module_.addBlocks(2);
    addJump(armFor(construct, exitsOn), exit, node, terminator.location);
    addJump(armFor(construct, !exitsOn), mergeOf(construct), node, terminator.location);
    module_.block(block).code.push_back(module_.addConstruct(construct, construct.detail));
    return branch(block, node, terminator[exitsOn ? 2 : 1]);
}

FlowGraph::Node* FlowGraph::addSwitch(BlockId block, const Node& node, const Instruction& merge,
                                      const Instruction& terminator) {
    const bool isWide = bitWidth(module_.typeOf(terminator[0]).shape.scalar) == 64;
    const size_t stride = isWide ? 3 : 2;
    // In the order of the code, in which one arm falls into the next.
    std::vector<uint32_t> arms = {module_[nodeOf(terminator[1]).label].detail};
    for (size_t at = 1 + stride; at < terminator.count; at += stride) arms.push_back(module_[terminator[at]].detail);
    std::ranges::sort(arms);
    arms.erase(std::ranges::unique(arms).begin(), arms.end());
    const auto armWith = [&](Id label) {
        return static_cast<uint32_t>(std::ranges::lower_bound(arms, module_[label].detail) - arms.begin());
    };

    Operands operands = {terminator[0], literal(merge[1]), literal(armWith(terminator[1]))};
    for (size_t at = 2; at + stride <= terminator.count; at += stride) {
        operands.append(Operands{literal(armWith(terminator[at + stride - 1])), literal(terminator[at]),
                                 literal(isWide ? terminator[at + 1] : 0)});
    }
    Instruction construct = draft(switchOp, 0, operands);
    construct.location = merge.location;
    aim(merge[0], construct.detail = module_.addBlocks(static_cast<uint32_t>(arms.size())));
    for (uint32_t index = 0; index < arms.size(); ++index) {
        if (const Id label = nodes_[arms[index]].label; label != merge[0]) aim(label, armOf(construct, index));
        addEdge(armOf(construct, index), node);
    }
    for (uint32_t index = 0; index < arms.size(); ++index) {
        Node& arm = nodes_[arms[index]];
        if (arm.label == merge[0]) {
            addJump(armOf(construct, index), mergeOf(construct), node, 0);
        } else {
            fill(armOf(construct, index), &arm);
        }
    }
    return afterConstruct(block, construct, merge[0]);
}

FlowGraph::Node* FlowGraph::addLoop(BlockId block, const Node& from, Node& header) {
    const Instruction& merge = *mergeInstructionOf(header);
    if (merge[1] == header.label) throw Malformed();
    Instruction construct = draft(loopOp, 0, merge.operands().subspan(2));
    construct.location = merge.location;
    aim(merge[0], construct.detail = module_.addBlocks(2));
    aim(header.label, bodyOf(construct));
    aim(merge[1], continuingOf(construct));
    addEdge(bodyOf(construct), from);
    fill(bodyOf(construct), &header);
    if (module_.block(continuingOf(construct)).edges != 0) {
        fill(continuingOf(construct), &nodeOf(merge[1]));
    } else {
        addJump(continuingOf(construct), bodyOf(construct), nodeOf(merge[1]), 0);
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
