#include "plugin/emit/reflect/reflection_json.hpp"

#include <algorithm>
#include <cmath>

#include "plugin/emit/reflect/json_keys.hpp"
#include "plugin/emit/reflect/layout_hash.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

/// What every kind of variable starts with.
void variableKeys(auto& io, auto& variable) {
    io.key("name", variable.name);
    io.key("type", variable.type);
    io.optional("array", variable.array);
    if constexpr (requires { variable.arrayIds; }) io.optional("array_specialization_ids", variable.arrayIds);
}

struct MemberKeys {
    void operator()(auto& io, auto& member) const {
        variableKeys(io, member);
        io.key("offset", member.offset);
        io.key("size", member.size);
        if (!member.array.empty()) io.key("array_stride", member.arrayStride);
        io.optional("matrix_stride", member.matrixStride);
        if (member.matrixStride != 0) io.key("row_major", member.rowMajor);
        if (io.isReading || !member.members.empty()) io.objects("members", member.members, *this);
    }
};

void accessKey(JsonWriter& writer, const ReflectedResource& resource) {
    writer.key("access", accessOf(resource));
}

void accessKey(JsonReader& reader, ReflectedResource& resource) {
    std::string access = "read_write";
    reader.key("access", access);
    resource.readable = access.starts_with("read");
    resource.writable = access.ends_with("write");
}

void resourceKeys(auto& io, auto& resource) {
    variableKeys(io, resource);
    io.key("descriptor_type", resource.descriptorType);
    io.key("stages", resource.stages);
    io.optional("input_attachment_index", resource.inputAttachmentIndex);
    if (!accessOf(resource).empty()) accessKey(io, resource);
    io.optional("image_format", resource.format);
    if (!io.isReading && resource.members.empty()) return;
    io.key("size", resource.size);
    io.optional("padded_size", resource.paddedSize);
    io.objects("members", resource.members, MemberKeys());
}

constexpr auto bindingKeys = [](auto& io, auto& binding) {
    io.key("binding", binding.binding);
    io.key("descriptor_type", binding.descriptorType);
    io.key("count", binding.count);
    if (io.has("count_specialization_id", binding.countIsSpecialized))
        io.key("count_specialization_id", binding.countId);
    io.key("stages", binding.stages);
    io.key("used_by", binding.usedBy);
    io.objects("resources", binding.resources, [&](auto& inner, auto& resource) {
        resourceKeys(inner, resource);
        if (binding.resources.size() > 1) inner.key("used", resource.used);
    });
};

/// The model has one list of bindings, and the file one for each set.
void descriptorSetsKey(JsonWriter& writer, const std::vector<ProgramBinding>& bindings) {
    std::vector<std::span<const ProgramBinding>> sets;
    for (auto first = bindings.begin(); first != bindings.end(); first += std::ssize(sets.back()))
        sets.emplace_back(first, std::ranges::upper_bound(bindings, first->set, {}, &ProgramBinding::set));
    writer.objects("descriptor_sets", sets, [](JsonWriter& io, std::span<const ProgramBinding> set) {
        io.key("set", set.front().set);
        io.objects("bindings", set, bindingKeys);
    });
}

void descriptorSetsKey(JsonReader& reader, std::vector<ProgramBinding>& bindings) {
    std::vector<std::vector<ProgramBinding>> sets;
    reader.objects("descriptor_sets", sets, [&](JsonReader& io, std::vector<ProgramBinding>& set) {
        io.objects("bindings", set, bindingKeys);
        for (ProgramBinding& binding : set) {
            if (binding.resources.empty()) fail("a binding has no resource");
            if (binding.resources.size() == 1) binding.resources.front().used = !binding.usedBy.empty();
            io.key("set", binding.set);
            bindings.push_back(std::move(binding));
        }
    });
    if (!std::ranges::is_sorted(bindings, {}, &ProgramBinding::set)) fail("its sets are out of order");
}

