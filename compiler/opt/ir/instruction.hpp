#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "compiler/base/check.hpp"
#include "compiler/base/enum_set.hpp"
#include "compiler/base/small_vector.hpp"
#include "compiler/lang/generated/spirv.hpp"
#include "compiler/opt/ir/index.hpp"

namespace shaderkiln::opt {

using spv::Op;
using spv::StorageClass;

/// Thrown for words that are no module.
struct Malformed {};

struct Operand {
    Operand() = default;
    Operand(Id id) : word(id.number()), isId(true) {}  // NOLINT(google-explicit-constructor): most operands are ids.

    Id id() const {
        SHADERKILN_CHECK(isId);
        return Id(word);
    }
    bool operator==(const Operand&) const = default;

    uint32_t word = 0;
    bool isId = false;
};
using Operands = SmallVector<Operand, 8>;

template <typename Number>
Operand literal(Number number) {
    Operand operand;
    operand.word = static_cast<uint32_t>(number);
    return operand;
}

/// What an instruction does besides giving a result, from the least to the most.
enum class Effect : uint8_t {
    Note,      ///< Debug information. It keeps nothing alive.
    None,      ///< It may be shared with an equal one, and run where the source does not.
    Reads,     ///< It may be shared while the memory stays the same, but must not run where the source does not.
    Anchored,  ///< Its result depends on where it stands, as a derivative's does. It may only be dropped.
    Watches,   ///< The same, and it sees what other invocations do, so a loop around it may be waiting.
    Writes,    ///< It stays, and may read and write any memory. So it is for every instruction that is not known.
};

/// Of instructions whose result follows from their operands and the memory, and that change nothing.
inline constexpr EnumSet<Effect> passiveEffects = {Effect::Note, Effect::None, Effect::Reads};
/// The same without the memory.
inline constexpr EnumSet<Effect> pureEffects = {Effect::Note, Effect::None};

enum class Flag : uint8_t {
    // Decorations that are common enough to be carried along.
    Relaxed,
    Exact,  ///< `NoContraction`.
    NonUniform,
    AliasedPointer,
    RestrictPointer,
    Decorated,  ///< It has others, whose meaning is not known here.

    // What a pointer's memory is like.
    Volatile,
    Coherent,
    ReadOnly,

    Global,
    External,  ///< Something besides the code uses this global: the application or another stage.
    Untyped,   ///< It has a result but no type, as a type does.
    Handle,    ///< An image, sampler or the like. It is written anew in each block that uses it.
    Inlined,   ///< A call that is to be.
    Replaced,  ///< A phi that proved to be its `replacement`. Only the sweep still has to learn that.
    Unneeded,  ///< An `OpUndef` in the place of a value that nothing reads, so that any other may take its place.
};
using Flags = EnumSet<Flag, uint16_t>;

inline constexpr Flags memoryFlags = {Flag::Volatile, Flag::Coherent, Flag::ReadOnly};
/// Those that a value passes on to what is computed in its place.
inline constexpr Flags valueFlags = {Flag::Relaxed, Flag::Exact, Flag::NonUniform};

/// Operands: the condition and the selection control. Arms: for true, and for false.
inline constexpr Op ifOp = Op::BranchConditional;
/// Operands: the selector, the selection control, the default's arm, and a `SwitchCase` for each value.
inline constexpr Op switchOp = Op::Switch;
/// Operands: the loop control. Arms: the body, whose phis are the header's, and the continuing block.
inline constexpr Op loopOp = Op::LoopMerge;
/// One arm that runs once, and can be left early, as an inlined function can. Operand: any constant integer.
inline constexpr Op scopeOp = Op::SelectionMerge;
/// Goes to its `block`. Operand: which of that block's edges it is.
inline constexpr Op jumpOp = Op::Branch;

constexpr bool isConstruct(Op op) {
    return op == ifOp || op == switchOp || op == loopOp || op == scopeOp;
}

/// One word of an instruction, whose meaning depends on the opcode. Only `Instruction`'s accessors can read it.
class Detail {
public:
    Detail() = default;
    template <typename Tag>
    Detail(Index<Tag> index) : word_(index.number()) {}  // NOLINT(google-explicit-constructor)
    static Detail ofPosition(size_t position) { return Id(position); }

