#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "compiler/base/check.hpp"

namespace shaderkiln::spirv {

/// A run of instructions. Unlike a vector, it makes room once for each of them, and not for each word.
class Words {
public:
    size_t size() const { return size_; }
    std::span<const uint32_t> view() const { return {storage_.data(), size_}; }

    /// Returns where the caller has to write that many.
    uint32_t* extend(size_t count) {
        if (count > storage_.size() - size_) [[unlikely]]
            grow(count);
        return storage_.data() + std::exchange(size_, size_ + count);
    }
    void append(const Words& other) { std::ranges::copy(other.view(), extend(other.size())); }
    /// Keeps the memory.
    void truncate(size_t size) {
        SHADERKILN_CHECK(size <= size_);
        size_ = size;
    }

private:
    void grow(size_t count) { storage_.resize(std::max<size_t>(2 * (size_ + count), 128)); }

    std::vector<uint32_t> storage_;
    size_t size_ = 0;
};

}  // namespace shaderkiln::spirv
