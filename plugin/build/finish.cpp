#include "plugin/build/finish.hpp"

#include <utility>

#include "compiler/opt/optimizer.hpp"
#include "plugin/base/text.hpp"
#include "plugin/build/spirv/cached_tools.hpp"

namespace shaderkiln {
namespace {

SpirvResult optimizeJob(RawModule& raw, const Settings& settings, Services& services) {
    SpirvJob& job = raw.job;
    if (job.optimization == Optimization::None) return {.module = std::exchange(job.module, {})};
    if (settings.optimizesWithTools && !raw.isForTranslation) {
        // SPIRV-Tools' optimizer crashes on some valid modules, so it runs in the helper.
        SpirvRequest request{job};
        request.job.validate = false;
        return services.spirvHelper.run(std::move(request));
    }
    OptimizerOptions options = optimizerOptionsFor(settings, job.optimization);
    // SPIRV-Cross would write the whole body of a loop into its step.
    if (raw.isForTranslation) options.disabledPasses.add(Pass::MergeBlocks);
    std::optional<std::vector<uint32_t>> optimized = optimize(job.module, options, raw.trim);
    if (!optimized) return {.error = "the module is not valid SPIR-V; check what GL_EXT_spirv_intrinsics spells out"};
    return {.module = std::move(*optimized)};
}

/// It is the module as it is written that gets validated.
SpirvResult runJob(RawModule& raw, const Settings& settings, Services& services) {
    SpirvResult result = optimizeJob(raw, settings, services);
    SpirvJob& job = raw.job;
    const std::optional<uint32_t> mostIds = settings.compiler.maxIdBound;
    if (constexpr size_t boundWord = 3; mostIds && job.optimization != Optimization::None && result.error.empty() &&
                                        result.module[boundWord] > *mostIds)
        return {.error = formatText("the module needs an id bound of {}, but at most {} is allowed",
                                    result.module[boundWord], *mostIds)};
    if (!job.validate || !result.error.empty()) return result;
    job.module = std::move(result.module);
    SpirvResult judged =
        services.verdicts.validate(std::move(job), validatorFor(settings, services), services.cache.local());
    judged.warning = std::move(result.warning);
    judged.reproducible = result.reproducible;
    return judged;
}

/// One message for the program, since its variants mostly share the cause.
Message notValidatedMessage(const RawModule& first, const std::string& reason, size_t count, Severity severity,
                            const Settings& settings) {
    Message message = Message::about(first.source, severity, "validation", "not validated: " + reason);
    if (count > 1) message.addNote(formatText("nor {} of the program", counted(count - 1, "more module")));
    if (settings.validator.empty()) {
        message.addNote(formatText("to use the spirv-val of a recent Vulkan SDK, name it with --spirv-val or {}",
                                   validatorVariable));
    }
    return message;
}

}  // namespace

const Validator& validatorFor(const Settings& settings, Services& services) {
    return services.validators.named(settings.validate ? settings.validator : "");
}

FinishedModules finishModules(std::vector<RawModule> modules, const Settings& settings, Services& services,
                              ProgramResult& result) {
    const std::string tools = encode(validatorFor(settings, services).identity(), settings.optimizesWithTools,
                                     settings.compiler.optimizer.disabledPasses, settings.compiler.maxIdBound);
    const CacheLevel reach = settings.optimizesWithTools ? CacheLevel::Shared : CacheLevel::Local;
    std::vector<CachedSpirvResult> outcomes(modules.size());
    services.workers.forEach(modules.size(), [&](size_t at) {
        RawModule& raw = modules[at];
        const auto run = [&] { return runJob(raw, settings, services); };
        outcomes[at] = raw.job.optimization == Optimization::None
                           ? CachedSpirvResult{run()}
                           : throughCache(tools + encode(raw.digest), services.cache, reach, run);
        raw.job.module = std::vector<uint32_t>();
    });

    FinishedModules finished;
    std::vector<Message>& messages = result.program.messages;
    std::vector<size_t> unjudged;
    bool warned = false;
    for (size_t at = 0; at < modules.size(); ++at) {
        SpirvResult& module = outcomes[at].result;
        const std::string& source = modules[at].source;
        if (!module.error.empty()) {
            finished.succeeded = false;
            messages.push_back(Message::about(source, Severity::Error, "validation", module.error));
        } else if (outcomes[at].foundIn != CacheLevel::None) {
            result.counts.addHits(1, outcomes[at].foundIn);
        } else if (modules[at].job.optimization != Optimization::None && module.warning.empty()) {
            ++result.counts.optimized;
        }
        const std::optional<Severity> severity = settings.severities.of(Check::Optimizer);
        if (!module.warning.empty() && severity && !std::exchange(warned, true)) {
            messages.push_back(Message::about(source, *severity, "optimizer", module.warning));
            finished.succeeded &= severity != Severity::Error;
        }
        if (!module.notValidated.empty()) unjudged.push_back(at);
        finished.reproducible &= module.reproducible;
        finished.modules.push_back(std::move(module.module));
    }

    result.program.notValidated = unjudged.size();
    result.program.skippedValidation = settings.validate ? 0 : modules.size();
    const std::optional<Severity> severity =
        settings.requireValidation ? Severity::Error : settings.severities.of(Check::Validation);
    if (!unjudged.empty() && severity) {
        const size_t first = unjudged.front();
        messages.push_back(notValidatedMessage(modules[first], outcomes[first].result.notValidated, unjudged.size(),
                                               *severity, settings));
        finished.succeeded &= severity != Severity::Error;
    }
    return finished;
}

}  // namespace shaderkiln
