#include "plugin/reflect/reflection_json.hpp"

#include "plugin/reflect/numeric_type.hpp"
#include "plugin/support/json.hpp"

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

/// What every kind of variable starts with.
Json variableJson(const auto& variable) {
    Json json = {{"name", variable.name}, {"type", variable.type}};
    if (!variable.array.empty()) json["array"] = variable.array;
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
    if (!resource.members.empty()) {
        json["size"] = resource.size;
        json["members"] = arrayOf(resource.members, memberJson);
    }
    return json;
}

Json descriptorSetsJson(const ProgramReflection& reflection) {
    Json sets = Json::array();
    for (const auto& [place, binding] : reflection.bindings) {
        const auto [set, number] = place;
        if (sets.empty() || sets.back()["set"] != set) sets.push_back({{"set", set}, {"bindings", Json::array()}});
        sets.back()["bindings"].push_back({{"binding", number},
                                           {"descriptor_type", binding.descriptorType},
                                           {"count", binding.count},
                                           {"stages", stagesJson(binding.stages)},
                                           {"used_by", stagesJson(binding.usedBy)},
                                           {"resources", arrayOf(binding.resources, resourceJson)}});
    }
    return sets;
}

Json pushConstantsJson(const Shared<ReflectedPushConstants>& shared) {
    const ByteRange range = rangeOf(shared.declaration);
    return {{"name", shared.declaration.name},
            {"stages", stagesJson(shared.stages)},
            {"offset", range.offset},
            {"size", range.size},
            {"members", arrayOf(shared.declaration.members, memberJson)}};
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
    const auto idJson = [](std::optional<uint32_t> id) { return id ? Json(*id) : Json(); };
    return {{"size", workgroup.size}, {"specialization_ids", arrayOf(workgroup.specializationIds, idJson)}};
}

Json moduleJson(const StageReflection& module) {
    Json json = {{"stage", suffixOf(module.stage)},
                 {"entry_point", module.entryPoint},
                 {"inputs", arrayOf(module.inputs, module.stage == Stage::Vertex ? vertexInputJson : varyingJson)},
                 {"outputs", arrayOf(module.outputs, varyingJson)}};
    if (module.workgroup) json["workgroup"] = workgroupJson(*module.workgroup);
    if (!module.captures.empty()) json["transform_feedback"] = arrayOf(module.captures, captureJson);
    return json;
}

}  // namespace

std::string reflectionJson(const ProgramReflection& reflection) {
    return jsonText({{"format", reflectionFormat},
                     {"descriptor_sets", descriptorSetsJson(reflection)},
                     {"push_constants", arrayOf(reflection.pushConstants, pushConstantsJson)},
                     {"specialization_constants", arrayOf(reflection.specializationConstants, specializationJson)},
                     {"modules", arrayOf(reflection.modules, moduleJson)}});
}

}  // namespace shaderkiln
