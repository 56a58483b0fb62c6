#include "plugin/compat/glslang_library/settings.hpp"

#include "compiler/lang/language_version.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/compat/glslang_library/defaults.hpp"
#include "plugin/compat/glslang_library/limits.hpp"

namespace shaderkiln::libglslang {
namespace {

/// The dialect of `setEnvInput` has no say in glslang either.
Target targetOf(const glslang::TEnvironment& environment, EShMessages messages) {
    const bool namesVulkan = environment.client.client == glslang::EShClientVulkan;
    const bool namesSpirv = environment.target.language == glslang::EShTargetSpv && environment.target.version != 0;
    Target target{Api::Glsl};
    if (namesSpirv || (messages & EShMsgSpvRules)) target.api = Api::OpenGl;
    if (namesVulkan || (messages & EShMsgVulkanRules)) target.api = Api::Vulkan;
    if (namesVulkan) {
        // Programs pass their device's version, which has a patch level and may be of any age.
        const uint32_t minor = static_cast<uint32_t>(environment.client.version) >> 12U & 0x3FFU;
        target.vulkan.minor = static_cast<uint8_t>(std::min<uint32_t>(minor, Target::newestVulkan.minor));
    }
    if (namesSpirv) {
        const std::optional<MinorVersion> spirv = Target::spirvOfWord(environment.target.version);
        if (!spirv) fail("the version of SPIR-V must be from 1.0 to 1.{}", Target::newestSpirv.minor);
        target.spirv = *spirv;
    }
    return target;
}

/// A profile that the version cannot have gives way to the usual one.
std::optional<LanguageVersion> versionOf(int number, EProfile profile) {
    const auto stated =
        languageVersionOf(number, profile == ECompatibilityProfile ? Profile::Compatibility : Profile::None);
    return stated ? stated : languageVersionOf(number, Profile::None);
}

LanguageVersion forcedVersionOf(int number, EProfile profile) {
    const std::optional<LanguageVersion> version = versionOf(number, profile);
    if (!version) fail("{} is not a version of GLSL", number);
    return *version;
}

}  // namespace

Stage stageOf(EShLanguage stage) {
    if (static_cast<size_t>(stage) >= stageCount) fail("there is no stage {}", static_cast<int>(stage));
    return glslangStages[stage];
}

std::optional<ResourceClass> classOf(glslang::TResourceType type) {
    switch (type) {
        case glslang::EResSampler: return ResourceClass::Sampler;
        case glslang::EResTexture: return ResourceClass::Texture;
        case glslang::EResImage: return ResourceClass::Image;
        case glslang::EResUbo: return ResourceClass::UniformBuffer;
        case glslang::EResSsbo: return ResourceClass::StorageBuffer;
        case glslang::EResUav: return ResourceClass::UnorderedAccess;
        case glslang::EResCombinedSampler: return ResourceClass::CombinedSampler;
        case glslang::EResAs: return ResourceClass::AccelerationStructure;
        case glslang::EResTensor: return ResourceClass::Tensor;
        default: return std::nullopt;
    }
}

PlaceStyle placeStyleOf(EShMessages messages) {
    return {.absolutePath = (messages & EShMsgAbsolutePath) != 0, .column = (messages & EShMsgDisplayErrorColumn) != 0};
}

QueryOptions queryOptionsOf(int flags) {
    const auto has = [&](EShReflectionOptions flag) { return (flags & flag) != 0; };
    return {.strictArraySuffix = has(EShReflectionStrictArraySuffix),
            .basicArraySuffix = has(EShReflectionBasicArraySuffix),
            .intermediateIo = has(EShReflectionIntermediateIO),
            .separateBuffers = has(EShReflectionSeparateBuffers),
            .allBlockVariables = has(EShReflectionAllBlockVariables),
            .allIoVariables = has(EShReflectionAllIOVariables),
            .unwrapIoBlocks = has(EShReflectionUnwrapIOBlocks),
            .wholeUniformBlocks = has(EShReflectionSharedStd140UBO),
            .wholeBufferBlocks = has(EShReflectionSharedStd140SSBO)};
}

void applyReading(CompileOptions& options, const Reading& reading, const glslang::TEnvironment& environment,
                  int overridingVersion) {
    const EShMessages messages = reading.messages;
    if (environment.input.languageFamily == glslang::EShSourceHlsl || (messages & EShMsgReadHlsl))
        fail("the source language is HLSL, and this glslang is Shaderkiln, which compiles only GLSL");
    options.target = targetOf(environment, messages);
    options.relaxedRules.enabled = environment.input.vulkanRulesRelaxed && options.target.isVulkan();
    options.limits = reading.limits ? limitsOf(*reading.limits) : ResourceLimits();

    const EProfile profile = options.target.isVulkan() ? ENoProfile : reading.profile;
    // A program whose sources all have `#version` may pass anything for the default.
    options.defaultVersion = versionOf(reading.version, profile).value_or(LanguageVersion());
    options.forcedVersion.reset();
    if (reading.isForced) options.forcedVersion = forcedVersionOf(reading.version, profile);
    if (overridingVersion != 0) options.forcedVersion = forcedVersionOf(overridingVersion, ENoProfile);

    options.warnings = (messages & EShMsgSuppressWarnings) ? WarningPolicy::Suppress : WarningPolicy::Report;
    options.downgradesErrors = (messages & EShMsgRelaxedErrors) != 0;
    options.hlslOffsets = (messages & EShMsgHlslOffsets) != 0;
}

void applyLinkMessages(CompileOptions& options, EShMessages messages) {
    options.keepUncalledFunctions = (messages & EShMsgKeepUncalled) || options.exportFunctions;
    options.requireMatchingOutputs = (messages & EShMsgValidateCrossStageIO) != 0;
    options.trimVaryings = (messages & EShMsgLinkTimeOptimization) != 0;
}

void applySpvOptions(CompileOptions& options, const glslang::SpvOptions& wanted, bool keepsText) {
    if (!wanted.disableOptimizer && wanted.optimizeSize) options.optimizer.level = Optimization::Size;
    if (!wanted.disableOptimizer && wanted.optimizePerformance) options.optimizer.level = Optimization::Performance;

    DebugInfo& debug = options.debugInfo;
    debug.stripNames = wanted.stripDebugInfo;
    if (wanted.stripDebugInfo) return;
    debug.lines = wanted.generateDebugInfo;
    debug.nonSemantic = wanted.emitNonSemanticShaderDebugInfo;
    debug.nonSemanticSource = debug.nonSemantic && wanted.emitNonSemanticShaderDebugSource;
    // A program that asks only for lines does not expect to ship its source.
    if (!keepsText && !debug.nonSemanticSource && !debug.sourceText) debug.sourceText.emplace();
}

}  // namespace shaderkiln::libglslang
