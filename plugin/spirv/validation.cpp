#include "plugin/spirv/validation.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "compiler/base/format.hpp"

namespace shaderkiln {
namespace {

/// What the validator says about things that were specified after it was written.
constexpr auto signsOfAge = std::to_array<std::string_view>({
    "Invalid opcode",                //
    "Invalid extended instruction",  //
    " operand: ",                    // "Invalid capability operand: 6022", and so for every enumeration.
    "has invalid mask component",    // The same for flags.
    "StandaloneSpirv-Offset-04663",  // Lifted by VK_KHR_maintenance8.
    // Rules that were too strict, and that later versions have dropped.
    "DynamicIndexing is not allowed by Vulkan",
    "DebugTypePointer: expected operand Base Type",
    "default value must be at least 1",
    "If OpTypeBool is stored in conjunction",
    "StandaloneSpirv-Component-04924",
});

bool showsAge(std::string_view log) {
    return std::ranges::any_of(signsOfAge, [&](std::string_view sign) { return log.find(sign) != log.npos; });
}

std::string environmentName(Target target) {
    if (!target.isVulkan()) return target.hasSpirv(1) ? formatText("spv1.{}", target.spirv.minor) : "opengl4.5";
    if (target.vulkan.minor <= 1 && target.spirv.minor == 4) return "vulkan1.1spv1.4";
    uint8_t minor = target.vulkan.minor;
    while (Target::forVulkan(minor).spirv < target.spirv) ++minor;
    return formatText("vulkan1.{}", minor);
}

std::optional<spv_target_env> exactEnvironment(Target target) {
    spv_target_env environment{};
    return spvParseTargetEnv(environmentName(target).c_str(), &environment) ? std::optional(environment) : std::nullopt;
}

/// Calls `visit` with the opcode and the words of each instruction.
template <typename Visit>
void forEachInstruction(std::span<const uint32_t> module, Visit visit) {
    constexpr size_t headerWords = 5;
    for (size_t at = headerWords; at < module.size();) {
        const size_t count = std::clamp<size_t>(module[at] >> 16, 1, module.size() - at);
        visit(module[at] & 0xFFFFU, module.subspan(at, count));
        at += count;
    }
}

/// The validator mentions an extension that it does not know only once all else is in order, so it is shown an empty
/// module that declares the same extensions.
bool hasUnknownExtension(std::span<const uint32_t> module) {
    constexpr uint32_t opExtension = 10;
    // A header, and the capabilities Shader and Linkage.
    std::vector<uint32_t> probe = {0x07230203, 0x10600, 0, 1, 0, 0x20011, 1, 0x20011, 5};
    forEachInstruction(module, [&](uint32_t opcode, std::span<const uint32_t> words) {
        if (opcode == opExtension) probe.insert(probe.end(), words.begin(), words.end());
    });
    probe.insert(probe.end(), {0x3000E, 0, 1});  // OpMemoryModel Logical GLSL450

    // Only the C interface passes warnings on.
    std::string log;
    spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    context.SetMessageConsumer(collectInto(log));
    spvValidateBinary(context.CContext(), probe.data(), probe.size(), nullptr);
    return log.find("unrecognized extension") != std::string::npos;
}

}  // namespace

Verdict validate(std::span<const uint32_t> module, Target target) {
    // What a device feature can allow is allowed: whether the feature is on is the application's business.
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetWorkgroupScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    // Making equal names distinct takes quadratic time.
    options.SetFriendlyNames(false);

    std::string log;
    spvtools::SpirvTools tools(environmentOf(target));
    tools.SetMessageConsumer(collectInto(log));
    if (tools.Validate(module.data(), module.size(), options)) return {};
    const bool tooNew = showsAge(log) || !exactEnvironment(target) || hasUnknownExtension(module);
    return {tooNew ? Verdict::Kind::TooNew : Verdict::Kind::Invalid, std::move(log)};
}

bool isTooLargeToValidate(std::span<const uint32_t> module) {
    constexpr size_t mostWords = 1'000'000;
    constexpr size_t mostBlocks = 5'000;
    constexpr uint32_t opLabel = 248;
    size_t blocks = 0;
    forEachInstruction(module, [&](uint32_t opcode, auto) { blocks += opcode == opLabel ? 1 : 0; });
    return module.size() > mostWords || blocks > mostBlocks;
}

spv_target_env environmentOf(Target target) {
    return exactEnvironment(target).value_or(SPV_ENV_VULKAN_1_3);
}

spvtools::MessageConsumer collectInto(std::string& log) {
    return [&log](spv_message_level_t, const char*, const spv_position_t&, std::string_view message) {
        appendItem(log, message.substr(0, message.find_last_not_of('\n') + 1), "\n");
    };
}

std::string spirvToolsVersion() {
    return spvSoftwareVersionDetailsString();
}

SpirvResult refusal(const Verdict& verdict) {
    return {.error = "the module is not valid SPIR-V: " + verdict.log};
}

}  // namespace shaderkiln
