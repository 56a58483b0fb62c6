#include "plugin/build/spirv/cached_tools.hpp"
#include "plugin/build/spirv/spirv_helper.hpp"
#include "plugin/build/spirv/tools.hpp"
#include "plugin/build/spirv/validation.hpp"

int main() {
    using namespace shaderkiln;
    return serve<SpirvRequest>([](const SpirvRequest& request) {
        CacheSettings settings = request.useCache ? CacheSettings::fromEnvironment() : CacheSettings();
        // Its troubles could not be reported: some builds take any message from glslc for an error.
        settings.shared.reset();
        Cache cache(settings);
        try {
            const auto run = [&] { return runSpirvTools(request.job); };
            if (request.job.optimization == Optimization::None) return run();
            // A key holds no path.
            SpirvJob keyed = request.job;
            keyed.validator = Validators().named(keyed.validator).identity();
            return throughCache(encode(keyed), cache, CacheLevel::Local, run).result;
        } catch (const Failure& failure) {
            return SpirvResult{.error = failure.what()};
        }
    });
}
