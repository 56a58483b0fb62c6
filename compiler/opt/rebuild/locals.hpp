#pragma once

#include "compiler/opt/analysis/usage.hpp"
#include "compiler/opt/rebuild/memory.hpp"

namespace shaderkiln::opt {

/// Takes local variables out of memory. A variable becomes a tree of parts, whose leaves are SSA values or, where
/// something indexes them at run time, smaller variables. A pointer to a part is an instruction without a type, which
/// is never written. Accesses through any other pointer go on to `Memory`.
class Locals {
public:
    Locals(Builder& builder, Slots& slots, Memory& memory)
        : builder_(builder), module_(builder.module), slots_(slots), memory_(memory) {}

    /// Returns the pointer. `like` gives the flags and the name.
    Id declare(Id type, const Instruction& like, const VariableUse& use);
    Id accessChain(const Instruction& chain);
    Id load(const Instruction& load);
    void store(const Instruction& store);
    void store(Id pointer, Id value) { store(draft(Op::Store, none, Operands{pointer, value})); }

    /// The slots that a store through the pointer may change.
    std::ranges::iota_view<Slot, Slot> slotsOf(Id pointer) const;
    bool isInMemory(Id pointer) const { return module_[pointer].type != none; }

    /// For a `DebugDeclare`. A part that is a value gets a `DebugValue` whenever it changes.
    void describe(const Instruction& note, Id pointer);
    /// After a phi has become a slot's value.
    void noteChange(Slot slot);

private:
    using Indices = std::span<const Operand>;

    struct Part {
        enum class Kind : uint8_t { Value, Variable, Split };

        Kind kind = Kind::Value;
        Id type;
        Flags flags;
        Id pointer;  ///< Made on demand, unless it is a variable.
        PartId firstChild;
        Slot firstSlot;
        Slot endSlot;
        Id name;  ///< The origin that its values are named after.
        Id note;  ///< A `DebugValue` to copy.
    };

    Part::Kind kindFor(Id type, const VariableUse& use) const;
    void define(PartId index, Id type, const Instruction& like, const VariableUse& use);
    Id pointerTo(PartId index);
    Id read(PartId index);
    void write(PartId index, Id value);
    Id readComponent(Id whole, Indices indices, Flags flags);
    Id withComponent(Id whole, Indices indices, Id value, Flags flags);
    void describePart(PartId index, const Instruction& note);
    void noteValue(const Part& part);

    Builder& builder_;
    Module& module_;
    Slots& slots_;
    Memory& memory_;
    IndexedVector<PartId, Part> parts_{PartId(1)};
};

}  // namespace shaderkiln::opt
