// For a build without SPIRV-Tools' optimizer.

#include "plugin/spirv/tools.hpp"

namespace shaderkiln {

bool hasToolsOptimizer() {
    return false;
}

SpirvResult optimizeWithTools(const SpirvJob& /*job*/) {
    return {.error = withoutSpirvTools};
}

}  // namespace shaderkiln
