// The way in for all new code. This folder folds, simplifies and shares each instruction as it is made, so there is no
// list of work and no pass that runs until nothing changes.
//
// A rule sees only an instruction and those that define its operands, at most `limits::lookBack` steps back. It must
// respect `FloatFreedom`, and look through nothing that is not `isTransparent`.

#pragma once

#include <optional>
#include <vector>

#include "compiler/opt/ir/module.hpp"
#include "compiler/opt/settings/options.hpp"

namespace shaderkiln::opt {

/// Appends code to a function. A computation is simplified first, and then looked for among those that dominate it. As
/// its operands went the same way, one pass leaves nothing to simplify.
class Builder {
public:
    Builder(Module& target, Passes disabled) : module(target), disabled_(disabled) {}

    bool runs(Pass pass) const { return !disabled_.has(pass); }

    /// For an instruction whose effect is at most `Reads`.
    Id compute(const Instruction& instruction);
    Id compute(Op op, Id type, const Operands& operands, Flags flags = {}, Effect effect = Effect::None) {
        return compute(draft(op, type, operands, flags, effect));
    }
    /// The same without simplifying.
    Id share(const Instruction& instruction);
    Id append(const Instruction& instruction);
    /// A phi, which is in its block and not in the code.
    Id addPhi(Instruction phi, BlockId block);
    Id sharePhi(Instruction phi, BlockId block);
    void appendConstruct(Instruction construct, BlockId merge);

    Id extract(Id composite, uint32_t index, Flags flags = {});
    Id select(Id condition, Id ifTrue, Id ifFalse, Flags flags);
    /// A value in the place of an instruction with these flags, so that `NonUniform` is not lost.
    Id inPlaceOf(Id value, Flags flags);

    /// What is made from now on dominates nothing once the scope is closed. Returns what `closeScopes` takes to close
    /// it, with those that were opened after it.
    size_t openScope();
    void closeScopes(size_t depth);
    bool isAvailable(Id value) const { return isOpen_[module[value].scope] != 0; }

    /// Until the innermost scope is closed.
    void assume(Id condition, bool truth);
    std::optional<bool> truthOf(Id condition) const;

    /// Whether only plain stores and computations have followed an instruction.
    bool isQuietSince(Id id) const { return id >= quietSince_; }

    Module& module;
    IdList* code = nullptr;
    LocationId location;

private:
    struct Assumption {
        Id condition;
        bool truth;
        size_t depth;
    };

    Id simplify(const Instruction& instruction);
    Id add(const Instruction& instruction);

    const Passes disabled_;
    ValueTable values_;
    std::vector<uint32_t> scopes_ = {0};
    std::vector<uint8_t> isOpen_ = {1};
    std::vector<Assumption> assumptions_;
    Id quietSince_;
};

}  // namespace shaderkiln::opt
