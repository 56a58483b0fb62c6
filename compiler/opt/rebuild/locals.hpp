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
    void store(Id pointer, Id value) { store(draft(Op::Store, 0, Operands{pointer, value})); }

    /// The slots that a store through the pointer may change, from the first up to the last.
    std::pair<Slot, Slot> slotsOf(Id pointer) const;
    bool isInMemory(Id pointer) const { return module_[pointer].type != 0; }

    /// For a `DebugDeclare`. A part that is a value gets a `DebugValue` whenever it changes.
    void describe(const Instruction& note, Id pointer);
    /// After a phi has become a slot's value.
    void noteChange(Slot slot);

private:
    using Indices = std::span<const Operand>;

    struct Part {
        enum class Kind : uint8_t { Value, Variable, Split };

        Kind kind = Kind::Value;
        Id type = 0;
        Flags flags;
        Id pointer = 0;  ///< Made on demand, unless it is a variable.
        uint32_t firstChild = 0;
        Slot firstSlot = 0;
        Slot endSlot = 0;
        Id name = 0;  ///< The origin that its values are named after.
        Id note = 0;  ///< A `DebugValue` to copy.
    };

    Part::Kind kindFor(Id type, const VariableUse& use) const;
    void define(uint32_t index, Id type, const Instruction& like, const VariableUse& use);
    Id pointerTo(uint32_t index);
    Id read(uint32_t index);
    void write(uint32_t index, Id value);
    Id readComponent(Id whole, Indices indices, Flags flags);
    Id withComponent(Id whole, Indices indices, Id value, Flags flags);
    void describePart(uint32_t index, const Instruction& note);
    void noteValue(const Part& part);

    Builder& builder_;
    Module& module_;
    Slots& slots_;
    Memory& memory_;
    std::vector<Part> parts_ = std::vector<Part>(1);
};

}  // namespace shaderkiln::opt
