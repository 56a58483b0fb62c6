#include "compiler/preprocess/token_cache_pool.hpp"

#include "compiler/preprocess/token_cache.hpp"

namespace shaderkiln {

TokenCachePool::Loan::Loan(TokenCachePool* pool) : pool_(pool) {
    if (!pool) return;
    if (const std::scoped_lock lock(pool->mutex_); !pool->idle_.empty())
        borrowed_.splice(borrowed_.begin(), pool->idle_, pool->idle_.begin());
    if (borrowed_.empty()) borrowed_.push_back(std::make_shared<TokenCache>());
    cache()->beginUnit();
}

TokenCachePool::Loan::~Loan() {
    // Memory may have run out in the middle of a change.
    const bool isSound = std::uncaught_exceptions() == exceptionsBefore_;
    if (!pool_ || !isSound || cache()->isFull()) return;
    const std::scoped_lock lock(pool_->mutex_);
    pool_->idle_.splice(pool_->idle_.begin(), borrowed_);
}

}  // namespace shaderkiln
