#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace shaderkiln {

/// A hash table in one allocation. It cannot be iterated, since the order of addresses must never reach an output.
template <typename Key, typename Value>
class PointerMap {
public:
    /// Null if there is none. Like the result of `[]`, it is valid until the next insertion.
    const Value* find(const Key* key) const {
        if (count_ == 0) return nullptr;
        const Slot& slot = slots_[placeOf(key)];
        return slot.key ? &slot.value : nullptr;
    }

    Value& operator[](const Key* key) {
        if (2 * count_ >= slots_.size()) grow();
        Slot& slot = slots_[placeOf(key)];
        if (!std::exchange(slot.key, key)) ++count_;
        return slot.value;
    }

private:
    struct Slot {
        const Key* key = nullptr;
        Value value{};
    };

    size_t placeOf(const Key* key) const {
        const size_t mask = slots_.size() - 1;
        size_t place = static_cast<size_t>(reinterpret_cast<uintptr_t>(key) * 0x9E3779B97F4A7C15U >> 32U) & mask;
        while (slots_[place].key && slots_[place].key != key) place = (place + 1) & mask;
        return place;
    }

    void grow() {
        const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max<size_t>(4 * slots_.size(), 16)));
        for (const Slot& slot : old) {
            if (slot.key) slots_[placeOf(slot.key)] = slot;
        }
    }

    std::vector<Slot> slots_;  ///< Open addressing; at most half full.
    size_t count_ = 0;
};

}  // namespace shaderkiln