constexpr auto heapArrayKeys = [](auto& io, auto& array) {
    resourceKeys(io, array);
    io.derived("heap", heapOf(array));
    io.optional("stride", array.heapStride);
};

constexpr auto blockKeys = [](auto& io, auto& block) {
    io.key("name", block.name);
    io.key("stages", block.stages);
    io.key("size", block.size);
    io.optional("alignment", block.alignment);
    io.objects("members", block.members, MemberKeys());
};

/// A range reads like one block with the members of all. Where it has several, they follow.
void pushedBlockKeys(JsonWriter& writer, const PushConstantRange& range) {
    writer.objects("members", range.members(), MemberKeys());
    if (range.blocks.size() > 1) writer.objects("blocks", range.blocks, blockKeys);
}

void pushedBlockKeys(JsonReader& reader, PushConstantRange& range) {
    std::vector<Shared<ReflectedBlock>> blocks;
    reader.objects("blocks", blocks, blockKeys);
    reader.objects("members", range.blocks.front().members, MemberKeys());
    if (!blocks.empty()) range.blocks = std::move(blocks);
}

constexpr auto pushConstantKeys = [](auto& io, auto& range) {
    if constexpr (std::remove_cvref_t<decltype(io)>::isReading) range.blocks.emplace_back();
    io.key("name", range.blocks.front().name);
    io.key("stages", range.stages);
    io.key("offset", range.offset);
    io.key("size", range.size);
    pushedBlockKeys(io, range);
};

constexpr auto bankedBlockKeys = [](auto& io, auto& block) {
    blockKeys(io, block);
    io.key("bank", block.bank);
    io.key("offset", block.bankOffset);
};

/// JSON has only null for an infinity and for NaN.
void infinityKey(JsonWriter& writer, const ReflectedSpecializationConstant& constant) {
    const double* real = std::get_if<double>(&constant.defaultValue);
    if (real != nullptr && std::isinf(*real)) writer.key("infinity", *real > 0 ? 1 : -1);
}

void infinityKey(JsonReader& reader, ReflectedSpecializationConstant& constant) {
    int sign = 0;
    reader.key("infinity", sign);
    if (sign != 0) constant.defaultValue = sign * HUGE_VAL;
}

constexpr auto constantKeys = [](auto& io, auto& constant) {
    io.key("id", constant.id);
    io.key("name", constant.name);
    io.key("type", constant.type);
    io.derived("size", sizeOfConstant(constant));
    io.key("default", constant.defaultValue);
    infinityKey(io, constant);
    io.key("stages", constant.stages);
};

constexpr auto varyingKeys = [](auto& io, auto& varying) {
    variableKeys(io, varying);
    io.key("location", varying.location);
    io.key("component", varying.component);
};

constexpr auto captureKeys = [](auto& io, auto& capture) {
    variableKeys(io, capture);
    io.key("buffer", capture.buffer);
    io.key("offset", capture.offset);
    io.key("stride", capture.stride);
};

constexpr auto slotKeys = [](auto& io, auto& slot) {
    io.key("name", slot.name);
    io.word("kind", slot.kind, slotKindNames);
    io.key("slot", slot.slot);
    io.key("count", slot.count);
    const auto placeKeys = [&](auto& place, std::string_view set, std::string_view binding) {
        if (!io.isReading && place == DescriptorPlace()) return;
        io.key(set, place.set);
        io.key(binding, place.binding);
    };
    placeKeys(slot.place, "set", "binding");
    placeKeys(slot.sampler, "sampler_set", "sampler_binding");
};

void translationsKey(auto& io, auto& translations) {
    io.named("translations", translations, &ReflectedTranslation::language, [&](const auto& name, auto& translation) {
        io.object(name, [&] {
            io.key("version", translation.version);
            io.key("entry_point", translation.entryPoint);
            io.objects("slots", translation.slots, slotKeys);
        });
    });
}

