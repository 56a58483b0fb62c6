#include <algorithm>
#include <array>

#include "plugin/emit/device/needs.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

/// Vulkan, "Limits": which types of descriptor count against which limit.
struct DescriptorLimit {
    std::string_view perStage;
    std::string_view perLayout;
    std::array<std::string_view, 3> types;
};

constexpr auto descriptorLimits = std::to_array<DescriptorLimit>({
    {"maxPerStageDescriptorSamplers", "maxDescriptorSetSamplers", {"sampler", "combined_image_sampler"}},
    {"maxPerStageDescriptorUniformBuffers", "maxDescriptorSetUniformBuffers", {"uniform_buffer"}},
    {"maxPerStageDescriptorStorageBuffers", "maxDescriptorSetStorageBuffers", {"storage_buffer"}},
    {"maxPerStageDescriptorSampledImages",
     "maxDescriptorSetSampledImages",
     {"combined_image_sampler", "sampled_image", "uniform_texel_buffer"}},
    {"maxPerStageDescriptorStorageImages", "maxDescriptorSetStorageImages", {"storage_image", "storage_texel_buffer"}},
    {"maxPerStageDescriptorInputAttachments", "maxDescriptorSetInputAttachments", {"input_attachment"}},
    {"maxPerStageDescriptorAccelerationStructures",
     "maxDescriptorSetAccelerationStructures",
     {"acceleration_structure"}},
});

/// The limits of one stage. An empty name stands for one that it does not have.
struct StageLimits {
    std::string_view inputs;
    std::string_view outputs;
    std::string_view workgroupSize;
    std::string_view invocations;
    std::string_view sharedMemory;
};

/// By `Stage`.
constexpr std::array<StageLimits, stageCount> stageLimits = {{
    {"maxVertexInputAttributes", "maxVertexOutputComponents"},
    {"maxTessellationControlPerVertexInputComponents", "maxTessellationControlPerVertexOutputComponents"},
    {"maxTessellationEvaluationInputComponents", "maxTessellationEvaluationOutputComponents"},
    {"maxGeometryInputComponents", "maxGeometryOutputComponents"},
    {"", "", "maxTaskWorkGroupSize", "maxTaskWorkGroupInvocations", "maxTaskSharedMemorySize"},
    {"", "maxMeshOutputComponents", "maxMeshWorkGroupSize", "maxMeshWorkGroupInvocations", "maxMeshSharedMemorySize"},
    {"maxFragmentInputComponents", "maxFragmentOutputAttachments"},
    {"", "", "maxComputeWorkGroupSize", "maxComputeWorkGroupInvocations", "maxComputeSharedMemorySize"},
}};

/// Descriptors so far, in each stage and in all.
class DescriptorCount {
public:
    /// Returns the most that one of the binding's stages has now.
    uint64_t add(const ProgramBinding& binding) {
        // The application chooses the size of a run-time array, and answers for it.
        const uint32_t count = std::max(binding.count, 1U);
        uint64_t most = 0;
        for (const Stage stage : binding.stages) most = std::max(most, byStage_[indexOf(stage)] += count);
        total_ += count;
        return most;
    }
    uint64_t total() const { return total_; }

private:
    std::array<uint64_t, stageCount> byStage_{};
    uint64_t total_ = 0;
};

void blame(Needs& needs, const auto& declaration) {
    needs.cause = {locOf(declaration)};
}

void addDescriptorNeeds(const ProgramReflection& reflection, Needs& needs) {
    std::array<DescriptorCount, descriptorLimits.size()> counts;
    DescriptorCount resources;
    for (const ProgramBinding& binding : reflection.bindings) {
        for (const Shared<ReflectedResource>& resource : binding.resources) {
            blame(needs, resource);
            if (resource.descriptorType == "uniform_buffer") needs.addLimit("maxUniformBufferRange", resource.size);
        }
        needs.addLimit("maxBoundDescriptorSets", uint64_t{binding.set} + 1);
        const std::string& type = binding.descriptorType;
        if (type == "mutable") needs.addFeature("mutableDescriptorType");
        if (type != "sampler" && type != "acceleration_structure")
            needs.addLimit("maxPerStageResources", resources.add(binding));
        for (size_t index = 0; index < counts.size(); ++index) {
            const DescriptorLimit& limit = descriptorLimits[index];
            if (std::ranges::count(limit.types, type) == 0) continue;
            needs.addLimit(limit.perStage, counts[index].add(binding));
            needs.addLimit(limit.perLayout, counts[index].total());
        }
    }
}

/// A location has four components.
void addVaryingNeeds(std::span<const ReflectedVarying> varyings, std::string_view limit, Needs& needs) {
    for (const ReflectedVarying& varying : limit.empty() ? varyings.first(0) : varyings) {
        blame(needs, varying);
        needs.addLimit(limit,
                       (uint64_t{varying.location} + varying.locations) * (limit.ends_with("Components") ? 4 : 1));
    }
}

void addStageNeeds(const StageReflection& module, Needs& needs) {
    const StageLimits& limits = stageLimits[indexOf(module.stage)];
    addVaryingNeeds(module.inputs, limits.inputs, needs);
    addVaryingNeeds(module.outputs, limits.outputs, needs);
    if (module.pushConstants) {
        blame(needs, *module.pushConstants);
        needs.addLimit("maxPushConstantsSize", (uint64_t{module.pushConstants->size} + 3) / 4 * 4);
    }
    if (!module.workgroup) return;
    const auto& size = module.workgroup->size;
    blame(needs, *module.workgroup);
    needs.addLimit(limits.invocations, std::min<uint64_t>(uint64_t{size[0]} * size[1], UINT32_MAX) * size[2]);
    for (uint32_t axis = 0; axis < size.size(); ++axis) needs.addLimit(limits.workgroupSize, size[axis], axis);
    needs.cause.declaration = module.largestSharedVariable;
    needs.addLimit(limits.sharedMemory, module.workgroup->sharedMemory);
}

/// Vulkan, "Interface Matching".
void addHandoverNeeds(const StageReflection& producer, const StageReflection& consumer, Needs& needs) {
    for (const ReflectedVarying& input : consumer.inputs) {
        const ReflectedVarying* output = findAtPlaceOf(producer.outputs, input);
        if (output == nullptr || !isWider(*output, input)) continue;
        blame(needs, input);
        needs.addFeature("maintenance4");
    }
}

}  // namespace

void addInterfaceNeeds(const ProgramReflection& reflection, Needs& needs) {
    addDescriptorNeeds(reflection, needs);
    for (size_t index = 0; index < reflection.modules.size(); ++index) {
        addStageNeeds(reflection.modules[index], needs);
        if (index > 0) addHandoverNeeds(reflection.modules[index - 1], reflection.modules[index], needs);
    }
}

}  // namespace shaderkiln
