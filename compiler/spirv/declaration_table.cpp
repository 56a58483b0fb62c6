#include "compiler/spirv/declaration_table.hpp"

#include <algorithm>
#include <utility>

#include "compiler/base/hash.hpp"

namespace shaderkiln::spirv {

uint32_t& DeclarationTable::find(const Head& head, std::span<const Operand> operands) {
    if (size_t{2} * count_ >= slots_.size()) grow();
    WordHash hash;
    hash.add(head[0] + (head[1] << 12U) + (head[2] << 22U));
    for (const Operand operand : operands) hash.add(operand.value);
    const size_t mask = slots_.size() - 1;
    size_t index = hash.value() & mask;
    for (; slots_[index].id != 0; index = (index + 1) & mask) {
        Slot& slot = slots_[index];
        // With a predicate, these are loops and no calls of `memcmp`.
        if (slot.hash == hash.value() && std::equal(head.begin(), head.end(), slot.head.begin(), std::equal_to<>()) &&
            std::ranges::equal(std::span(operands_).subspan(slot.start, slot.length), operands, std::equal_to<>()))
            return slot.id;
    }
    ++count_;
    slots_[index] = {hash.value(), 0, head, static_cast<uint32_t>(operands_.size()),
                     static_cast<uint32_t>(operands.size())};
    for (const Operand operand : operands) operands_.push_back(operand);
    return slots_[index].id;
}

void DeclarationTable::grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 4));
    const size_t mask = slots_.size() - 1;
    for (const Slot& slot : old) {
        if (slot.id == 0) continue;
        size_t index = slot.hash & mask;
        while (slots_[index].id != 0) index = (index + 1) & mask;
        slots_[index] = slot;
    }
}

}  // namespace shaderkiln::spirv
