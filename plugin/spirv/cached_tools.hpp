#pragma once

#include "plugin/cache/cache.hpp"
#include "plugin/spirv/job.hpp"

namespace shaderkiln {

struct CachedSpirvResult {
    SpirvResult result;
    bool fromCache = false;
};

/// `runSpirvTools` behind the cache's second level, which maps a module to its optimized form. Validation alone is
/// not worth an entry.
CachedSpirvResult runSpirvToolsCached(const SpirvJob& job, Cache& cache);

}  // namespace shaderkiln
