#include "plugin/spirv/cached_tools.hpp"
#include "plugin/system/helper.hpp"

int main() {
    using namespace shaderkiln;
    return serve<SpirvJob>([](const SpirvJob& job) {
        // No shared cache: its troubles could not be reported, since builds take any message from glslc for an error.
        CacheSettings settings = CacheSettings::fromEnvironment();
        settings.shared.reset();
        Cache cache(settings);
        return runSpirvToolsCached(job, cache).result;
    });
}
