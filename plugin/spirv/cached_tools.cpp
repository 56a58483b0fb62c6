#include "plugin/spirv/cached_tools.hpp"

#include "plugin/spirv/tools.hpp"
#include "plugin/support/version.hpp"

namespace shaderkiln {

CachedSpirvResult runSpirvToolsCached(const SpirvJob& job, Cache& cache) {
    if (job.optimization == Optimization::None || !cache.enabled()) return {runSpirvTools(job)};

    const Digest key = Digest::of(encode(std::string("module"), std::string(buildId), spirvToolsVersion(), job));
    if (std::optional<SpirvResult> cached = cache.load<SpirvResult>(key)) return {std::move(*cached), true};
    SpirvResult result = runSpirvTools(job);
    if (result.error.empty()) cache.store(key, result);
    return {std::move(result)};
}

}  // namespace shaderkiln
