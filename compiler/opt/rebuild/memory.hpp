#pragma once

#include <unordered_map>

#include "compiler/opt/rebuild/slots.hpp"
#include "compiler/opt/simplify/builder.hpp"

namespace shaderkiln::opt {

/// Loads and stores that really touch memory. Each local variable has a slot for its state, and each `Space` one for
/// all the rest. A store remembers the state before it, so a load can look back for the value, and two loads in the
/// same state are the same.
class Memory {
public:
    static constexpr Slot invocationSlot{0};
    static constexpr Slot buffersSlot{1};

    Memory(Builder& builder, Slots& slots, std::vector<Id>& variables);

    /// `like` gives the flags and the name. One that escapes shares the state of all other memory that does.
    Id addVariable(Id type, const Instruction& like, bool escapes);
    Id accessChain(const Instruction& chain);
    Id load(const Instruction& load);
    /// For an `OpCompositeExtract` from what was loaded from read-only memory: loads only that part. None for any
    /// other.
    Id loadPart(const Instruction& extract);
    void store(const Instruction& store);
    /// After an instruction that may have written anywhere.
    void clobberAll();

    /// Nothing for memory of which nothing is remembered.
    std::optional<Slot> slotOf(Id pointer) const;

private:
    using Indices = std::span<const Operand>;

    /// A place, as it was in some state, that a stored value was loaded from.
    struct Original {
        Id pointer;
        Id state;
    };

    Effect effectOfAccess(const Instruction& access) const;
    bool areDisjoint(Id one, Id other) const;
    Id pointInto(Id base, Indices indices);
    Id pointAlong(Id base, Indices literals);
    Id stateBefore(Id pointer, Id state) const;
    Id loadAs(Id type, Id pointer, Flags flags);
    Id inLayoutOf(Id type, Id value);
    Id tableFor(Id constant);
    std::optional<Original> originalOf(Id value, Slot copy);
    Id forwardFrom(Id store, const Instruction& load);
    Id loadThroughVector(const Instruction& load);

    Builder& builder_;
    Module& module_;
    Slots& slots_;
    std::vector<Id>& variables_;
    std::unordered_map<Id, Id> tables_;           ///< For a constant, a variable that holds it.
    std::unordered_map<Id, Original> originals_;  ///< By the store.
};

}  // namespace shaderkiln::opt
