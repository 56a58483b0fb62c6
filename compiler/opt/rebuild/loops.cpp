#include <algorithm>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/rebuild/rebuilder.hpp"
#include "compiler/opt/settings/limits.hpp"

namespace shaderkiln::opt {

std::vector<Slot> Rebuilder::slotsChangedBy(const Instruction& loop, const LoopUse& use) const {
    std::vector<Slot> changing;
    for (size_t phi = 0; phi < module_.block(bodyOf(loop)).phis.size(); ++phi)
        changing.push_back(round_.targets[bodyOf(loop)].firstPhi + phi);
    for (const Id variable : use.writes.variables)
        std::ranges::copy(locals_.slotsOf(valueOf(variable)), std::back_inserter(changing));
    if (use.writes.invocationMemory) changing.push_back(Memory::invocationSlot);
    if (use.writes.buffers) changing.push_back(Memory::buffersSlot);
    std::ranges::sort(changing);
    changing.erase(std::ranges::unique(changing).begin(), changing.end());
    return changing;
}

/// All but the back edge. Returns whether that can be taken.
bool Rebuilder::copyContinuing(const Instruction& source, Join& next, const Join& header) {
    if (module_.block(next.block).edges == 0) return false;
    joins_.arrive(next);
    receive(continuingOf(source));
    const Exit exit = copyBlock(continuingOf(source));
    if (exit.reaches(header)) return true;
    if (!exit.join) throw Malformed();
    // SPIR-V wants the back edge even where the test is known to fail.
    appendJumpIf(boolConstant(module_, true), *exit.join);
    return false;
}

/// `mark` starts a stretch of the slots' log, `undo` takes the slots back to its start, and `release` ends it. A jump
/// records how the slots differ from its join's mark, so `arrive` must find them as they were at that mark. With
///
///     for (i = 0, s = 0; i < n; ++i) { if (i == k) continue; s += i; }
///
///     step                    i       s       what else happens
///     merge.mark              0       0
///     enterLoop               i1      s1      these are phis, which still lack the back edge's values
///     next.mark               i1      s1
///     `i < n` fails           i1      s1      the jump to `merge` records i1 and s1
///     continue                i1      s1      the jump to `next` records nothing
///     s += i                  i1      s2
///     the body's end          i1      s2      the jump to `next` records s2
///     undo, release next      i1      s1
///     arrive at next          i1      s3      s3 is a phi of s1 and s2
///     ++i                     i2      s3
///     closeLoop               i2      s3      i1 becomes a phi of 0 and i2, and s1 one of 0 and s3
///     undo, release merge     0       0
///     arrive at merge         i1      s1      its one edge needs no phi
Exit Rebuilder::keepLoop(const Instruction& source, const LoopUse& use) {
    const LocationId location = builder_.location;
    Join merge{module_.addBlocks(2)};
    Join header{merge.block + 1};
    Join next{merge.block + 2};
    bind(mergeOf(source), merge);
    bind(bodyOf(source), header);
    bind(continuingOf(source), next);
    pass(bodyOf(source), 0);
    const std::vector<Slot> changing = slotsChangedBy(source, use);

    merge.mark = slots_.mark();
    const Outside outside = enter(header.block);
    module_.block(header.block).edges = 1;
    joins_.enterLoop(header.block, changing);
    receive(bodyOf(source));
    next.mark = slots_.mark();
    const size_t bodyScope = builder_.openScope();
    Join* const outer = std::exchange(breakable_, &merge);
    const Exit end = copyBlock(bodyOf(source));
    const bool dominatesContinuing = end.reaches(next) && module_.block(next.block).edges == 0;
    if (end.join) joins_.jump(*end.join);
    if (!dominatesContinuing) builder_.closeScopes(bodyScope);
    slots_.undo(next.mark);
    slots_.release(next.mark);

    builder_.code = &module_.block(next.block).code;
    const bool repeats = copyContinuing(source, next, header);
    breakable_ = outer;
    if (joins_.closeLoop(header.block, changing, repeats) || !repeats) round_.progress.invitesAnotherRound = true;
    // The phis have their values, so the back edge is to record no changes.
    header.mark = {.logged = merge.mark.logged, .end = Slot(0)};
    leave(outside, Exit::to(header), merge.mark);
    slots_.release(merge.mark);

    builder_.location = location;
    builder_.appendConstruct(source, merge.block);
    return afterBreakable(merge);
}

/// From the header's phis to the back edge, or to the test that fails.
Exit Rebuilder::copyTrip(const Instruction& source, const LoopUse& use, const Trips& trips, bool isLast) {
    // Copies a block up to its test, which is known to pass or fail, and leaves the rest.
    Code rest;
    const auto copyThroughTest = [&](BlockId block) {
        receive(block);
        rest = module_.block(block).code;
        if (block != trips.testBlock) return Exit();
        const Exit exit = copy(rest.first(trips.testPosition));
        rest = rest.subspan(trips.testPosition + 1);
        return exit.goesOn() && isLast ? copyBlock(trips.breakingArm) : exit;
    };
    if (const Exit exit = copyThroughTest(bodyOf(source)); !exit.goesOn()) return exit;

    Join next;
    bind(continuingOf(source), next);
    const Exit end = use.continuesEarly ? inScope(next, [&] { return copy(rest); }) : copy(rest);
    if (!end.goesOn() && !end.reaches(next)) return end;

    if (const Exit exit = copyThroughTest(continuingOf(source)); !exit.goesOn()) return exit;
    return copy(rest);
}

/// Without `trips.testBlock`, for a loop whose body never reaches its end.
Exit Rebuilder::unroll(const Instruction& source, const LoopUse& use, const Trips& trips) {
    Join merge;
    Join header;
    bind(mergeOf(source), merge);
    bind(bodyOf(source), header);
    pass(bodyOf(source), 0);
    return inScope(merge, [&] {
        for (uint32_t trip = 0;; ++trip) {
            const Exit exit = copyTrip(source, use, trips, trip == trips.repeats);
            if (!exit.reaches(header)) return exit;
            SHADERKILN_CHECK(trip < trips.repeats);
        }
    });
}

Exit Rebuilder::copyLoop(Id id) {
    const Instruction& source = module_[id];
    const LoopUse& use = round_.usage.ofLoop(id);
    std::optional<Trips> trips;
    if (builder_.runs(Pass::Branches)) {
        const bool neverContinues = module_.block(continuingOf(source)).edges == 0;
        trips = neverContinues ? Trips() : countTrips(module_, source, use, &round_.values);
    }
    if (trips && trips->repeats > 0) {
        uint64_t& spent = round_.progress.unrolledSize;
        const uint64_t growth = trips->repeats * use.size;
        if (builder_.runs(Pass::Unroll) && spent + growth <= limits::unrollingGrowth) {
            spent += growth;
        } else {
            trips.reset();
        }
    }
    const Exit exit = trips ? unroll(source, use, *trips) : keepLoop(source, use);
    if (exit.goesOn()) receive(mergeOf(source));
    return exit;
}

}  // namespace shaderkiln::opt
