#pragma once

#include "compiler/opt/rebuild/locals.hpp"

namespace shaderkiln::opt {

/// A block under construction, where paths meet.
struct Join {
    struct Change {
        Slot slot;
        uint32_t edge;
        Id value;
    };

    /// None for a scope until something jumps out of it.
    BlockId block;
    /// Where all the paths to it have parted.
    Slots::Mark mark;
    /// How each edge's slots differ from the mark's.
    SmallVector<Change, 8> changes;
    bool isScope = false;
    /// A `return` from an inlined function comes through here on its way out.
    bool carriesReturn = false;
};

/// Makes the phis. Control flow is structured, so all the edges of a merge are known before the code that follows it,
/// and no phi is made for a value that is the same on all of them.
class Joins {
public:
    Joins(Builder& builder, Slots& slots, Locals& locals)
        : builder_(builder), module_(builder.module), slots_(slots), locals_(locals) {}

    /// Ends the current code with a jump.
    void jump(Join& join);
    /// Gives the slots their values at the join. They must be as they were at its mark.
    void arrive(Join& join);

    /// Gives each of the slots a phi at the start of a loop's body, or a new state.
    void enterLoop(BlockId body, std::span<const Slot> changing);
    /// Completes those phis with the slots' values now, or drops all if the loop does not repeat. Returns whether one
    /// proved to be a constant.
    bool closeLoop(BlockId body, std::span<const Slot> changing, bool repeats);

private:
    void merge(Slot slot, std::span<Operand> values, BlockId block);

    Builder& builder_;
    Module& module_;
    Slots& slots_;
    Locals& locals_;
};

}  // namespace shaderkiln::opt
