#include <spirv-tools/optimizer.hpp>

#include "plugin/build/spirv/tools.hpp"
#include "plugin/build/spirv/tools_log.hpp"
#include "plugin/build/spirv/validation.hpp"

namespace shaderkiln {

bool hasToolsOptimizer() {
    return true;
}

SpirvResult optimizeWithTools(const SpirvJob& job) {
    spv_target_env environment{};
    spvParseTargetEnv(environmentName(job.target, *linkedValidator()).c_str(), &environment);
    std::string log;
    spvtools::Optimizer optimizer(environment);
    optimizer.SetMessageConsumer(collectInto(log));
    if (job.optimization == Optimization::Size) {
        optimizer.RegisterSizePasses();
    } else {
        optimizer.RegisterPerformancePasses();
    }
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(job.preserveBindings);

    if (std::vector<uint32_t> optimized; optimizer.Run(job.module.data(), job.module.size(), &optimized, options)) {
        const Verdict verdict = validate(optimized, job.target);
        if (verdict.kind == Verdict::Kind::Valid) return {.module = std::move(optimized)};
        log = verdict.log;
    }
    return {.module = job.module,
            .warning = formatText("not optimized: SPIRV-Tools {} failed on this module: {}", spvSoftwareVersionString(),
                                  log.substr(0, log.find('\n')))};
}

}  // namespace shaderkiln
