#include "compiler/base/arena.hpp"

namespace shaderkiln {

void Arena::addBlock(size_t leastBytes) {
    const size_t size = std::max(nextBlockSize_, leastBytes);
    std::unique_ptr<std::byte, Release> block(static_cast<std::byte*>(::operator new(size)));
    blocks_.push_back(std::move(block));
    next_ = blocks_.back().get();
    end_ = next_ + size;
    nextBlockSize_ += nextBlockSize_ / 2;
}

}  // namespace shaderkiln
