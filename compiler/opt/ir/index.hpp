#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <ranges>
#include <vector>

namespace shaderkiln::opt {

/// Stands for the first number of any kind of `Index`, which most kinds keep free to mean "none".
inline constexpr struct NoIndex {
} none;

/// A position in one kind of list. It does not mix with other kinds, nor with the literals among an instruction's
/// words.
template <typename Tag>
class Index {
public:
    using difference_type = int;

    constexpr Index() = default;
    constexpr Index(NoIndex) {}  // NOLINT(google-explicit-constructor)
    explicit constexpr Index(size_t number) : number_(static_cast<uint32_t>(number)) {}

    constexpr uint32_t number() const { return number_; }
    explicit constexpr operator bool() const { return number_ != 0; }
    friend constexpr auto operator<=>(Index, Index) = default;

    constexpr Index operator+(size_t steps) const { return Index(number_ + steps); }
    Index& operator++() { return *this = *this + 1; }
    Index operator++(int) { return Index(number_++); }

private:
    uint32_t number_ = 0;
};

/// An instruction of the module, whether or not it has a result.
using Id = Index<struct IdTag>;
using BlockId = Index<struct BlockTag>;
/// A place in the source: one of `Module::locations`.
using LocationId = Index<struct LocationTag>;
/// Something whose value changes as the code runs; see `Slots`. The first is an ordinary one.
using Slot = Index<struct SlotTag>;
/// A local variable, or a part of one; see `Locals`.
using PartId = Index<struct PartTag>;

/// A vector that only one kind of index can reach into.
template <typename Key, typename T>
class IndexedVector {
public:
    explicit IndexedVector(Key end = none, const T& each = {}) : items_(end.number(), each) {}

    T& operator[](Key key) { return items_[key.number()]; }
    const T& operator[](Key key) const { return items_[key.number()]; }
    Key end() const { return Key(items_.size()); }
    Key add(const T& item) {
        items_.push_back(item);
        return Key(items_.size() - 1);
    }

private:
    std::vector<T> items_;
};

}  // namespace shaderkiln::opt

template <typename Tag>
struct std::hash<shaderkiln::opt::Index<Tag>> {
    size_t operator()(shaderkiln::opt::Index<Tag> index) const noexcept { return index.number(); }
};
