#include "plugin/emit/reflect/reflection_json.hpp"

#include <algorithm>

#include "plugin/base/json.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

Json arrayOf(const auto& items, const auto& convert) {
    Json array = Json::array();
    for (const auto& item : items) array.push_back(convert(item));
    return array;
}

Json stagesJson(StageSet stages) {
    Json array = Json::array();
    for (; !stages.empty(); stages.remove(stages.first())) array.push_back(suffixOf(stages.first()));
    return array;
}

Json idJson(std::optional<uint32_t> id) {
    return id ? Json(*id) : Json();
}

std::string_view accessName(ReflectedAccess access) {
    if (access.read) return access.write ? "read_write" : "read";
    return access.write ? "write" : "none";
}

/// What every kind of variable starts with.
Json variableJson(const auto& variable) {
    Json json = {{"name", variable.name}, {"type", variable.type}};
    if (!variable.array.empty()) json["array"] = variable.array;
    if constexpr (requires { variable.specialization; }) {
        if (!variable.specialization.empty())
            json["array_specialization_ids"] = arrayOf(variable.specialization, idJson);
    }
    return json;
}

Json memberJson(const ReflectedMember& member) {
    Json json = variableJson(member);
    json["offset"] = member.offset;
    json["size"] = member.size;
    if (!member.array.empty()) json["array_stride"] = member.arrayStride;
    if (member.matrixStride != 0) {
        json["matrix_stride"] = member.matrixStride;
        json["row_major"] = member.rowMajor;
    }
    if (!member.members.empty()) json["members"] = arrayOf(member.members, memberJson);
    return json;
}

Json resourceJson(const Shared<ReflectedResource>& shared) {
    const ReflectedResource& resource = shared.declaration;
    Json json = variableJson(resource);
    json["descriptor_type"] = resource.descriptorType;
    json["stages"] = stagesJson(shared.stages);
    if (resource.inputAttachmentIndex) json["input_attachment_index"] = *resource.inputAttachmentIndex;
    if (resource.access) json["access"] = accessName(*resource.access);
    if (!resource.format.empty()) json["image_format"] = resource.format;
    if (!resource.members.empty()) {
        json["size"] = resource.size;
        json["members"] = arrayOf(resource.members, memberJson);
    }
    return json;
}

Json bindingJson(uint32_t number, const ProgramBinding& binding) {
    Json json = {{"binding", number}, {"descriptor_type", binding.descriptorType}, {"count", binding.count}};
    if (binding.countIsSpecialized) json["count_specialization_id"] = idJson(binding.countId);
    json["stages"] = stagesJson(binding.stages);
    json["used_by"] = stagesJson(binding.usedBy);
    json["resources"] = arrayOf(binding.resources, resourceJson);
    for (size_t index = 0; index < binding.resources.size() && binding.resources.size() > 1; ++index)
        json["resources"][index]["used"] = binding.resources[index].declaration.used;
    return json;
}

Json descriptorSetsJson(const ProgramReflection& reflection) {
    Json sets = Json::array();
    for (const auto& [place, binding] : reflection.bindings) {
        const auto [set, number] = place;
        if (sets.empty() || sets.back()["set"] != set) sets.push_back({{"set", set}, {"bindings", Json::array()}});
        sets.back()["bindings"].push_back(bindingJson(number, binding));
    }
    return sets;
}

Json heapArrayJson(const Shared<ReflectedResource>& shared) {
    Json json = resourceJson(shared);
    const std::string& type = shared.declaration.descriptorType;
    json["heap"] = type == "sampler" || type == "sampler_heap" ? "sampler" : "resource";
    if (shared.declaration.heapStride != 0) json["stride"] = shared.declaration.heapStride;
    return json;
}

Json pushConstantsJson(const PushConstantRange& range) {
    Json members = Json::array();
    for (const ReflectedBlock* block : range.blocks) {
        for (const Json& member : arrayOf(block->members, memberJson)) {
            if (std::find(members.begin(), members.end(), member) == members.end()) members.push_back(member);
        }
    }
    return {{"name", range.blocks.front()->name},
            {"stages", stagesJson(range.stages)},
            {"offset", range.offset},
            {"size", range.size},
            {"members", std::move(members)}};
}

Json blockJson(const Shared<ReflectedBlock>& shared) {
    const ReflectedBlock& block = shared.declaration;
    Json json = {{"name", block.name}, {"stages", stagesJson(shared.stages)}, {"size", block.size}};
    if (block.alignment != 0) json["alignment"] = block.alignment;
    json["members"] = arrayOf(block.members, memberJson);
    return json;
}

