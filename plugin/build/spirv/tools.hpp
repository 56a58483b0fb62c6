#pragma once

#include "plugin/build/spirv/job.hpp"

namespace shaderkiln {

bool hasToolsOptimizer();
/// The module must be valid.
SpirvResult optimizeWithTools(const SpirvJob& job);

/// Does a job in this process, which should be a helper's: the optimizer crashes on some valid modules. A module that
/// SPIRV-Tools cannot handle comes back as it went in, with a warning if it was to be optimized.
SpirvResult runSpirvTools(const SpirvJob& job);

}  // namespace shaderkiln
