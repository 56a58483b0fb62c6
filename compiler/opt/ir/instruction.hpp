#pragma once

#include <cassert>
#include <cstdint>
#include <span>

#include "compiler/base/enum_set.hpp"
#include "compiler/base/small_vector.hpp"
#include "compiler/lang/generated/spirv.hpp"

namespace shaderkiln::opt {

using spv::Op;
using spv::StorageClass;

/// The index of an instruction in its module, whether or not it has a result. 0 is none.
using Id = uint32_t;

/// Thrown for words that are no module.
struct Malformed {};

struct Operand {
    Operand() = default;
    Operand(Id id) : word(id), isId(true) {}  // NOLINT(google-explicit-constructor): most operands are ids.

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
    Replaced,  ///< A phi that proved to be the value `detail`. Only the sweep still has to learn that.
};
using Flags = EnumSet<Flag, uint16_t>;

inline constexpr Flags memoryFlags = {Flag::Volatile, Flag::Coherent, Flag::ReadOnly};
/// Those that a value passes on to what is computed in its place.
inline constexpr Flags valueFlags = {Flag::Relaxed, Flag::Exact, Flag::NonUniform};

/// The operands are SPIR-V's, without the type and the result. Control flow differs; see `Block`. `Op::Nop` stands for
/// an instruction that the shader spelled out, and has its opcode as the first operand.
struct Instruction {
    Op op = Op::Nop;
    Id type = 0;
    Operand* first = nullptr;
    uint32_t count = 0;
    Flags flags;
    Effect effect = Effect::None;
    /// By opcode: the block of a construct, jump or phi; the state of the memory before a load or store; what stands
    /// for a local variable's contents; the index of a function, or of a type's description.
    uint32_t detail = 0;
    /// The id in the input whose name and other decorations apply.
    Id origin = 0;
    uint32_t location = 0;
    /// The builder's scope in which it was made. 0 is open everywhere.
    uint32_t scope = 0;

    std::span<Operand> operands() { return {first, count}; }
    std::span<const Operand> operands() const { return {first, count}; }
    uint32_t operator[](size_t index) const {
        assert(index < count);
        return first[index].word;
    }
    bool has(Flag flag) const { return flags.has(flag); }
    bool hasResult() const { return type != 0 || has(Flag::Untyped); }
};

/// The variable or value of `DebugDeclare` and `DebugValue`, with the set and the opcode counted.
inline constexpr size_t notedOperand = 3;
/// The same of `DebugGlobalVariable`.
inline constexpr size_t describedOperand = 9;

/// An instruction that is in no module yet, and only borrows its operands.
inline Instruction draft(Op op, Id type, std::span<const Operand> operands, Flags flags = {}) {
    return {.op = op,
            .type = type,
            .first = const_cast<Operand*>(operands.data()),
            .count = static_cast<uint32_t>(operands.size()),
            .flags = flags};
}

/// The same instruction on other operands.
inline Instruction withOperands(Instruction instruction, std::span<const Operand> operands) {
    instruction.first = const_cast<Operand*>(operands.data());
    instruction.count = static_cast<uint32_t>(operands.size());
    return instruction;
}

inline Operands copyOf(std::span<const Operand> operands) {
    return {operands.data(), operands.data() + operands.size()};
}

inline Operands joined(Operands first, std::span<const Operand> second) {
    first.append(second);
    return first;
}

}  // namespace shaderkiln::opt
