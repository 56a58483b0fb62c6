// What all constructs do with their blocks.

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/rebuild/rebuilder.hpp"

namespace shaderkiln::opt {

/// Must come before the join's mark, so that the phis' slots outlive the construct.
void Rebuilder::bind(BlockId source, Join& join) {
    round_.targets[source] = {&join, slots_.end()};
    for (const Id phi : module_.block(source).phis) slots_.add({module_[phi].type, module_[phi].flags});
}

void Rebuilder::pass(BlockId source, uint32_t edge) {
    Slot slot = round_.targets[source].firstPhi;
    for (const Id phi : module_.block(source).phis) slots_.write(slot++, valueOf(module_[phi][edge]));
}

void Rebuilder::receive(BlockId source) {
    Slot slot = round_.targets[source].firstPhi;
    for (const Id id : module_.block(source).phis) {
        const Instruction& phi = module_[id];
        const Id value = slots_.read(slot++);
        round_.values[id] = value != none ? builder_.inPlaceOf(value, phi.flags) : undefinedValue(module_, phi.type);
        if (module_[value].op == Op::Phi && module_[value].origin == none) module_[value].origin = phi.origin;
    }
}

Rebuilder::Outside Rebuilder::enter(BlockId arm) {
    ++nesting_;
    return {std::exchange(builder_.code, &module_.block(arm).code), builder_.openScope()};
}

void Rebuilder::leave(const Outside& outside, Exit exit, const Slots::Mark& mark) {
    SHADERKILN_CHECK(!exit.goesOn());
    if (exit.join) joins_.jump(*exit.join);
    slots_.undo(mark);
    builder_.closeScopes(outside.scope);
    builder_.code = outside.code;
    --nesting_;
}

void Rebuilder::appendJumpIf(Id condition, Join& target) {
    Join merge{module_.addBlocks(2), slots_.mark()};
    leave(enter(merge.block + 1), Exit::to(target), merge.mark);
    leave(enter(merge.block + 2), Exit::to(merge), merge.mark);
    slots_.release(merge.mark);
    builder_.appendConstruct(draft(ifOp, none, Operands{condition, literal(spv::SelectionControl::None)}), merge.block);
}

/// At the merge of a loop, switch or scope.
Exit Rebuilder::afterBreakable(Join& merge) {
    if (merge.block != none && module_.block(merge.block).edges == 0) {
        builder_.append(draft(Op::Unreachable, none, {}));
        return Exit::ended();
    }
    joins_.arrive(merge);
    if (!merge.carriesReturn) return {};

    // A jump leaves one construct, so a `return` goes on from here.
    const Id hasReturned = slots_.read(frame_->hasReturned);
    if (isConstant(module_[hasReturned])) return returnFromHere();
    appendJumpIf(hasReturned, *returnFromHere().join);
    slots_.write(frame_->hasReturned, boolConstant(module_, false));
    return {};
}

Exit Rebuilder::closeScope(Join& merge, Exit exit, size_t start, size_t scope) {
    if (merge.block == none) {
        // The builder's scope stays open, since all that was made dominates what follows.
        slots_.release(merge.mark);
        return exit.reaches(merge) ? afterBreakable(merge) : exit;
    }
    if (exit.join) joins_.jump(*exit.join);
    slots_.undo(merge.mark);
    slots_.release(merge.mark);
    builder_.closeScopes(scope);
    IdList& code = *builder_.code;
    module_.block(merge.block + 1).code.assign(code.begin() + static_cast<ptrdiff_t>(start), code.end());
    code.resize(start);
    builder_.appendConstruct(draft(scopeOp, none, Operands{indexConstant(module_, 0)}), merge.block);
    return afterBreakable(merge);
}

}  // namespace shaderkiln::opt
