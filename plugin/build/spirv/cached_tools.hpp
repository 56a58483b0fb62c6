#pragma once

#include <functional>

#include "plugin/build/cache/cache.hpp"
#include "plugin/build/spirv/job.hpp"

namespace shaderkiln {

struct CachedSpirvResult {
    SpirvResult result;
    bool fromCache = false;
};

/// The cache's second level, which maps a module to its optimized form. Calls `run` on a miss, and for a job that does
/// not optimize, which is not worth an entry. `tools` identifies what `run` uses besides this build.
CachedSpirvResult throughCache(const SpirvJob& job, const std::string& tools, Cache& cache,
                               const std::function<SpirvResult(const SpirvJob&)>& run);

}  // namespace shaderkiln
