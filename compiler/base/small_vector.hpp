#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <vector>

namespace shaderkiln {

/// A list of plain values that allocates nothing while it has at most `inlineCount` of them.
template <typename T, size_t inlineCount>
    requires std::is_trivially_copyable_v<T>
class SmallVector {
public:
    using value_type = T;

    SmallVector() = default;
    SmallVector(std::initializer_list<T> items) : SmallVector(items.begin(), items.end()) {}
    SmallVector(const T* first, const T* last) : size_(static_cast<size_t>(last - first)) {
        if (size_ <= inlineCount) {
            std::copy(first, last, few_.begin());
        } else {
            many_.assign(first, last);
        }
    }
    SmallVector(size_t count, T item) {
        while (size_ < count) push_back(item);
    }

    T* begin() { return size_ <= inlineCount ? few_.data() : many_.data(); }
    const T* begin() const { return size_ <= inlineCount ? few_.data() : many_.data(); }
    T* end() { return begin() + size_; }
    const T* end() const { return begin() + size_; }
    T& operator[](size_t index) { return begin()[index]; }
    const T& operator[](size_t index) const { return begin()[index]; }
    T& back() { return end()[-1]; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }

    T& push_back(T item) { return size_ < inlineCount ? (few_[size_++] = item) : spill(item); }

    void append(std::span<const T> items) {
        for (const T item : items) push_back(item);
    }

private:
    T& spill(T item) {
        if (size_++ == inlineCount) many_.assign(few_.begin(), few_.end());
        return many_.emplace_back(item);
    }

    size_t size_ = 0;
    std::array<T, inlineCount> few_{};
    std::vector<T> many_;  ///< All of the items, once they no longer fit in `few_`.
};

}  // namespace shaderkiln
