#include "plugin/reflect/program_reflection.hpp"

#include <algorithm>
#include <tuple>

#include "plugin/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

bool sameMembers(const std::vector<ReflectedMember>& first, const std::vector<ReflectedMember>& second) {
    const auto shape = [](const ReflectedMember& m) {
        return std::tie(m.name, m.type, m.array, m.offset, m.arrayStride, m.matrixStride, m.rowMajor);
    };
    return std::ranges::equal(first, second, [&](const ReflectedMember& a, const ReflectedMember& b) {
        return shape(a) == shape(b) && sameMembers(a.members, b.members);
    });
}

bool same(const ReflectedResource& a, const ReflectedResource& b) {
    return a.name == b.name && a.type == b.type && a.array == b.array && sameMembers(a.members, b.members);
}

bool same(const ReflectedPushConstants& a, const ReflectedPushConstants& b) {
    return sameMembers(a.members, b.members);
}

bool same(const ReflectedSpecializationConstant& a, const ReflectedSpecializationConstant& b) {
    return a.id == b.id && a.name == b.name && a.type == b.type && a.defaultValue == b.defaultValue;
}

template <typename Declaration>
void share(std::vector<Shared<Declaration>>& list, const Declaration& declaration, Stage stage) {
    const auto known =
        std::ranges::find_if(list, [&](const auto& item) { return same(item.declaration, declaration); });
    if (known == list.end()) {
        list.push_back({declaration, {stage}});
    } else {
        known->stages.add(stage);
    }
}

void addResource(ProgramBinding& binding, const ReflectedResource& resource, Stage stage) {
    if (binding.descriptorType != resource.descriptorType) {
        if (fitsCombinedSampler(binding.descriptorType) && fitsCombinedSampler(resource.descriptorType)) {
            binding.descriptorType = "combined_image_sampler";
        } else if (binding.resources.empty() || (resource.used && binding.usedBy.empty())) {
            binding.descriptorType = resource.descriptorType;
        }
    }
    const uint32_t count = elementCount(resource.array);
    binding.count = count == 0 || binding.count == 0 ? 0 : std::max(binding.count, count);
    binding.stages.add(stage);
    if (resource.used) binding.usedBy.add(stage);
    share(binding.resources, resource, stage);
}

}  // namespace

bool fitsCombinedSampler(std::string_view descriptorType) {
    return descriptorType == "sampler" || descriptorType == "sampled_image" ||
           descriptorType == "combined_image_sampler";
}

ByteRange rangeOf(const ReflectedPushConstants& block) {
    uint32_t start = block.size;
    for (const ReflectedMember& member : block.members) start = std::min(start, member.offset);
    start -= start % 4;
    return {start, (block.size - start + 3) / 4 * 4};
}

void ProgramReflection::add(const StageReflection& module) {
    modules.push_back(module);
    for (const ReflectedResource& resource : module.resources) {
        addResource(bindings[{resource.set, resource.binding}], resource, module.stage);
    }
    if (module.pushConstants) share(pushConstants, *module.pushConstants, module.stage);
    for (const ReflectedSpecializationConstant& constant : module.specializationConstants) {
        share(specializationConstants, constant, module.stage);
    }
}

}  // namespace shaderkiln
