#include "plugin/build/spirv/tools.hpp"

#include "compiler/base/format.hpp"
#include "plugin/build/spirv/assembly.hpp"
#include "plugin/build/spirv/validation.hpp"
#include "plugin/build/spirv/validator.hpp"

namespace shaderkiln {
namespace {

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
    if (optimizing && !hasToolsOptimizer())
        return {.error = "this Shaderkiln was built without SPIRV-Tools' optimizer; its own needs no option"};
    const Verdict verdict = optimizing ? validate(job.module, job.target) : Verdict();
    if (verdict.kind == Verdict::Kind::Invalid) return refusal(verdict);

    SpirvResult result{.module = job.module};
    if (optimizing && verdict.kind == Verdict::Kind::TooNew) {
        result.warning = formatText("not optimized: the module uses features newer than {}", linkedValidator()->name());
    } else if (optimizing) {
        result = optimizeWithTools(job);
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
