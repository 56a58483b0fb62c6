#include "plugin/build/spirv/cached_tools.hpp"

#include "plugin/base/version.hpp"
#include "plugin/build/spirv/validation.hpp"

namespace shaderkiln {

CachedSpirvResult throughCache(const SpirvJob& job, const std::string& tools, Cache& cache,
                               const std::function<SpirvResult(const SpirvJob&)>& run) {
    if (job.optimization == Optimization::None || !cache.enabled()) return {run(job)};

    // A key holds no path.
    SpirvJob keyed = job;
    keyed.validator.clear();
    const Digest key =
        Digest::of(encode(std::string("module"), std::string(buildId), spirvToolsVersion(), tools, keyed));
    if (std::optional<SpirvResult> cached = cache.load<SpirvResult>(key)) return {std::move(*cached), true};
    SpirvResult result = run(job);
    if (result.error.empty() && result.reproducible) cache.store(key, result);
    return {std::move(result)};
}

}  // namespace shaderkiln
