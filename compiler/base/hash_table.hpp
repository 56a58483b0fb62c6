#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace shaderkiln {

/// A hash table in one allocation, with open addressing. The caller hashes and compares, so a key may lie outside its
/// entry. It cannot be iterated, since the order of hashes must never reach an output. `std::unordered_map`
/// would allocate for each entry, and the hot path must not.
template <typename Entry, size_t firstSize>
class HashTable {
public:
    /// Null if there is none. Like the result of `findOrAdd`, it is valid until the next insertion.
    const Entry* find(uint32_t hash, auto matches) const {
        if (count_ == 0) return nullptr;
        const Bucket& bucket = buckets_[placeOf(hash, matches)];
        return bucket.tag != 0 ? &bucket.entry : nullptr;
    }

    /// A new entry has its default value, and the caller must fill it in so that it matches.
    Entry& findOrAdd(uint32_t hash, auto matches) {
        if (2 * count_ >= size_) grow();
        Bucket& bucket = buckets_[placeOf(hash, matches)];
        if (std::exchange(bucket.tag, tagOf(hash)) == 0) ++count_;
        return bucket.entry;
    }

private:
    struct Bucket {
        uint32_t tag = 0;  ///< 0 while it is free.
        Entry entry{};
    };

    static uint32_t tagOf(uint32_t hash) { return hash | 1U << 31U; }

    size_t placeOf(uint32_t hash, auto matches) const {
        for (size_t place = hash & (size_ - 1);; place = (place + 1) & (size_ - 1)) {
            const Bucket& bucket = buckets_[place];
            if (bucket.tag == 0 || (bucket.tag == tagOf(hash) && matches(bucket.entry))) return place;
        }
    }

    void grow() {
        size_ = std::max(4 * size_, firstSize);
        for (const Bucket& bucket : std::exchange(buckets_, std::vector<Bucket>(size_))) {
            if (bucket.tag != 0) buckets_[placeOf(bucket.tag, [](const Entry&) { return false; })] = bucket;
        }
    }

    std::vector<Bucket> buckets_;
    size_t size_ = 0;  ///< A power of two, and at least twice the count.
    size_t count_ = 0;
};

template <typename Key, typename Value>
class PointerMap {
public:
    const Value* find(const Key* key) const {
        const Entry* found = table_.find(hashOf(key), [key](const Entry& entry) { return entry.key == key; });
        return found ? &found->value : nullptr;
    }

    Value& operator[](const Key* key) {
        Entry& found = table_.findOrAdd(hashOf(key), [key](const Entry& entry) { return entry.key == key; });
        found.key = key;
        return found.value;
    }

private:
    struct Entry {
        const Key* key = nullptr;
        Value value{};
    };

    static uint32_t hashOf(const Key* key) {
        return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(key) * 0x9E3779B97F4A7C15U >> 32U);
    }

    HashTable<Entry, 16> table_;
};

}  // namespace shaderkiln
