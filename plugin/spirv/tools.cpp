#include "plugin/spirv/tools.hpp"

#include <spirv-tools/optimizer.hpp>

#include "compiler/base/format.hpp"
#include "plugin/spirv/assembly.hpp"
#include "plugin/spirv/validation.hpp"

namespace shaderkiln {
namespace {

SpirvResult optimize(const SpirvJob& job) {
    std::string log;
    spvtools::Optimizer optimizer(environmentOf(job.target));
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

SpirvResult withAssembly(SpirvResult result) {
    SpirvResult listed = disassembleModule(result.module);
    if (!listed.error.empty()) return listed;
    result.assembly = std::move(listed.assembly);
    return result;
}

}  // namespace

SpirvResult runSpirvTools(const SpirvJob& job) {
    if (job.assembly) return assembleModule(*job.assembly, job.target.spirv);
    const bool optimizing = job.optimization != Optimization::None;
    const Verdict verdict = optimizing ? validate(job.module, job.target) : Verdict();
    if (verdict.kind == Verdict::Kind::Invalid) return refusal(verdict);

    SpirvResult result{.module = job.module};
    if (optimizing && verdict.kind == Verdict::Kind::TooNew) {
        result.warning =
            formatText("not optimized: the module uses features newer than SPIRV-Tools {}", spvSoftwareVersionString());
    } else if (optimizing) {
        result = optimize(job);
    }
    if (job.validate) {
        SpirvJob finished = job;
        finished.module = result.module;
        SpirvResult judged = validateJob(finished, Validators().named(job.validator));
        if (!judged.error.empty()) return judged;
        result.notValidated = std::move(judged.notValidated);
    }
    return job.disassemble ? withAssembly(std::move(result)) : result;
}

}  // namespace shaderkiln
