#include "compiler/base/names.hpp"

#include "compiler/base/hash.hpp"

namespace shaderkiln {

namespace {

/// Most names are a few characters long, and calling `memcmp` takes longer than comparing those.
bool sameShortText(std::string_view left, std::string_view right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(), [](char a, char b) { return a == b; });
}

}  // namespace

Name NameTable::intern(std::string_view text) {
    const uint32_t hash = hashName(text);
    const size_t mask = slots_.size() - 1;
    size_t slot = hash & mask;
    for (; slots_[slot]; slot = (slot + 1) & mask) {
        if (slots_[slot].hash() == hash && sameShortText(slots_[slot].text(), text)) return slots_[slot];
    }
    const Name name(arena_.make(Name::Entry{arena_.copyText(text), hash, count_++}));
    slots_[slot] = name;
    if (size_t{2} * count_ > slots_.size()) grow();
    return name;
}

void NameTable::grow() {
    std::vector<Name> larger(slots_.size() * 4);
    const size_t mask = larger.size() - 1;
    for (const Name name : slots_) {
        if (!name) continue;
        size_t slot = name.hash() & mask;
        while (larger[slot]) slot = (slot + 1) & mask;
        larger[slot] = name;
    }
    slots_ = std::move(larger);
}

}  // namespace shaderkiln
