// The rebuild goes through the code once and cannot look ahead, so this folder finds what it must know beforehand: here
// the uses of variables and the writes of loops, and beside it the plan for inlining and the trips of loops. The rest
// answers questions about single instructions.
//
// No analysis changes what the code computes, and none is kept up to date: each round makes its own `Usage`.

#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// How the code uses a local or private variable, or a parameter that points to one. Inlined callees count.
struct VariableUse {
    /// The arrays and matrices in it that a variable indexes. They have to stay in memory.
    std::vector<Id> indexedTypes;
    /// Something other than a load or store has its address.
    bool escapes = false;
    /// The first function that uses it, if any does.
    Id user;
    bool hasSeveralUsers = false;
    /// A store to all of it, in whose block all other uses follow. The variable need not exist before or outside.
    Id declaringStore;
    /// Its `DebugDeclare`, if that comes before any use.
    Id earlyNote;
};

/// What some code may change.
struct Writes {
    /// Local and private variables, and parameters.
    std::vector<Id> variables;
    bool invocationMemory = false;  ///< Other than through `variables`.
    bool buffers = false;
};

struct LoopUse {
    /// Without the variables that are declared within.
    Writes writes;
    uint64_t size = 0;
    /// The size if the loops within it are unrolled.
    uint64_t expandedSize = 0;
    /// It has a loop within that is not known to be unrolled.
    bool holdsLoops = false;
    /// It has a `continue` besides the end of its body.
    bool continuesEarly = false;
    /// That is within a switch, from which nothing but a loop can be continued.
    bool continuesFromSwitch = false;
};

/// What the rebuilder must know of the code ahead of it.
class Usage {
public:
    explicit Usage(Module& module);

    const VariableUse& ofVariable(Id id) const { return variables_[indices_[id]].use; }
    const LoopUse& ofLoop(Id id) const { return loops_[indices_[id]]; }
    /// Whether it loads a large array or structure, of which only a few parts are taken.
    bool isSparselyUsed(Id load) const;

private:
    struct Variable {
        VariableUse use;
        BlockId home;             ///< The block of the first use.
        uint32_t declaredAt = 0;  ///< The index that the next loop after that use has.
        uint32_t listedIn = 0;    ///< The latest loop that has it among its writes.
    };

    struct OpenLoop {
        const Instruction* construct = nullptr;
        uint32_t index = 0;
        uint32_t switches = 0;  ///< That are open within it.
    };

    Variable* variableAt(Id root);
    Variable* touch(Id pointer, BlockId block, Id wholeStore = none);
    Writes& currentWrites();
    void addWrite(Id root);
    void addWrites(const Writes& writes);
    void scanIndices(const Instruction& chain);
    void scanAccess(Id id, BlockId block);
    void scanInlinedCall(const Instruction& call, BlockId block);
    void scanOther(const Instruction& instruction, BlockId block);
    void scanJump(const Instruction& jump, BlockId block);
    void scanLoop(Id id);
    void scanConstruct(const Instruction& construct);
    void scan(BlockId block);

    Module& module_;
    IndexedVector<Id, uint32_t> indices_;  ///< Into one of the next two. Their first entries are for all the rest.
    std::deque<Variable> variables_ = std::deque<Variable>(1);
    std::deque<LoopUse> loops_ = std::deque<LoopUse>(1);
    std::vector<Writes> functionWrites_;
    std::unordered_map<Id, uint32_t> extractsFromLoads_;

    const Function* function_ = nullptr;
    IndexedVector<BlockId, uint8_t> isOpen_;
    std::vector<OpenLoop> openLoops_;
    uint64_t size_ = 0;
    uint64_t expandedSize_ = 0;
};

}  // namespace shaderkiln::opt