constexpr auto moduleKeys = [](auto& io, auto& module) {
    io.key("stage", module.stage);
    io.key("entry_point", module.entryPoint);
    io.objects("inputs", module.inputs, [&](auto& inner, auto& input) {
        varyingKeys(inner, input);
        const auto type = module.stage == Stage::Vertex ? NumericType::parse(input.type) : std::nullopt;
        if (!type) return;
        inner.derived("format", type->vertexFormat());
        inner.derived("locations", type->locations() * elementCount(input.array));
    });
    io.objects("outputs", module.outputs, varyingKeys);
    if (io.has("workgroup", module.workgroup)) {
        io.object("workgroup", [&] {
            io.key("size", module.workgroup->size);
            io.key("specialization_ids", module.workgroup->specializationIds);
        });
        io.key("shared_memory_size", module.workgroup->sharedMemory);
    }
    io.key("capabilities", module.capabilities);
    io.key("extensions", module.extensions);
    if (io.isReading || !module.captures.empty()) io.objects("transform_feedback", module.captures, captureKeys);
    if (io.isReading || !module.translations.empty()) translationsKey(io, module.translations);
};

void limitKey(JsonWriter& writer, const DeviceLimit& limit) {
    if (limit.values.size() == 1) return writer.key(limit.name, limit.values.front());
    writer.key(limit.name, limit.values);
}

void limitKey(JsonReader& reader, DeviceLimit& limit) {
    Json value;
    reader.key(limit.name, value);
    for (const Json& number : value) limit.values.push_back(number);
    if (limit.values.size() != 1 && limit.values.size() != 3) fail("{} is no limit", value.dump());
}

void requirementsKeys(auto& io, auto& requirements) {
    io.key("api_version", requirements.version);
    if (requirements.version.size() != 3) fail("'{}' is no version of Vulkan", requirements.version);
    io.key("features", requirements.features);
    io.key("extensions", requirements.extensions);
    io.named("limits", requirements.limits, &DeviceLimit::name, [&](const auto&, auto& limit) { limitKey(io, limit); });
    io.optional("unknown", requirements.unknown);
}

void reflectionKeys(auto& io, auto& reflection) {
    io.derived("format", reflectionFormat);
    descriptorSetsKey(io, reflection.bindings);
    io.objects("descriptor_heaps", reflection.heapArrays, heapArrayKeys);
    io.objects("push_constants", reflection.pushConstants, pushConstantKeys);
    io.objects("shader_records", reflection.shaderRecords, blockKeys);
    io.objects("buffer_references", reflection.references, blockKeys);
    io.objects("specialization_constants", reflection.specializationConstants, constantKeys);
    io.objects("modules", reflection.modules, moduleKeys);
    if (io.isReading || !reflection.pushConstantBanks.empty())
        io.objects("push_constant_banks", reflection.pushConstantBanks, bankedBlockKeys);
    io.optional("shared_sets", reflection.sharedSets);
    io.derived("layout_hash", formatText("{:016x}", reflection.layoutHash));
    if (io.has("requirements", reflection.requirements))
        io.object("requirements", [&] { requirementsKeys(io, *reflection.requirements); });
}

}  // namespace

void writeReflection(JsonWriter& writer, const ProgramReflection& reflection) {
    reflectionKeys(writer, reflection);
}

std::string reflectionJson(const ProgramReflection& reflection) {
    JsonWriter writer;
    return writer.document([&] { writeReflection(writer, reflection); });
}

ProgramReflection readReflection(std::string_view text, std::string_view path) {
    const Json json = parseVersionedJson(text, reflectionFormat, path);
    ProgramReflection reflection;
    try {
        JsonReader reader(json);
        reflectionKeys(reader, reflection);
        if (reflection.modules.empty()) fail("it has no module");
    } catch (const Failure& failure) {
        fail("'{}' is damaged: {}", path, failure.what());
    } catch (const Json::exception&) {
        fail("'{}' is damaged", path);
    }
    reflection.layoutHash = layoutHashOf(reflection);
    return reflection;
}

}  // namespace shaderkiln
