#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <set>

#include "plugin/build/compile.hpp"

namespace shaderkiln {

/// The results of one job for many variants, each kept under the macros that it has really read. Safe from any thread.
class SharedResults {
public:
    using Result = std::shared_ptr<const CompiledVariant>;

    struct Request {
        std::string options;              ///< All else that the result depends on.
        std::vector<std::string> values;  ///< For each varying macro; empty where the variant does not define it.
    };

    /// Calls `work` unless an earlier result holds for this request too. `isNew` tells whether it has added a result.
    Result find(const Request& request, const std::function<CompiledVariant()>& work, bool& isNew);

private:
    static std::string keyOf(const Request& request, const std::vector<bool>& matters);
    Result findKnown(const Request& request) const;

    std::mutex mutex_;
    std::condition_variable finished_;
    std::set<std::vector<bool>> patterns_;  ///< The `matters` of the results.
    std::vector<bool> everMattered_;
    std::map<std::string, Result> results_;
    std::multiset<std::string> running_;
};

/// Compiles a program's variants so that a stage is compiled once for all that differ only in macros which it does not
/// read. Safe from any thread.
class VariantEngine {
public:
    explicit VariantEngine(Snapshot& snapshot);

    /// Gives what `compileVariant` would.
    CompiledVariant compile(const Variant& variant);
    /// Only preprocesses, so that the snapshot has all the variant's inputs.
    void lookUpInputs(const Variant& variant);

    Snapshot& snapshot() { return snapshot_; }
    /// The modules that have gone through the parser.
    size_t compiledCount() const { return compiledCount_; }

private:
    SharedResults::Request requestFor(const Variant& variant) const;
    SharedResults::Result counted(SharedResults& results, const SharedResults::Request& request, size_t modules,
                                  const std::function<CompiledVariant()>& work);

    Snapshot& snapshot_;
    const Recipe& recipe_;
    const std::vector<std::string> macros_;
    std::deque<SharedResults> stages_;  ///< One for each source.
    std::deque<SharedResults> scans_;
    SharedResults programs_;
    std::atomic<size_t> compiledCount_ = 0;
};

}  // namespace shaderkiln
