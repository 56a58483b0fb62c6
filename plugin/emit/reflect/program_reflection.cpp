#include "plugin/emit/reflect/program_reflection.hpp"

#include <algorithm>
#include <tuple>

#include "plugin/emit/reflect/numeric_type.hpp"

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
    const auto shape = [](const ReflectedResource& r) {
        return std::tie(r.name, r.type, r.descriptorType, r.array, r.specialization, r.format, r.heapStride);
    };
    return shape(a) == shape(b) && sameMembers(a.members, b.members);
}

bool same(const ReflectedBlock& a, const ReflectedBlock& b) {
    // Members name a reference by its type, so that name has to stay.
    const bool isReference = a.alignment != 0;
    return (!isReference || a.name == b.name) && a.alignment == b.alignment && sameMembers(a.members, b.members);
}

bool same(const ReflectedSpecializationConstant& a, const ReflectedSpecializationConstant& b) {
    return a.id == b.id && a.name == b.name && a.type == b.type && a.defaultValue == b.defaultValue;
}

/// Returns the list's copy of the declaration.
template <typename Declaration>
Declaration& share(std::vector<Shared<Declaration>>& list, const Declaration& declaration, Stage stage) {
    auto known = std::ranges::find_if(list, [&](const auto& item) { return same(item.declaration, declaration); });
    if (known == list.end()) known = list.insert(known, {declaration});
    known->stages.add(stage);
    return known->declaration;
}

void shareResource(std::vector<Shared<ReflectedResource>>& list, const ReflectedResource& resource, Stage stage) {
    ReflectedResource& known = share(list, resource, stage);
    known.used |= resource.used;
    if (known.access && resource.access) {
        known.access->read |= resource.access->read;
        known.access->write |= resource.access->write;
    }
}

/// Vulkan ignores an alias that no code uses, so it has a say only if none is used.
void summarize(ProgramBinding& binding) {
    binding.descriptorType.clear();
    for (const Shared<ReflectedResource>& shared : binding.resources) {
        const ReflectedResource& resource = shared.declaration;
        if (!resource.used && !binding.usedBy.empty()) continue;

        const bool isFirst = binding.descriptorType.empty();
        if (isFirst) {
            binding.descriptorType = resource.descriptorType;
        } else if (!shareDescriptor(binding.descriptorType, resource.descriptorType)) {
            if (resource.used) binding.descriptorType = "mutable";
        } else if (binding.descriptorType != resource.descriptorType) {
            binding.descriptorType = "combined_image_sampler";
        }

        const uint32_t count = elementCount(resource.array);
        const bool isLarger = binding.count != 0 && (count == 0 || count > binding.count);
        const bool isSpecialized = count != 0 && !resource.specialization.empty();
        const std::optional<uint32_t> id =
            isSpecialized && resource.array.size() == 1 ? resource.specialization.front() : std::nullopt;
        if (isFirst || isLarger) binding.count = count;
        // The greater of two different sizes is no single constant.
        binding.countId = isFirst || binding.countId == id ? id : std::nullopt;
        binding.countIsSpecialized = binding.count != 0 && (isSpecialized || (!isFirst && binding.countIsSpecialized));
    }
}

PushConstantRange rangeOf(const Shared<ReflectedBlock>& shared) {
    const ReflectedBlock& block = shared.declaration;
    uint32_t start = block.size;
    for (const ReflectedMember& member : block.members) start = std::min(start, member.offset);
    start -= start % 4;
    return {shared.stages, start, (block.size - start + 3) / 4 * 4, {&block}};
}

void widen(PushConstantRange& range, const PushConstantRange& other) {
    const uint32_t end = std::max(range.offset + range.size, other.offset + other.size);
    range.offset = std::min(range.offset, other.offset);
    range.size = end - range.offset;
    range.stages |= other.stages;
    range.blocks.insert(range.blocks.begin(), other.blocks.begin(), other.blocks.end());
}

}  // namespace

bool fitsCombinedSampler(std::string_view descriptorType) {
    return descriptorType == "sampler" || descriptorType == "sampled_image" ||
           descriptorType == "combined_image_sampler";
}

bool shareDescriptor(std::string_view firstType, std::string_view secondType) {
    return firstType == secondType || (fitsCombinedSampler(firstType) && fitsCombinedSampler(secondType));
}

std::string_view ProgramBinding::descriptorTypeFor(const ReflectedResource& resource) const {
    const bool isServedByCombined =
        descriptorType == "combined_image_sampler" && fitsCombinedSampler(resource.descriptorType);
    return isServedByCombined ? descriptorType : resource.descriptorType;
}

std::vector<PushConstantRange> ProgramReflection::pushConstantRanges() const {
    std::vector<PushConstantRange> ranges;
    for (const Shared<ReflectedBlock>& shared : pushConstants) {
        PushConstantRange range = rangeOf(shared);
        const auto sharesStage = [&](const PushConstantRange& other) { return other.stages.hasAny(shared.stages); };
        for (const PushConstantRange& other : ranges) {
            if (sharesStage(other)) widen(range, other);
        }
        std::erase_if(ranges, sharesStage);
        ranges.push_back(std::move(range));
    }
    return ranges;
}

void ProgramReflection::add(const StageReflection& module) {
    modules.push_back(module);
    for (const ReflectedResource& resource : module.resources) {
        ProgramBinding& binding = bindings[{resource.set, resource.binding}];
        binding.stages.add(module.stage);
        if (resource.used) binding.usedBy.add(module.stage);
        shareResource(binding.resources, resource, module.stage);
        summarize(binding);
    }
    for (const ReflectedResource& array : module.heapArrays) shareResource(heapArrays, array, module.stage);
    if (module.pushConstants) share(pushConstants, *module.pushConstants, module.stage);
    for (const ReflectedBlock& block : module.pushConstantBanks) share(pushConstantBanks, block, module.stage);
    if (module.shaderRecord) share(shaderRecords, *module.shaderRecord, module.stage);
    for (const ReflectedBlock& block : module.references) share(references, block, module.stage);
    for (const ReflectedSpecializationConstant& constant : module.specializationConstants) {
        share(specializationConstants, constant, module.stage);
    }
}

}  // namespace shaderkiln
