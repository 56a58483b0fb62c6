#pragma once

#include <string>

#include "plugin/spirv/job.hpp"

namespace shaderkiln {

/// A module that is newer than the linked SPIRV-Tools comes back as it went in, with a warning if it was to be
/// optimized.
SpirvResult runSpirvTools(const SpirvJob& job);

std::string spirvToolsVersion();

}  // namespace shaderkiln
