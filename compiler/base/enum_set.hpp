#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "compiler/base/check.hpp"

namespace shaderkiln {

/// An enumerator's position, for indexing tables.
template <typename Enum>
constexpr size_t indexOf(Enum value) {
    return static_cast<size_t>(value);
}

/// Whether each row of a table stands at the position of its enumerator.
template <typename Table, typename Row, typename Enum>
constexpr bool isIndexedBy(const Table& table, Enum Row::*key) {
    for (size_t index = 0; index < table.size(); ++index) {
        if (indexOf(table[index].*key) != index) return false;
    }
    return true;
}

/// A set of enumerators, each of which is smaller than the number of bits in `Bits`.
template <typename Enum, typename Bits = uint32_t>
class EnumSet {
public:
    constexpr EnumSet() = default;
    constexpr EnumSet(std::initializer_list<Enum> values) {
        for (const Enum value : values) add(value);
    }

    static constexpr EnumSet fromBits(Bits bits) {
        EnumSet set;
        set.bits_ = bits;
        return set;
    }

    constexpr bool has(Enum value) const { return (bits_ & bit(value)) != 0; }
    constexpr bool hasAny(EnumSet other) const { return (bits_ & other.bits_) != 0; }
    constexpr bool empty() const { return bits_ == 0; }
    constexpr int size() const { return std::popcount(bits_); }
    constexpr Bits bits() const { return bits_; }
    /// The smallest member.
    constexpr Enum first() const {
        SHADERKILN_CHECK(!empty());
        return static_cast<Enum>(std::countr_zero(bits_));
    }

    /// Visits the members from the smallest on.
    struct Iterator {
        Bits rest;

        constexpr Enum operator*() const { return static_cast<Enum>(std::countr_zero(rest)); }
        constexpr void operator++() { rest &= static_cast<Bits>(rest - 1); }
        constexpr bool operator==(const Iterator&) const = default;
    };
    constexpr Iterator begin() const { return {bits_}; }
    constexpr Iterator end() const { return {0}; }

    constexpr void add(Enum value) { bits_ |= bit(value); }
    constexpr void remove(Enum value) { bits_ &= static_cast<Bits>(~bit(value)); }

    constexpr EnumSet& operator|=(EnumSet other) { return *this = *this | other; }
    constexpr EnumSet operator|(EnumSet other) const { return fromBits(bits_ | other.bits_); }
    constexpr EnumSet operator&(EnumSet other) const { return fromBits(bits_ & other.bits_); }
    constexpr EnumSet operator-(EnumSet other) const { return fromBits(bits_ & static_cast<Bits>(~other.bits_)); }
    constexpr bool operator==(const EnumSet&) const = default;

private:
    static constexpr Bits bit(Enum value) {
        SHADERKILN_CHECK(indexOf(value) < 8 * sizeof(Bits));
        return static_cast<Bits>(Bits{1} << indexOf(value));
    }

    Bits bits_ = 0;
};

}  // namespace shaderkiln
