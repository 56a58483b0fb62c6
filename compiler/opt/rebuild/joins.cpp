#include "compiler/opt/rebuild/joins.hpp"

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"

namespace shaderkiln::opt {

void Joins::jump(Join& join) {
    if (join.block == none) join.block = module_.addBlocks(1);
    const uint32_t edge = module_.block(join.block).edges;
    slots_.forEachChange(join.mark, [&](Slot slot) { join.changes.push_back({slot, edge, slots_.read(slot)}); });
    builder_.code->push_back(module_.addJump(join.block, builder_.location));
}

void Joins::merge(Slot slot, std::span<Operand> values, BlockId block) {
    const Id defined = std::ranges::max(values, {}, &Operand::word).id();
    const auto countOf = [&](Id wanted) { return static_cast<size_t>(std::ranges::count(values, Operand(wanted))); };
    if (countOf(defined) == values.size()) return slots_.write(slot, defined);
    const Slots::Kind kind = slots_.kindOf(slot);
    if (kind.type == none) return slots_.clobber(slot);
    // An undefined value may as well be the other one, if that exists on every path.
    if (countOf(defined) + countOf(none) == values.size() && builder_.isAvailable(defined))
        return slots_.write(slot, defined);

    for (Operand& value : values) {
        if (value.id() == none) value = undefinedValue(module_, kind.type);
    }
    slots_.write(slot, builder_.sharePhi(draft(Op::Phi, kind.type, values, kind.flags), block));
    locals_.noteChange(slot);
}

void Joins::arrive(Join& join) {
    std::ranges::sort(join.changes, {}, &Join::Change::slot);
    for (auto change = join.changes.begin(); change != join.changes.end();) {
        const Slot slot = change->slot;
        module_.joinBudget.spend(module_.block(join.block).edges);
        Operands values(module_.block(join.block).edges, slots_.read(slot));
        for (; change != join.changes.end() && change->slot == slot; ++change)
            values[change->edge] = module_.resolved(change->value);
        merge(slot, values, join.block);
    }
}

void Joins::enterLoop(BlockId body, std::span<const Slot> changing) {
    module_.joinBudget.spend(2 * changing.size());
    for (const Slot slot : changing) {
        const Slots::Kind kind = slots_.kindOf(slot);
        if (kind.type == none) {
            slots_.clobber(slot);
            continue;
        }
        const Id initial = slots_.read(slot) != none ? slots_.read(slot) : undefinedValue(module_, kind.type);
        slots_.write(slot, builder_.addPhi(draft(Op::Phi, kind.type, Operands{initial, initial}, kind.flags), body));
        locals_.noteChange(slot);
    }
}

bool Joins::closeLoop(BlockId body, std::span<const Slot> changing, bool repeats) {
    IdList& phis = module_.block(body).phis;
    bool foundConstant = false;
    auto next = phis.begin();
    for (const Slot slot : changing) {
        if (slots_.kindOf(slot).type == none) continue;
        const Id id = *next++;
        Instruction& phi = module_[id];
        const Id repeated = repeats ? slots_.read(slot) : none;
        if (repeated != none && repeated != id && repeated != phi[0]) {
            phi.first[1] = repeated;
        } else {
            phi.flags.add(Flag::Replaced);
            phi.detail = phi[0];
            foundConstant = foundConstant || isConstant(module_[phi[0]]);
        }
    }
    std::erase_if(phis, [&](Id id) { return module_[id].has(Flag::Replaced); });
    return foundConstant;
}

}  // namespace shaderkiln::opt
