#pragma once

#include <utility>

#include "compiler/opt/analysis/trip_count.hpp"
#include "compiler/opt/rebuild/joins.hpp"
#include "compiler/opt/rebuild/rebuild.hpp"

namespace shaderkiln::opt {

/// What the functions of one round share. "Source" is the code that is being copied.
struct Round {
    /// What a source block has become in its latest copy. Its phis are slots, which each jump to it writes.
    struct Target {
        Join* join = nullptr;
        Slot firstPhi;
    };

    Module& module;
    const Passes disabled;
    Progress& progress;
    const Usage usage{module};
    /// By source id, the value of its latest copy. GLSL has no recursion, so no function is being inlined twice at
    /// once.
    Values values{module.end()};
    IndexedVector<BlockId, Target> targets{module.endOfBlocks()};  ///< By source block.
};

/// How copied code ends. A last jump is left to the caller, which often has no need for it.
struct Exit {
    Join* join = nullptr;  ///< Where it jumps to, if it does.
    bool hasTerminator = false;

    static Exit to(Join& target) { return {.join = &target}; }
    static Exit ended() { return {.hasTerminator = true}; }
    /// With the code after it.
    bool goesOn() const { return !join && !hasTerminator; }
    bool reaches(const Join& target) const { return join == &target; }
};

/// Copies one function. The work is spread over the files beside this one, by kind of construct.
class Rebuilder {
public:
    explicit Rebuilder(Round& round);

    Function rebuild(const Function& source);

private:
    using Code = std::span<const Id>;

    /// A call that is being inlined.
    struct Frame {
        Join exit;
        Id result;  ///< A pointer.
        Slot hasReturned;
        Id inlinedAt;
        std::pair<LocationId, LocationId> latestLocation;  ///< In the callee, and here.
    };

    /// Where code went before an arm was entered.
    struct Outside {
        IdList* code;
        size_t scope;
    };

    // rebuilder.cpp
    Id valueOf(Id source) const { return round_.values[source]; }
    Operands operandsOf(const Instruction& source) const;
    Exit copy(Code code);
    Exit copyBlock(BlockId source) { return copy(module_.block(source).code); }
    void limitMeshCounts(Operands& counts);
    void copyInstruction(Id id);
    void copyNote(Id id, const Instruction& note);
    Id copyAccessChain(const Instruction& source, const Instruction& chain);
    void declare(Id variable);
    void declareAtStart(std::span<const Id> variables);
    void declareIfFirst(Id store);
    bool isLocal(Id variable) const;

    // blocks.cpp
    void bind(BlockId source, Join& join);
    void pass(BlockId source, uint32_t edge);
    void receive(BlockId source);
    Outside enter(BlockId arm);
    void leave(const Outside& outside, Exit exit, const Slots::Mark& mark);
    void appendJumpIf(Id condition, Join& target);
    Exit afterBreakable(Join& merge);
    template <typename Body>
    Exit inScope(Join& merge, Body body);
    Exit closeScope(Join& merge, Exit exit, size_t start, size_t scope);

    // branches.cpp
    Exit copyIf(const Instruction& source, Code rest);
    Exit copyArmInPlace(const Instruction& source, bool side, const Join& merge);
    Exit copyBothArms(const Instruction& source, Id condition, bool isNegated, Code rest, Join& merge);
    bool endsAt(Code code, const Join& join) const;
    Exit copySwitch(const Instruction& source);
    Exit copyChosenArm(const Instruction& source, uint32_t arm);

    // selects.cpp
    bool becomesSelects(const Instruction& source) const;
    void copyAsSelects(const Instruction& source);

    // loops.cpp
    Exit copyLoop(Id id);
    std::vector<Slot> slotsChangedBy(const Instruction& loop, const LoopUse& use) const;
    bool copyContinuing(const Instruction& source, Join& next, const Join& header);
    Exit keepLoop(const Instruction& source, const LoopUse& use);
    Exit copyTrip(const Instruction& source, const LoopUse& use, const Trips& trips, bool isLast);
    Exit unroll(const Instruction& source, const LoopUse& use, const Trips& trips);

    // calls.cpp
    Exit inlineCall(Id id);
    Exit copyReturn(const Instruction& source);
    Exit returnFromHere();
    Id describeCall(LocationId location);
    void describeAsLocal(Id variable);
    void locate(const Instruction& source);

    Round& round_;
    Module& module_;
    Function function_;
    Builder builder_;
    Slots slots_;
    Memory memory_;
    Locals locals_;
    Joins joins_;

    Frame* frame_ = nullptr;
    /// The merge that a `break` would go to.
    Join* breakable_ = nullptr;
    uint32_t nesting_ = 0;
};

/// Copies code that may jump to `merge` from anywhere. It gets a construct only if it does.
template <typename Body>
Exit Rebuilder::inScope(Join& merge, Body body) {
    const size_t start = builder_.code->size();
    const size_t scope = builder_.openScope();
    merge.isScope = true;
    merge.mark = slots_.mark();
    Join* const outer = std::exchange(breakable_, &merge);
    const Exit exit = body();
    breakable_ = outer;
    return closeScope(merge, exit, start, scope);
}

}  // namespace shaderkiln::opt
