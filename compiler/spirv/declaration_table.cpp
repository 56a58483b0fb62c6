#include "compiler/spirv/declaration_table.hpp"

#include <algorithm>
#include <utility>

#include "compiler/base/hash.hpp"

namespace shaderkiln::spirv {
namespace {

uint32_t hashOf(std::span<const uint32_t> words) {
    WordHash hash;
    for (const uint32_t word : words) hash.add(word);
    return hash.value();
}

}  // namespace

uint32_t& DeclarationTable::find() {
    if (size_t{2} * count_ >= slots_.size()) grow();
    const std::span<const uint32_t> key = std::span(words_).subspan(keyStart_);
    const uint32_t hash = hashOf(key);
    const size_t mask = slots_.size() - 1;
    size_t index = hash & mask;
    for (; slots_[index].length != 0; index = (index + 1) & mask) {
        Slot& slot = slots_[index];
        if (slot.hash == hash &&  // With a predicate, this is a loop and no call of `memcmp`.
            std::ranges::equal(std::span(words_).subspan(slot.start, slot.length), key, std::equal_to<>()))
            return slot.id;
    }
    ++count_;
    const auto length = static_cast<uint32_t>(key.size());
    slots_[index] = {hash, std::exchange(keyStart_, keyStart_ + length), length};
    return slots_[index].id;
}

void DeclarationTable::grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 4));
    const size_t mask = slots_.size() - 1;
    for (const Slot& slot : old) {
        if (slot.length == 0) continue;
        size_t index = slot.hash & mask;
        while (slots_[index].length != 0) index = (index + 1) & mask;
        slots_[index] = slot;
    }
}

}  // namespace shaderkiln::spirv
