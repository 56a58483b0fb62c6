#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/base/arena.hpp"
#include "compiler/base/format.hpp"

namespace shaderkiln {

/// An interned identifier: equal names are equal pointers. The default value is no name.
class Name {
public:
    struct Entry {
        std::string_view text;
        uint32_t hash = 0;
        uint32_t id = 0;
    };

    constexpr Name() = default;
    explicit constexpr Name(const Entry* entry) : entry_(entry) {}

    std::string_view text() const { return entry_ ? entry_->text : std::string_view(); }
    uint32_t hash() const { return entry_->hash; }
    /// Dense, starting at 0.
    uint32_t id() const { return entry_->id; }

    explicit operator bool() const { return entry_ != nullptr; }
    bool operator==(const Name&) const = default;

private:
    const Entry* entry_ = nullptr;
};

class NameTable {
public:
    explicit NameTable(Arena& arena) : arena_(arena), slots_(initialSlots) {}

    Name intern(std::string_view text);

private:
    void grow();

    static constexpr size_t initialSlots = 512;
    Arena& arena_;
    std::vector<Name> slots_;  ///< Open addressing; at most half full.
    uint32_t count_ = 0;
};

/// What one phase knows about each name, found by indexing rather than hashing.
template <typename T>
class NameMap {
public:
    T& operator[](Name name) {
        if (name.id() >= values_.size()) values_.resize(size_t{2} * name.id() + 64);
        return values_[name.id()];
    }

    T get(Name name) const { return name.id() < values_.size() ? values_[name.id()] : T{}; }

private:
    std::vector<T> values_;
};

}  // namespace shaderkiln

template <>
struct fmt::formatter<shaderkiln::Name> : fmt::formatter<fmt::string_view> {
    auto format(shaderkiln::Name name, fmt::format_context& context) const {
        return std::ranges::copy(name.text(), context.out()).out;
    }
};
