#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace shaderkiln {

/// An enumerator's position, for indexing tables.
template <typename Enum>
constexpr size_t indexOf(Enum value) {
    return static_cast<size_t>(value);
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
    /// The smallest member. The set must not be empty.
    constexpr Enum first() const { return static_cast<Enum>(std::countr_zero(bits_)); }

    constexpr void add(Enum value) { bits_ |= bit(value); }
    constexpr void remove(Enum value) { bits_ &= static_cast<Bits>(~bit(value)); }

    constexpr EnumSet& operator|=(EnumSet other) { return *this = *this | other; }
    constexpr EnumSet operator|(EnumSet other) const { return fromBits(bits_ | other.bits_); }
    constexpr EnumSet operator&(EnumSet other) const { return fromBits(bits_ & other.bits_); }
    constexpr EnumSet operator-(EnumSet other) const { return fromBits(bits_ & static_cast<Bits>(~other.bits_)); }
    constexpr bool operator==(const EnumSet&) const = default;

private:
    static constexpr Bits bit(Enum value) { return static_cast<Bits>(Bits{1} << indexOf(value)); }

    Bits bits_ = 0;
};

}  // namespace shaderkiln
