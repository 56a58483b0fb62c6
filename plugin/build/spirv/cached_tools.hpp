#pragma once

#include <functional>

#include "plugin/build/cache/cache.hpp"
#include "plugin/build/spirv/job.hpp"

namespace shaderkiln {

struct CachedSpirvResult {
    SpirvResult result;
    CacheLevel foundIn = CacheLevel::None;
};

/// The cache's second level, which maps a module to its optimized form. Calls `run` on a miss. `work` identifies the
/// job, and what `run` uses besides this build. Only a `run` that is slower than a request is worth a `reach` to the
/// shared cache.
CachedSpirvResult throughCache(const std::string& work, Cache& cache, CacheLevel reach,
                               const std::function<SpirvResult()>& run);

}  // namespace shaderkiln
