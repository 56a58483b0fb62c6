#pragma once

#include <exception>
#include <list>
#include <memory>
#include <mutex>

namespace shaderkiln {

class TokenCache;

/// Has a `TokenCache` for each of the threads that compile at one time, so that no token is read under a lock.
class TokenCachePool {
public:
    /// A cache for one unit.
    class Loan {
    public:
        /// Without a pool there is no cache.
        explicit Loan(TokenCachePool* pool);
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan();

        TokenCache* cache() const { return borrowed_.empty() ? nullptr : borrowed_.front().get(); }

    private:
        TokenCachePool* pool_;
        std::list<std::shared_ptr<TokenCache>> borrowed_;  ///< A list, so that giving it back allocates nothing.
        int exceptionsBefore_ = std::uncaught_exceptions();
    };

private:
    std::mutex mutex_;
    std::list<std::shared_ptr<TokenCache>> idle_;
};

}  // namespace shaderkiln
