#pragma once

#include <algorithm>
#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace shaderkiln {

/// A growable list whose storage belongs to an arena.
template <typename T>
using ArenaVector = std::pmr::vector<T>;

/// Memory that is released all at once. Destructors never run, so what lives here owns nothing outside the arena.
class Arena {
public:
    template <typename T>
    T* make(T value) {
        return std::construct_at(allocate<T>(1), std::move(value));
    }

    template <typename T>
    std::span<T> array(size_t count) {
        T* first = allocate<T>(count);
        std::uninitialized_value_construct_n(first, count);
        return {first, count};
    }

    template <std::ranges::sized_range Range>
    auto copy(const Range& range) {
        using T = std::ranges::range_value_t<Range>;
        T* first = allocate<T>(std::size(range));
        std::uninitialized_copy(std::begin(range), std::end(range), first);
        return std::span<T>(first, std::size(range));
    }

    std::string_view copyText(std::string_view text) { return {copy(text).data(), text.size()}; }

    std::pmr::memory_resource* resource() { return &memory_; }

private:
    template <typename T>
    T* allocate(size_t count) {
        return std::pmr::polymorphic_allocator<T>(&memory_).allocate(std::max<size_t>(count, 1));
    }

    static constexpr size_t firstBlockSize = size_t{96} * 1024;
    std::pmr::monotonic_buffer_resource memory_{firstBlockSize};
};

}  // namespace shaderkiln
