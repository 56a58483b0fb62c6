#include "compiler/lang/resource_limits.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "compiler/base/format.hpp"
#include "compiler/base/hash.hpp"
#include "compiler/base/text.hpp"
#include "compiler/lang/tables.hpp"

namespace shaderkiln {
namespace {

std::string_view takeWord(std::string_view& text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(space));
    text.remove_prefix(word.size());
    return word;
}

namespace glslc {

using enum Limit;

// clang-format off
constexpr std::array order = {
    MaxLights, MaxClipPlanes, MaxTextureUnits, MaxTextureCoords, MaxVertexAttribs, MaxVertexUniformComponents,
    MaxVaryingFloats, MaxVertexTextureImageUnits, MaxCombinedTextureImageUnits, MaxTextureImageUnits,
    MaxFragmentUniformComponents, MaxDrawBuffers, MaxVertexUniformVectors, MaxVaryingVectors, MaxFragmentUniformVectors,
    MaxVertexOutputVectors, MaxFragmentInputVectors, MinProgramTexelOffset, MaxProgramTexelOffset, MaxClipDistances,
    MaxComputeWorkGroupCountX, MaxComputeWorkGroupCountY, MaxComputeWorkGroupCountZ, MaxComputeWorkGroupSizeX,
    MaxComputeWorkGroupSizeY, MaxComputeWorkGroupSizeZ, MaxComputeUniformComponents, MaxComputeTextureImageUnits,
    MaxComputeImageUniforms, MaxComputeAtomicCounters, MaxComputeAtomicCounterBuffers, MaxVaryingComponents,
    MaxVertexOutputComponents, MaxGeometryInputComponents, MaxGeometryOutputComponents, MaxFragmentInputComponents,
    MaxImageUnits, MaxCombinedImageUnitsAndFragmentOutputs, MaxCombinedShaderOutputResources, MaxImageSamples,
    MaxVertexImageUniforms, MaxTessControlImageUniforms, MaxTessEvaluationImageUniforms, MaxGeometryImageUniforms,
    MaxFragmentImageUniforms, MaxCombinedImageUniforms, MaxGeometryTextureImageUnits, MaxGeometryOutputVertices,
    MaxGeometryTotalOutputComponents, MaxGeometryUniformComponents, MaxGeometryVaryingComponents,
    MaxTessControlInputComponents, MaxTessControlOutputComponents, MaxTessControlTextureImageUnits,
    MaxTessControlUniformComponents, MaxTessControlTotalOutputComponents, MaxTessEvaluationInputComponents,
    MaxTessEvaluationOutputComponents, MaxTessEvaluationTextureImageUnits, MaxTessEvaluationUniformComponents,
    MaxTessPatchComponents, MaxPatchVertices, MaxTessGenLevel, MaxViewports, MaxVertexAtomicCounters,
    MaxTessControlAtomicCounters, MaxTessEvaluationAtomicCounters, MaxGeometryAtomicCounters, MaxFragmentAtomicCounters,
    MaxCombinedAtomicCounters, MaxAtomicCounterBindings, MaxVertexAtomicCounterBuffers,
    MaxTessControlAtomicCounterBuffers, MaxTessEvaluationAtomicCounterBuffers, MaxGeometryAtomicCounterBuffers,
    MaxFragmentAtomicCounterBuffers, MaxCombinedAtomicCounterBuffers, MaxAtomicCounterBufferSize,
    MaxTransformFeedbackBuffers, MaxTransformFeedbackInterleavedComponents, MaxCullDistances,
    MaxCombinedClipAndCullDistances, MaxSamples, MaxMeshOutputVerticesNV, MaxMeshOutputPrimitivesNV,
    MaxMeshWorkGroupSizeXNV, MaxMeshWorkGroupSizeYNV, MaxMeshWorkGroupSizeZNV, MaxTaskWorkGroupSizeXNV,
    MaxTaskWorkGroupSizeYNV, MaxTaskWorkGroupSizeZNV, MaxMeshViewCountNV, MaxMeshOutputVerticesEXT,
    MaxMeshOutputPrimitivesEXT, MaxMeshWorkGroupSizeXEXT, MaxMeshWorkGroupSizeYEXT, MaxMeshWorkGroupSizeZEXT,
    MaxTaskWorkGroupSizeXEXT, MaxTaskWorkGroupSizeYEXT, MaxTaskWorkGroupSizeZEXT, MaxMeshViewCountEXT,
    MaxDualSourceDrawBuffersEXT,
};

constexpr auto differences = std::to_array<std::pair<Limit, int>>({
    {MaxLights, 8}, {MaxTextureUnits, 2}, {MaxTextureCoords, 8}, {MaxVertexAttribs, 16}, {MaxVaryingFloats, 60},
    {MaxVertexTextureImageUnits, 16}, {MaxTextureImageUnits, 16}, {MaxFragmentUniformComponents, 1024},
    {MaxDrawBuffers, 8}, {MaxVertexUniformVectors, 256}, {MaxVaryingVectors, 15}, {MaxFragmentUniformVectors, 256},
    {MaxComputeUniformComponents, 512}, {MaxGeometryUniformComponents, 512}, {MaxGeometryVaryingComponents, 60},
    {MaxFragmentAtomicCounterBuffers, 0}, {MaxAtomicCounterBufferSize, 32},
});
// clang-format on

}  // namespace glslc

}  // namespace

ResourceLimits ResourceLimits::ofGlslc() {
    ResourceLimits limits;
    for (const auto& [limit, value] : glslc::differences) limits.set(limit, value);
    return limits;
}

std::span<const Limit> ResourceLimits::knownToGlslc() {
    return glslc::order;
}

std::optional<std::string> ResourceLimits::parse(std::string_view text) {
    if (isUtf16(text)) return "the limits are saved as UTF-16; save them as UTF-8";
    text = withoutByteOrderMark(text);
    for (std::string_view name = takeWord(text); !name.empty(); name = takeWord(text)) {
        const std::span<const lang::Word> words = lang::findWords(name, hashName(name));
        const auto limit = std::ranges::find(words, lang::WordKind::Limit, &lang::Word::kind);
        if (limit == words.end()) return formatText("'{}' is not the name of a limit", name);

        const std::string_view number = takeWord(text);
        const char* end = number.data() + number.size();
        const std::from_chars_result parsed = std::from_chars(number.data(), end, values_[limit->value]);
        if (parsed.ec != std::errc() || parsed.ptr != end) {
            return formatText("the limit '{}' needs an integer, not '{}'", name, number);
        }
    }
    return std::nullopt;
}

std::string ResourceLimits::text(std::span<const Limit> limits) const {
    std::string text;
    for (const Limit limit : limits)
        text += formatText("{} {}\n", lang::spell(lang::WordKind::Limit, limit), (*this)[limit]);
    return text;
}

/// glslang lists glslc's limits first.
std::string ResourceLimits::text() const {
    std::vector<Limit> all(glslc::order.begin(), glslc::order.end());
    for (size_t index = 0; index < limitCount; ++index) {
        if (std::ranges::count(glslc::order, static_cast<Limit>(index)) == 0) all.push_back(static_cast<Limit>(index));
    }
    return text(all);
}

}  // namespace shaderkiln
