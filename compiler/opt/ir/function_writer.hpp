#pragma once

#include <optional>
#include <unordered_map>

#include "compiler/opt/ir/encoder.hpp"

namespace shaderkiln::opt {

/// Lays a tree of constructs out as basic blocks: as few as SPIR-V's rules of structure allow.
class FunctionWriter {
public:
    FunctionWriter(const Module& module, Encoder& encoder, Words& words, bool mergesBlocks)
        : module_(module), encoder_(encoder), words_(words), mergesBlocks_(mergesBlocks) {}

    void write(const Function& function);

private:
    using Label = uint32_t;
    using Code = std::span<const Id>;

    struct Target {
        Label label = 0;
        std::vector<Label> predecessors;  ///< By edge; only if the block has phis.
    };

    Label labelOf(BlockId block);
    Label takeEdge(BlockId block, uint32_t edge);
    Label takeJump(const Instruction& jump) { return takeEdge(jump.block(), jump.word(0)); }
    void open(Label label);
    size_t openWithPhis(BlockId block);
    void locate(LocationId location);
    void writeDebugOp(spv::DebugOp op, std::span<const Id> operands);
    void writeHandlesFor(const Instruction& user);
    void writeInstruction(Id id);
    void writeCode(Code code);

    const Instruction* shortcutFor(BlockId arm, BlockId merge) const;
    std::optional<bool> breakingSideOf(const Instruction& instruction, const Instruction& loop) const;
    void writeIf(const Instruction& branch);
    void writeSwitch(const Instruction& selection);
    void writeScope(const Instruction& scope);
    void writeExitTest(const Instruction& test, bool breaksOn, Label otherwise);
    size_t writeLoopMerge(const Instruction& loop);
    void writeLoopBody(const Instruction& loop);
    void writeContinuing(const Instruction& loop);
    void writeLoop(const Instruction& loop);

    const Module& module_;
    Encoder& encoder_;
    Words& words_;
    const bool mergesBlocks_;

    IndexedVector<BlockId, Target> targets_{module_.endOfBlocks()};
    Label current_ = 0;
    /// The basic block in which each handle was last written.
    std::unordered_map<Id, Label> handles_;
    /// What holds so far in the current basic block.
    Location written_;
};

}  // namespace shaderkiln::opt
