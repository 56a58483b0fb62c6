#pragma once

#include <cstdlib>
#include <string>

#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {

/// A folder with a newer registry, lavapipe and validation layer than Debian's. Empty if there is none.
inline std::string vulkanPrefix() {
    const char* prefix = std::getenv("VULKAN_PREFIX");
    return prefix != nullptr ? prefix : "";
}

/// Goes before a command, which then uses those.
inline std::string currentVulkan() {
    return formatText(
        "LD_LIBRARY_PATH={0}/lib VK_LAYER_PATH={0}/share/vulkan/explicit_layer.d "
        "VK_DRIVER_FILES=$(echo {0}/share/vulkan/icd.d/lvp_icd*.json) XDG_CACHE_HOME=$PWD "
        "LSAN_OPTIONS=detect_leaks=0",
        shellWord(vulkanPrefix()));
}

}  // namespace shaderkiln::tests