    bool operator==(const Detail&) const = default;
    uint32_t hash() const { return word_; }

private:
    friend struct Instruction;
    uint32_t word_ = 0;
};

/// The operands are SPIR-V's, without the type and the result. Control flow differs; see `Block`. `Op::Nop` stands for
/// an instruction that the shader spelled out, and has its opcode as the first operand.
struct Instruction {
    Op op = Op::Nop;
    Id type;
    Operand* first = nullptr;
    uint32_t count = 0;
    Flags flags;
    Effect effect = Effect::None;
    Detail detail;
    /// The id in the input whose name and other decorations apply.
    Id origin;
    LocationId location;
    /// The builder's scope in which it was made. 0 is open everywhere.
    uint32_t scope = 0;

    std::span<Operand> operands() { return {first, count}; }
    std::span<const Operand> operands() const { return {first, count}; }
    Id operator[](size_t index) const { return operand(index).id(); }
    uint32_t word(size_t index) const { return operand(index).word; }
    template <typename Enum>
    Enum as(size_t index) const {
        return static_cast<Enum>(word(index));
    }
    Operand operand(size_t index) const {
        SHADERKILN_CHECK(index < count);
        return first[index];
    }
    bool has(Flag flag) const { return flags.has(flag); }
    bool hasResult() const { return type != none || has(Flag::Untyped); }
    bool jumpsTo(BlockId target) const { return op == jumpOp && block() == target; }

    /// A construct's merge, a jump's target, or where a phi is.
    BlockId block() const { return BlockId(detailIf(isConstruct(op) || op == jumpOp || op == Op::Phi)); }
    /// The value of a phi that is `Replaced`.
    Id replacement() const { return Id(detailIf(has(Flag::Replaced))); }
    /// The state of the memory before a load or store.
    Id memoryState() const { return Id(detailIf(op == Op::Load || op == Op::Store)); }
    /// Where the state of a variable in memory is kept.
    Slot slot() const { return Slot(detailIf(op == Op::Variable && type)); }
    /// What a variable that has left memory stands for.
    PartId part() const { return PartId(detailIf(op == Op::Variable && !type)); }
    /// Of a function, a type or a label, in the list of those.
    uint32_t position() const { return detailIf(op == Op::Function || has(Flag::Untyped)); }

private:
    uint32_t detailIf(bool hasThatMeaning) const {
        SHADERKILN_CHECK(hasThatMeaning);
        return detail.word_;
    }
};

/// The variable or value of `DebugDeclare` and `DebugValue`, with the set and the opcode counted.
inline constexpr size_t notedOperand = 3;
/// The same of `DebugGlobalVariable`.
inline constexpr size_t describedOperand = 9;

/// An instruction that is in no module yet, and only borrows its operands.
inline Instruction draft(Op op, Id type, std::span<const Operand> operands, Flags flags = {},
                         Effect effect = Effect::None) {
    return {.op = op,
            .type = type,
            .first = const_cast<Operand*>(operands.data()),
            .count = static_cast<uint32_t>(operands.size()),
            .flags = flags,
            .effect = effect};
}

/// The same instruction on other operands.
inline Instruction withOperands(Instruction instruction, std::span<const Operand> operands) {
    instruction.first = const_cast<Operand*>(operands.data());
    instruction.count = static_cast<uint32_t>(operands.size());
    return instruction;
}

/// Of a literal string.
inline std::string textOf(std::span<const Operand> operands) {
    std::string text;
    for (const Operand operand : operands) {
        for (uint32_t word = operand.word; word != 0; word >>= 8U) text += static_cast<char>(word);
    }
    return text;
}

inline Operands copyOf(std::span<const Operand> operands) {
    return {operands.data(), operands.data() + operands.size()};
}

inline Operands joined(Operands first, std::span<const Operand> second) {
    first.append(second);
    return first;
}

}  // namespace shaderkiln::opt