Json bankedBlockJson(const Shared<ReflectedBlock>& shared) {
    Json json = blockJson(shared);
    json["bank"] = shared.declaration.bank;
    json["offset"] = shared.declaration.bankOffset;
    return json;
}

Json specializationJson(const Shared<ReflectedSpecializationConstant>& shared) {
    const ReflectedSpecializationConstant& constant = shared.declaration;
    return {{"id", constant.id},
            {"name", constant.name},
            {"type", constant.type},
            {"default", std::visit([](auto value) { return Json(value); }, constant.defaultValue)},
            {"stages", stagesJson(shared.stages)}};
}

Json varyingJson(const ReflectedVarying& varying) {
    Json json = variableJson(varying);
    json["location"] = varying.location;
    json["component"] = varying.component;
    return json;
}

Json vertexInputJson(const ReflectedVarying& input) {
    Json json = varyingJson(input);
    if (const std::optional<NumericType> type = NumericType::parse(input.type)) {
        json["format"] = type->vertexFormat();
        json["locations"] = type->locations() * elementCount(input.array);
    }
    return json;
}

Json captureJson(const ReflectedCapture& capture) {
    Json json = variableJson(capture);
    json.update({{"buffer", capture.buffer}, {"offset", capture.offset}, {"stride", capture.stride}});
    return json;
}

Json workgroupJson(const ReflectedWorkgroup& workgroup) {
    return {{"size", workgroup.size}, {"specialization_ids", arrayOf(workgroup.specializationIds, idJson)}};
}

Json moduleJson(const StageReflection& module) {
    Json json = {{"stage", suffixOf(module.stage)},
                 {"entry_point", module.entryPoint},
                 {"inputs", arrayOf(module.inputs, module.stage == Stage::Vertex ? vertexInputJson : varyingJson)},
                 {"outputs", arrayOf(module.outputs, varyingJson)}};
    if (module.workgroup) {
        json["workgroup"] = workgroupJson(*module.workgroup);
        json["shared_memory_size"] = module.workgroup->sharedMemory;
    }
    json["capabilities"] = module.capabilities;
    json["extensions"] = module.extensions;
    if (!module.captures.empty()) json["transform_feedback"] = arrayOf(module.captures, captureJson);
    return json;
}

Json slotJson(const ReflectedSlot& slot) {
    Json json = {
        {"name", slot.name}, {"kind", slotKindNames[indexOf(slot.kind)]}, {"slot", slot.slot}, {"count", slot.count}};
    if (slot.place != DescriptorPlace()) json.update({{"set", slot.place.set}, {"binding", slot.place.binding}});
    if (slot.sampler != DescriptorPlace())
        json.update({{"sampler_set", slot.sampler.set}, {"sampler_binding", slot.sampler.binding}});
    return json;
}

Json modulesJson(const ProgramReflection& reflection) {
    Json modules = arrayOf(reflection.modules, moduleJson);
    for (const auto& [index, translations] : reflection.translations) {
        for (const ReflectedTranslation& translation : translations) {
            modules[index]["translations"][translation.language] = {{"version", translation.version},
                                                                    {"entry_point", translation.entryPoint},
                                                                    {"slots", arrayOf(translation.slots, slotJson)}};
        }
    }
    return modules;
}

}  // namespace

std::string reflectionJson(const ProgramReflection& reflection) {
    Json json = {{"format", reflectionFormat},
                 {"descriptor_sets", descriptorSetsJson(reflection)},
                 {"descriptor_heaps", arrayOf(reflection.heapArrays, heapArrayJson)},
                 {"push_constants", arrayOf(reflection.pushConstantRanges(), pushConstantsJson)},
                 {"shader_records", arrayOf(reflection.shaderRecords, blockJson)},
                 {"buffer_references", arrayOf(reflection.references, blockJson)},
                 {"specialization_constants", arrayOf(reflection.specializationConstants, specializationJson)},
                 {"modules", modulesJson(reflection)}};
    // Left out when empty, so that other programs keep the hashes of their reflection.
    if (!reflection.pushConstantBanks.empty())
        json["push_constant_banks"] = arrayOf(reflection.pushConstantBanks, bankedBlockJson);
    return jsonText(json);
}

}  // namespace shaderkiln
