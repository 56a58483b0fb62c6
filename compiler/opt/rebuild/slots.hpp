#pragma once

#include <vector>

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// Everything that changes as the code runs, with its value at the place that is being rebuilt: the variables that
/// become SSA values, and the states of memory. Changes are logged, so that going back to a construct's start, and
/// finding what differs where its paths meet, cost no more than the changes did.
class Slots {
public:
    /// What a phi for the slot looks like.
    struct Kind {
        Id type;  ///< None for a state of memory, which is the latest store or any other id of its own.
        Flags flags;
        PartId part;  ///< The part of a local variable that it is, if any.
    };

    /// A place to go back to. Marks nest.
    struct Mark {
        size_t logged = 0;
        /// Later slots belong to variables that do not outlive the construct.
        Slot end;
        uint32_t outerSerial = 0;
    };

    explicit Slots(Module& module) : module_(module) {}

    /// It starts as none: undefined, or the memory as it was.
    Slot add(Kind kind);
    Slot end() const { return slots_.end(); }
    const Kind& kindOf(Slot slot) const { return slots_[slot].kind; }
    Id read(Slot slot) const { return module_.resolved(slots_[slot].value); }
    void write(Slot slot, Id value);
    /// Gives memory a state about which nothing is known.
    void clobber(Slot slot) { write(slot, module_.add({})); }

    Mark mark();
    /// Undoes what was written since the innermost mark, which stays.
    void undo(const Mark& mark);
    /// Removes the innermost mark, and leaves the values as they are.
    void release(const Mark& mark);

    /// May visit a slot more than once.
    template <typename Visit>
    void forEachChange(const Mark& mark, Visit visit) const {
        module_.joinBudget.spend(log_.size() - mark.logged);
        for (const Change& change : std::span(log_).subspan(mark.logged)) {
            if (change.slot < mark.end) visit(change.slot);
        }
    }

private:
    struct Entry {
        Kind kind;
        Id value;
        uint32_t serial = 0;  ///< Of the mark under which it was made or last logged. One entry for each is enough.
    };

    struct Change {
        Slot slot;
        Id oldValue;
        uint32_t oldSerial;
    };

    Module& module_;
    IndexedVector<Slot, Entry> slots_;
    std::vector<Change> log_;
    uint32_t serial_ = 0;
    uint32_t latestSerial_ = 0;
};

}  // namespace shaderkiln::opt
