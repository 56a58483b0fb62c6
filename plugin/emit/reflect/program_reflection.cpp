#include "plugin/emit/reflect/program_reflection.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

bool sameMember(const ReflectedMember& a, const ReflectedMember& b) {
    const auto shape = [](const ReflectedMember& m) {
        return std::tie(m.name, m.type, m.array, m.offset, m.arrayStride, m.matrixStride, m.rowMajor);
    };
    return shape(a) == shape(b) && std::ranges::equal(a.members, b.members, sameMember);
}

bool sameMembers(const std::vector<ReflectedMember>& first, const std::vector<ReflectedMember>& second) {
    return std::ranges::equal(first, second, sameMember);
}

bool same(const ReflectedResource& a, const ReflectedResource& b) {
    const auto shape = [](const ReflectedResource& r) {
        return std::tie(r.name, r.type, r.descriptorType, r.array, r.arrayIds, r.format, r.heapStride);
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
    auto known = std::ranges::find_if(list, [&](const auto& item) { return same(item, declaration); });
    if (known == list.end()) known = list.insert(known, {declaration, {}});
    known->stages.add(stage);
    return *known;
}

void shareResource(std::vector<Shared<ReflectedResource>>& list, const ReflectedResource& resource, Stage stage) {
    ReflectedResource& known = share(list, resource, stage);
    known.used |= resource.used;
    known.readable |= resource.readable;
    known.writable |= resource.writable;
}

/// Vulkan ignores an alias that no code uses, so it has a say only if none is used.
void summarize(ProgramBinding& binding) {
    binding.descriptorType.clear();
    for (const ReflectedResource& resource : binding.resources) {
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
        const bool isSpecialized = count != 0 && !resource.arrayIds.empty();
        const std::optional<uint32_t> id =
            isSpecialized && resource.array.size() == 1 ? resource.arrayIds.front() : std::nullopt;
        if (isFirst || isLarger) binding.count = count;
        // The greater of two different sizes is no single constant.
        binding.countId = isFirst || binding.countId == id ? id : std::nullopt;
        binding.countIsSpecialized = binding.count != 0 && (isSpecialized || (!isFirst && binding.countIsSpecialized));
    }
}

PushConstantRange rangeOf(const Shared<ReflectedBlock>& block) {
    uint32_t start = block.size;
    for (const ReflectedMember& member : block.members) start = std::min(start, member.offset);
    start -= start % 4;
    return {block.stages, start, (block.size - start + 3) / 4 * 4, {block}};
}

void widen(PushConstantRange& range, const PushConstantRange& other) {
    const uint32_t end = std::max(range.offset + range.size, other.offset + other.size);
    range.offset = std::min(range.offset, other.offset);
    range.size = end - range.offset;
    range.stages |= other.stages;
    range.blocks.insert(range.blocks.begin(), other.blocks.begin(), other.blocks.end());
}

void addRange(std::vector<PushConstantRange>& ranges, const Shared<ReflectedBlock>& block) {
    PushConstantRange range = rangeOf(block);
    const auto collides = [&](const PushConstantRange& other) {
        const bool overlaps = other.offset < range.offset + range.size && range.offset < other.offset + other.size;
        return overlaps || other.stages.hasAny(range.stages);
    };
    // Once it is wider, it may reach another.
    for (auto other = ranges.begin(); (other = std::ranges::find_if(ranges, collides)) != ranges.end();) {
        widen(range, *other);
        ranges.erase(other);
    }
    ranges.push_back(std::move(range));
}

void addDescriptor(std::vector<ProgramBinding>& bindings, const ReflectedResource& resource, Stage stage) {
    const auto placeOf = [](const auto& item) { return std::pair(item.set, item.binding); };
    auto binding = std::ranges::lower_bound(bindings, placeOf(resource), {}, placeOf);
    if (binding == bindings.end() || placeOf(*binding) != placeOf(resource))
        binding = bindings.insert(binding, {resource.set, resource.binding});
    binding->stages.add(stage);
    if (resource.used) binding->usedBy.add(stage);
    shareResource(binding->resources, resource, stage);
    summarize(*binding);
}

}  // namespace

const ReflectedVarying* findAtPlaceOf(std::span<const ReflectedVarying> varyings, const ReflectedVarying& other) {
    const auto found = std::ranges::find_if(varyings, [&](const ReflectedVarying& varying) {
        return varying.location == other.location && varying.component == other.component;
    });
    return found == varyings.end() ? nullptr : &*found;
}

bool isWider(const ReflectedVarying& output, const ReflectedVarying& input) {
    const std::optional<NumericType> written = NumericType::parse(output.type);
    const std::optional<NumericType> read = NumericType::parse(input.type);
    return written && read && written->kind == read->kind && written->rows > read->rows;
}

bool fitsCombinedSampler(std::string_view descriptorType) {
    return descriptorType == "sampler" || descriptorType == "sampled_image" ||
           descriptorType == "combined_image_sampler";
}

bool shareDescriptor(std::string_view firstType, std::string_view secondType) {
    return firstType == secondType || (fitsCombinedSampler(firstType) && fitsCombinedSampler(secondType));
}

const std::string& ProgramBinding::name() const {
    const auto used = std::ranges::find_if(resources, &ReflectedResource::used);
    return (used != resources.end() ? *used : resources.front()).name;
}

std::string_view ProgramBinding::descriptorTypeFor(const ReflectedResource& resource) const {
    const bool isServedByCombined =
        descriptorType == "combined_image_sampler" && fitsCombinedSampler(resource.descriptorType);
    return isServedByCombined ? descriptorType : resource.descriptorType;
}

std::vector<std::string_view> ProgramBinding::mutableTypes() const {
    std::vector<std::string_view> types;
    for (const ReflectedResource& resource : resources) {
        const bool isNew = std::ranges::count(types, resource.descriptorType) == 0;
        if (descriptorType == "mutable" && resource.used && isNew) types.push_back(resource.descriptorType);
    }
    return types;
}

std::vector<ReflectedMember> PushConstantRange::members() const {
    std::vector<ReflectedMember> all = blocks.front().members;
    for (const ReflectedBlock& block : std::span(blocks).subspan(1)) {
        for (const ReflectedMember& member : block.members) {
            if (std::ranges::none_of(all, std::bind_front(sameMember, std::cref(member)))) all.push_back(member);
        }
    }
    return all;
}

ProgramReflection ProgramReflection::of(std::span<const StageReflection* const> stages) {
    ProgramReflection program;
    std::vector<Shared<ReflectedBlock>> pushed;
    for (const StageReflection* module : stages) {
        const Stage stage = module->stage;
        program.modules.push_back({*module, {}});
        for (const ReflectedResource& resource : module->descriptors) addDescriptor(program.bindings, resource, stage);
        for (const ReflectedResource& array : module->heapArrays) shareResource(program.heapArrays, array, stage);
        if (module->pushConstants) share(pushed, *module->pushConstants, stage);
        for (const ReflectedBlock& block : module->pushConstantBanks) share(program.pushConstantBanks, block, stage);
        if (module->shaderRecord) share(program.shaderRecords, *module->shaderRecord, stage);
        for (const ReflectedBlock& block : module->references) share(program.references, block, stage);
        for (const auto& constant : module->specializationConstants)
            share(program.specializationConstants, constant, stage);
    }
    for (const Shared<ReflectedBlock>& block : pushed) addRange(program.pushConstants, block);
    return program;
}

}  // namespace shaderkiln
