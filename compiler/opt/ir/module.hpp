// The optimizer's representation of a module, with the way in (`reader.hpp`), out (`writer.hpp`) and to text
// (`print.hpp`). Nothing in this folder decides on a transformation.
//
// Instructions are SPIR-V's own, so that one from an unknown extension passes through untouched. Only control flow
// differs: it is a tree (`control.hpp`). Passes hold references to instructions and blocks while they add others, so
// neither ever moves, and nothing is freed before the module is.

#pragma once

#include <array>
#include <map>
#include <vector>

#include "compiler/base/arena.hpp"
#include "compiler/opt/ir/control.hpp"
#include "compiler/opt/ir/types.hpp"
#include "compiler/opt/ir/value_table.hpp"

namespace shaderkiln::opt {

/// Where in the source an instruction comes from. An id is none for what the module does not say.
struct Location {
    struct Line {
        Id file;
        uint32_t line = 0;
        uint32_t column = 0;
        bool operator==(const Line&) const = default;
    };
    struct Scope {
        Id scope;
        Id inlinedAt;
        bool operator==(const Scope&) const = default;
    };

    Line line;                      ///< The operands of `OpLine`,
    std::array<Id, 5> debugLine{};  ///< of `DebugLine`,
    Scope scope;                    ///< and of `DebugScope`.
};

/// How far floating-point arithmetic may be rewritten. `precise` lowers it for single instructions.
enum class FloatFreedom : uint8_t {
    None,   ///< A float control is set, so even `x * 1` may round or flush.
    Exact,  ///< Results stay the same to the bit, as `invariant` needs.
    Loose,  ///< Vulkan's default: NaN, infinities and the sign of zero need not be kept.
};

/// Thrown once a budget is spent.
struct OverBudget {};

class Budget {
public:
    /// More than any module can spend, with room to earn.
    static constexpr uint64_t unlimited = UINT64_MAX / 2;

    explicit Budget(uint64_t amount) : left_(amount) {}

    void earn(uint64_t amount) { left_ += amount; }
    void spend(uint64_t amount) {
        if (amount > left_) throw OverBudget();
        left_ -= amount;
    }

private:
    uint64_t left_;
};

/// A module in flat arrays. Instructions and blocks never move, and are never freed: what a round has replaced is
/// merely no longer listed anywhere.
class Module {
public:
    Module();
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    Instruction& operator[](Id id) {
        SHADERKILN_CHECK(id < end_);
        return pages_[id.number() / pageSize][id.number() % pageSize];
    }
    const Instruction& operator[](Id id) const { return const_cast<Module&>(*this)[id]; }
    /// The id that the next instruction gets.
    Id end() const { return end_; }
    /// The value itself, unless it is a replaced phi.
    Id resolved(Id value) const {
        while ((*this)[value].has(Flag::Replaced)) value = (*this)[value].replacement();
        return value;
    }

    /// An id that is to be defined later.
    Id reserve();
    /// Copies an instruction with its operands.
    Id add(const Instruction& instruction);
    void define(Id id, const Instruction& instruction);

    Block& block(BlockId id) { return *blocks_[id]; }
    const Block& block(BlockId id) const { return *blocks_[id]; }
    BlockId endOfBlocks() const { return blocks_.end(); }
    uint32_t armCount(const Instruction& construct) const { return block(mergeOf(construct)).arms; }
    auto armsOf(const Instruction& construct) const {
        return std::views::iota(armOf(construct, 0), armOf(construct, armCount(construct)));
    }
    /// A merge and its arms. Returns the merge.
    BlockId addBlocks(uint32_t arms);
    /// Copies a construct, and makes it the owner of its blocks.
    Id addConstruct(Instruction construct, BlockId merge);
    /// The jump of an arm that does nothing else. Debug information must not change the code, so it does not count.
    const Instruction* soleJumpOf(BlockId arm) const;
    bool onlyJumpsTo(BlockId arm, BlockId target) const;
    /// Whether the `if` is nothing but a `break` from the loop, on that side.
    bool breaksOn(const Instruction& test, bool side, const Instruction& loop) const {
        return onlyJumpsTo(armFor(test, side), mergeOf(loop)) && onlyJumpsTo(armFor(test, !side), mergeOf(test));
    }
    /// A jump along a new edge to the block.
    Id addJump(BlockId target, LocationId location);

