#include "plugin/build/spirv/spirv_helper.hpp"

namespace shaderkiln {

SpirvResult SpirvHelper::run(SpirvRequest request) {
    SpirvJob& job = request.job;
    if (!job.hasWork()) return {.module = std::move(job.module)};
    try {
        return helper_.ask<SpirvResult>(request);
    } catch (const HelperDied&) {
        if (job.optimization == Optimization::None) throw;
    }

    job.optimization = Optimization::None;
    job.validate = true;
    SpirvResult result = helper_.ask<SpirvResult>(request);
    result.warning = "not optimized: SPIRV-Tools crashed on this module";
    result.reproducible = false;
    return result;
}

}  // namespace shaderkiln
