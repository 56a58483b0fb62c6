#include "plugin/spirv/tools.hpp"

#include <algorithm>
#include <array>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "compiler/base/format.hpp"

namespace shaderkiln {
namespace {

/// What the validator says about things that were specified after it was written.
constexpr auto signsOfAge = std::to_array<std::string_view>({
    "unrecognized extension", "Invalid opcode", "Invalid extended instruction",
    " operand: ",                   // "Invalid capability operand: 6022", and so for every enumeration.
    "has invalid mask component",   // The same for flags.
    "is not allowed by Vulkan",     // A capability that Vulkan has since adopted.
    "StandaloneSpirv-Offset-04663"  // Lifted by VK_KHR_maintenance8.
});

struct Environment {
    spv_target_env id = SPV_ENV_VULKAN_1_0;
    /// False if an older Vulkan stands in for one that SPIRV-Tools does not know.
    bool exact = true;
};

std::string environmentName(Target target) {
    if (!target.isVulkan()) return target.hasSpirv(1) ? formatText("spv1.{}", target.spirv.minor) : "opengl4.5";
    if (target.vulkan.minor <= 1 && target.spirv.minor == 4) return "vulkan1.1spv1.4";
    uint8_t minor = target.vulkan.minor;
    while (Target::forVulkan(minor).spirv < target.spirv) ++minor;
    return formatText("vulkan1.{}", minor);
}

Environment environmentOf(Target target) {
    spv_target_env id{};
    if (spvParseTargetEnv(environmentName(target).c_str(), &id)) return {id};
    return {SPV_ENV_VULKAN_1_3, false};
}

spvtools::MessageConsumer collectInto(std::string& log) {
    return [&log](spv_message_level_t, const char*, const spv_position_t&, std::string_view message) {
        appendItem(log, message.substr(0, message.find_last_not_of('\n') + 1), "\n");
    };
}

/// Allows what a device feature can allow: whether the feature is on is the application's business.
spvtools::ValidatorOptions permissiveOptions() {
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetWorkgroupScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    return options;
}

bool showsAge(std::string_view log) {
    return std::ranges::any_of(signsOfAge, [&](std::string_view sign) { return log.find(sign) != log.npos; });
}

void optimize(const SpirvJob& job, spv_target_env environment, SpirvResult& result) {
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

    spvtools::SpirvTools checker(environment);
    checker.SetMessageConsumer(collectInto(log));
    std::vector<uint32_t> optimized;
    if (optimizer.Run(job.module.data(), job.module.size(), &optimized, options) &&
        checker.Validate(optimized.data(), optimized.size(), permissiveOptions())) {
        result.module = std::move(optimized);
    } else {
        result.warning = formatText("not optimized: SPIRV-Tools {} failed on this module: {}",
                                    spvSoftwareVersionString(), log.substr(0, log.find('\n')));
    }
}

}  // namespace

SpirvResult runSpirvTools(const SpirvJob& job) {
    const Environment environment = environmentOf(job.target);
    const bool optimizing = job.optimization != Optimization::None;
    std::string log;
    spvtools::SpirvTools tools(environment.id);
    tools.SetMessageConsumer(collectInto(log));

    SpirvResult result{.module = job.module};
    if (job.validate || optimizing) {
        const bool valid = tools.Validate(job.module.data(), job.module.size(), permissiveOptions());
        const bool tooOld = showsAge(log) || (!valid && !environment.exact);
        if (!valid && !tooOld) return {.error = "the module is not valid SPIR-V: " + log};
        if (optimizing && tooOld) {
            result.warning = formatText("not optimized: the module uses features newer than SPIRV-Tools {}",
                                        spvSoftwareVersionString());
        } else if (optimizing) {
            optimize(job, environment.id, result);
        }
    }

    log.clear();
    constexpr uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    if (job.disassemble && !tools.Disassemble(result.module, &result.assembly, style)) {
        return {.error =
                    formatText("SPIRV-Tools {} cannot disassemble the module: {}", spvSoftwareVersionString(), log)};
    }
    return result;
}

std::string spirvToolsVersion() {
    return spvSoftwareVersionDetailsString();
}

}  // namespace shaderkiln