    const Type& type(Id id) const { return *types_[(*this)[id].has(Flag::Untyped) ? (*this)[id].position() : 0]; }
    const Type& typeOf(Id value) const { return type((*this)[value].type); }
    Id partType(Id composite, uint32_t index) const;
    /// Along literal indices.
    Id partType(Id composite, std::span<const Operand> path) const;
    /// The type within any arrays.
    Id innermost(Id id) const;
    /// `decorated` holds what the type's decorations say.
    void addType(Id id, const Type& decorated);
    Id pointerType(StorageClass storage, Id pointee);
    Id scalarType(Scalar scalar);
    Id vectorType(Id component, uint32_t count);

    /// The global that equals this one, which is added if it is new.
    Id share(const Instruction& global);
    /// Lets `share` find a global of the input.
    void offer(Id id);
    Id addGlobal(Instruction global);

    void setFunctions(std::vector<Function> all);
    const Function& function(Id id) const { return functions[(*this)[id].position()]; }
    std::span<const std::pair<Id, Id>> annotationsOf(Id origin) const;

    bool hasSpirv(uint32_t minor) const { return (version >> 8U & 0xFFU) >= minor; }
    bool isDebugOp(const Instruction& instruction, spv::DebugOp op) const {
        return instruction.op == Op::ExtInst && instruction[0] == debugSet && instruction.word(1) == indexOf(op);
    }

    /// For the words of all instructions, and for the operands of phis with the search for them.
    Budget wordBudget{Budget::unlimited};
    Budget joinBudget{Budget::unlimited};

    uint32_t version = 0;
    uint32_t generator = 0;

    /// From the capabilities to the source text.
    std::vector<Id> preamble;
    /// Names and decorations that no flag stands for, sorted by the id that they apply to.
    std::vector<std::pair<Id, Id>> annotations;
    /// Each comes after those that it uses, forward pointers aside.
    std::vector<Id> globals;
    /// Once inlining is planned, each comes after those that it uses. An `OpFunction`'s `position` is its place here.
    std::vector<Function> functions;
    Id entryPoint;
    Id entryPointListing;  ///< The `OpEntryPoint`.
    /// The most vertices and primitives that a mesh shader may announce.
    std::array<uint32_t, 2> meshLimits = {UINT32_MAX, UINT32_MAX};

    Id standardSet;
    Id debugSet;
    Id voidType;
    /// The `DebugGlobalVariable` of each variable. It keeps nothing alive, and is written only with its variable.
    std::map<Id, Id> descriptions;
    Id entryScope;  ///< The entry point's `DebugFunction`.
    /// The first is nowhere.
    IndexedVector<LocationId, Location> locations{LocationId(1)};
    FloatFreedom floatFreedom = FloatFreedom::Loose;
    EnumSet<Scalar> storageOnlyScalars = {Scalar::Int8, Scalar::Uint8, Scalar::Int16, Scalar::Uint16, Scalar::Float16};

private:
    static constexpr uint32_t pageSize = 512;

    /// Its instruction is yet to be made.
    Id nextId();
    Id shareType(Op op, const Operands& operands);

    Arena arena_;
    std::vector<Instruction*> pages_;
    Id end_;
    // The first of each stands for none.
    IndexedVector<BlockId, Block*> blocks_;
    std::vector<const Type*> types_;
    ValueTable sharedGlobals_;
    std::map<std::array<uint32_t, 3>, Id> simpleTypes_;  ///< By their opcode and operands.
};

}  // namespace shaderkiln::opt
