#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

/// Something that several stages declare alike.
template <typename Declaration>
struct Shared {
    Declaration declaration;
    StageSet stages;
};

/// One `VkDescriptorSetLayoutBinding`.
struct ProgramBinding {
    std::string descriptorType;
    /// 0 for an array whose size is given at run time.
    uint32_t count = 1;
    StageSet stages;
    StageSet usedBy;
    /// More than one where declarations alias the binding.
    std::vector<Shared<ReflectedResource>> resources;
};

/// A combined descriptor also serves a separate sampler and a separate texture at its binding.
bool fitsCombinedSampler(std::string_view descriptorType);

struct ByteRange {
    uint32_t offset = 0;
    uint32_t size = 0;
};

/// The `VkPushConstantRange` that covers the block's members.
ByteRange rangeOf(const ReflectedPushConstants& block);

/// The interface of one variant of a program.
struct ProgramReflection {
    /// In pipeline order.
    std::vector<StageReflection> modules;
    /// By set and binding.
    std::map<std::pair<uint32_t, uint32_t>, ProgramBinding> bindings;
    std::vector<Shared<ReflectedPushConstants>> pushConstants;
    std::vector<Shared<ReflectedSpecializationConstant>> specializationConstants;

    void add(const StageReflection& module);
};

}  // namespace shaderkiln
