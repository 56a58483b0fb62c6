// For a build without SPIRV-Tools' optimizer.

#include "plugin/build/spirv/tools.hpp"

namespace shaderkiln {

bool hasToolsOptimizer() {
    return false;
}

SpirvResult optimizeWithTools(const SpirvJob& /*job*/) {
    return {.error = withoutSpirvTools};
}

}  // namespace shaderkiln
