#include "plugin/build/spirv/verdicts.hpp"

#include "plugin/base/encoding.hpp"
#include "plugin/base/version.hpp"
#include "plugin/build/spirv/validation.hpp"

namespace shaderkiln {

SpirvResult Verdicts::validate(SpirvJob job, const Validator& validator, const LocalStore* store) {
    const Digest key = Digest::of(encode(std::string("verdict"), std::string(buildId), validator.identity(), job.target,
                                         job.scalarLayout, job.module));
    std::unique_lock lock(mutex_);
    const auto known = known_.find(key);
    std::optional<SpirvResult> verdict = known != known_.end() ? std::optional(known->second) : std::nullopt;
    lock.unlock();

    // Up to this size, validating a module takes about a millisecond, which is not worth a file.
    constexpr size_t wordsOfSmallModule = 2048;
    if (job.module.size() <= wordsOfSmallModule) store = nullptr;
    if (!verdict && store) verdict = decode<SpirvResult>(store->load(key).value_or(""));
    if (!verdict) {
        verdict = validateJob(job, validator);
        verdict->module = std::vector<uint32_t>();
        if (store) store->store(key, encode(*verdict));
    }

    lock.lock();
    // The plugin's host may cook for days.
    constexpr size_t mostKept = 1 << 14;
    if (known_.size() == mostKept) known_.clear();
    known_.emplace(key, *verdict);
    if (verdict->error.empty()) verdict->module = std::move(job.module);
    return std::move(*verdict);
}

}  // namespace shaderkiln
