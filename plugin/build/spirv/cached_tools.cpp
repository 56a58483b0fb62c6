#include "plugin/build/spirv/cached_tools.hpp"

#include "plugin/base/version.hpp"
#include "plugin/build/spirv/validation.hpp"

namespace shaderkiln {

CachedSpirvResult throughCache(const std::string& work, Cache& cache, CacheLevel reach,
                               const std::function<SpirvResult()>& run) {
    if (!cache.enabled()) return {run()};
    const Digest key = Digest::of(encode(std::string("module"), std::string(buildId), spirvToolsVersion(), work));
    const bool shares = reach == CacheLevel::Shared;
    CacheLevel level = CacheLevel::Local;
    std::optional<SpirvResult> cached = shares ? cache.fetch<SpirvResult>(key, level) : cache.load<SpirvResult>(key);
    if (cached) return {std::move(*cached), level};
    SpirvResult result = run();
    if (result.error.empty() && result.reproducible) shares ? cache.publish(key, result) : cache.store(key, result);
    return {std::move(result)};
}

}  // namespace shaderkiln
