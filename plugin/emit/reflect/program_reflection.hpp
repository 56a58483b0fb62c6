#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/reflect/reflection.hpp"
#include "plugin/emit/reflect/translation.hpp"

namespace shaderkiln {

/// Something that several stages declare alike.
template <typename Declaration>
struct Shared {
    Declaration declaration;
    StageSet stages;
};

/// One `VkDescriptorSetLayoutBinding`.
struct ProgramBinding {
    /// "mutable" where the code uses it as descriptors of several types.
    std::string descriptorType;
    /// 0 for an array whose size is given at run time. The default, if it is specialized.
    uint32_t count = 1;
    bool countIsSpecialized = false;
    /// The specialization constant that the count is, if it is just one.
    std::optional<uint32_t> countId;
    StageSet stages;
    StageSet usedBy;
    /// More than one where declarations alias the binding. Each counts as used if any stage uses it.
    std::vector<Shared<ReflectedResource>> resources;

    /// The type of descriptor that the application writes for one of `resources`.
    std::string_view descriptorTypeFor(const ReflectedResource& resource) const;
};

/// A combined descriptor also serves a separate sampler and a separate texture at its binding.
bool fitsCombinedSampler(std::string_view descriptorType);

/// Whether one descriptor can serve both.
bool shareDescriptor(std::string_view firstType, std::string_view secondType);

/// A `VkPushConstantRange`, with the blocks that it covers.
struct PushConstantRange {
    StageSet stages;
    uint32_t offset = 0;
    uint32_t size = 0;
    std::vector<const ReflectedBlock*> blocks;
};

/// The interface of one variant of a program.
struct ProgramReflection {
    /// In pipeline order.
    std::vector<StageReflection> modules;
    /// By set and binding.
    std::map<std::pair<uint32_t, uint32_t>, ProgramBinding> bindings;
    std::vector<Shared<ReflectedResource>> heapArrays;
    std::vector<Shared<ReflectedBlock>> pushConstants;
    std::vector<Shared<ReflectedBlock>> pushConstantBanks;
    std::vector<Shared<ReflectedBlock>> shaderRecords;
    std::vector<Shared<ReflectedBlock>> references;
    std::vector<Shared<ReflectedSpecializationConstant>> specializationConstants;
    /// By the module's index.
    std::map<size_t, std::vector<ReflectedTranslation>> translations;

    void add(const StageReflection& module);
    /// No stage is in two of them, as Vulkan demands, even where its shaders declare different blocks.
    std::vector<PushConstantRange> pushConstantRanges() const;
};

}  // namespace shaderkiln
