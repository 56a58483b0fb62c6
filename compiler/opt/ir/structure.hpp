#pragma once

#include <vector>

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// A function's basic blocks as SPIR-V lists them, to be turned into a tree of constructs.
class FlowGraph {
public:
    explicit FlowGraph(Module& module) : module_(module) {}

    /// The function's next instruction.
    void add(Id id);
    /// Returns the function's body, without what cannot be reached, and starts the next function.
    BlockId takeStructure();

private:
    /// A basic block. Its label's `position` is its place in `nodes_`.
    struct Node {
        Id label;
        uint32_t first = 0;  ///< In `instructions_`, from its phis to its terminator.
        uint32_t end = 0;
        /// What a branch to it becomes a jump to. Without one, its code simply goes on where the branch is.
        BlockId target;
    };

    Node& nodeOf(Id label);
    std::span<const Id> instructionsOf(const Node& node) const;
    const Instruction* mergeInstructionOf(const Node& node) const;
    void aim(Id label, BlockId target);
    void addPhiOperands(BlockId target, const Node& from);
    void addEntry(BlockId arm, const Node& from);
    Instruction newConstruct(Op op, std::span<const Operand> operands, size_t arms, LocationId location);
    void addJump(BlockId block, BlockId target, const Node& from, LocationId location);
    void follow(BlockId block, const Node& from, Id label);
    void fill(BlockId block, Node* node);
    Node* fillFrom(BlockId block, Node& node);
    Node* branch(BlockId block, const Node& from, Id label);
    Node* afterConstruct(BlockId block, const Instruction& construct, Id mergeLabel);
    Node* addIf(BlockId block, const Node& node, const Instruction& merge, const Instruction& terminator);
    Node* addExitTest(BlockId block, const Node& node, const Instruction& terminator);
    Node* addSwitch(BlockId block, const Node& node, const Instruction& merge, const Instruction& terminator);
    Node* addLoop(BlockId block, const Node& from, Node& header);

    Module& module_;
    std::vector<Id> instructions_;
    std::vector<Node> nodes_;
    /// For each phi, the operands that it has so far: one for each edge.
    std::map<Id, Operands> phiOperands_;
};

}  // namespace shaderkiln::opt
