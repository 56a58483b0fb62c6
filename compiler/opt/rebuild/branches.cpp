#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/rebuild/rebuilder.hpp"
#include "compiler/opt/settings/limits.hpp"
#include "compiler/opt/simplify/simplify.hpp"

namespace shaderkiln::opt {
namespace {

uint32_t armChosenBy(const Instruction& selection, const Instruction& constant) {
    const uint32_t high = constant.count > 1 ? constant.word(1) : 0;
    for (size_t index = 0; index < SwitchCase::countIn(selection); ++index) {
        const SwitchCase choice = SwitchCase::at(selection, index);
        if (choice.low == constant.word(0) && choice.high == high) return choice.arm;
    }
    return selection.word(SwitchCase::defaultOperand);
}

}  // namespace

Exit Rebuilder::copyArmInPlace(const Instruction& source, bool side, const Join& merge) {
    const Exit exit = copyBlock(armFor(source, side));
    if (!exit.reaches(merge)) return exit;
    receive(mergeOf(source));
    return {};
}

/// Whether the code's terminator goes to the join.
bool Rebuilder::endsAt(Code code, const Join& join) const {
    if (code.empty()) return false;
    const Instruction& last = module_[code.back()];
    if (last.op == jumpOp) return round_.targets[last.block()].join == &join;
    return isReturn(last.op) && frame_ && &frame_->exit == &join;
}

Exit Rebuilder::copyBothArms(const Instruction& source, Id condition, bool isNegated, Code rest, Join& merge) {
    // An arm that jumps away comes first, because the other then needs no block of its own.
    const bool side = endsAt(module_.block(armFor(source, false)).code, merge);
    const bool truth = side != isNegated;
    const Code otherArm = module_.block(armFor(source, !side)).code;
    merge.block = module_.addBlocks(2);
    merge.mark = slots_.mark();
    const LocationId location = builder_.location;
    const auto enterArm = [&](bool armTruth) {
        const Outside outside = enter(merge.block + (armTruth ? 1 : 2));
        builder_.assume(condition, armTruth);
        return outside;
    };
    const auto close = [&] {
        slots_.release(merge.mark);
        builder_.location = location;
        builder_.appendConstruct(draft(ifOp, none, Operands{condition, source.operand(1)}), merge.block);
    };

    Outside outside = enterArm(truth);
    const Exit first = copyBlock(armFor(source, side));
    // `if (c) return a; return b;` needs no early exit as `if (c) ... else ...`.
    const bool takesRest = first.join && first.join->isScope && nesting_ <= limits::addedNesting &&
                           (endsAt(rest, *first.join) || endsAt(otherArm, *first.join));
    leave(outside, takesRest ? Exit::to(merge) : first, merge.mark);

    if (!takesRest && !first.reaches(merge)) {
        leave(enterArm(!truth), Exit::to(merge), merge.mark);
        close();
        builder_.assume(condition, !truth);
        return copyArmInPlace(source, !side, merge);
    }

    outside = enterArm(!truth);
    Exit second = copy(otherArm);
    if (takesRest && second.reaches(merge)) {
        receive(mergeOf(source));
        second = copy(rest);
    }
    leave(outside, takesRest && second.reaches(*first.join) ? Exit::to(merge) : second, merge.mark);
    close();
    joins_.arrive(merge);
    if (takesRest) return first;
    receive(mergeOf(source));
    return {};
}

Exit Rebuilder::copyIf(const Instruction& source, Code rest) {
    Id condition = valueOf(source[0]);
    const Instruction& test = module_[condition];
    const bool isNegated = test.op == Op::LogicalNot && isTransparent(test) && builder_.runs(Pass::Algebra);
    if (isNegated) condition = test[0];
    const std::optional<bool> truth = builder_.runs(Pass::Branches) ? builder_.truthOf(condition) : std::nullopt;
    if (!truth && becomesSelects(source)) {
        copyAsSelects(source);
        return {};
    }
    Join merge;
    bind(mergeOf(source), merge);
    return truth ? copyArmInPlace(source, *truth != isNegated, merge)
                 : copyBothArms(source, condition, isNegated, rest, merge);
}

/// The one path through a switch or scope that can be taken.
Exit Rebuilder::copyChosenArm(const Instruction& source, uint32_t arm) {
    Join merge;
    Join nextArm;
    bind(mergeOf(source), merge);
    bind(armOf(source, arm), nextArm);
    pass(armOf(source, arm), 0);
    const Exit exit = inScope(merge, [&] {
        for (;; ++arm) {
            receive(armOf(source, arm));
            if (arm + 1 < module_.armCount(source)) bind(armOf(source, arm + 1), nextArm);
            if (const Exit end = copyBlock(armOf(source, arm)); !end.reaches(nextArm)) return end;
        }
    });
    if (exit.goesOn()) receive(mergeOf(source));
    return exit;
}

Exit Rebuilder::copySwitch(const Instruction& source) {
    if (const Instruction& selector = module_[valueOf(source[0])]; builder_.runs(Pass::Branches)) {
        if (selector.op == Op::Constant) return copyChosenArm(source, armChosenBy(source, selector));
        if (SwitchCase::countIn(source) == 0) return copyChosenArm(source, 0);
    }
    const LocationId location = builder_.location;
    std::vector<Join> arms(module_.armCount(source));
    Join merge{module_.addBlocks(static_cast<uint32_t>(arms.size()))};
    bind(mergeOf(source), merge);
    for (uint32_t arm = 0; arm < arms.size(); ++arm) {
        bind(armOf(source, arm), arms[arm]);
        pass(armOf(source, arm), 0);
    }
    merge.mark = slots_.mark();
    for (uint32_t arm = 0; arm < arms.size(); ++arm) {
        arms[arm] = {merge.block + 1 + arm, merge.mark};
        module_.block(arms[arm].block).edges = 1;
    }

    Join* const outer = std::exchange(breakable_, &merge);
    for (uint32_t arm = 0; arm < arms.size(); ++arm) {
        const Outside outside = enter(arms[arm].block);
        joins_.arrive(arms[arm]);
        receive(armOf(source, arm));
        // With their first values back, this arm's phis cause none in all the arms that it falls into.
        pass(armOf(source, arm), 0);
        leave(outside, copyBlock(armOf(source, arm)), merge.mark);
    }
    breakable_ = outer;
    slots_.release(merge.mark);
    builder_.location = location;
    builder_.appendConstruct(withOperands(source, operandsOf(source)), merge.block);
    const Exit exit = afterBreakable(merge);
    if (exit.goesOn()) receive(mergeOf(source));
    return exit;
}

}  // namespace shaderkiln::opt
