#include "compiler/api/convert.hpp"

namespace shaderkiln {
namespace {

namespace reflection = glsl::reflection;

reflection::Member published(const ReflectedMember& member);

reflection::Varying published(const ReflectedVarying& varying) {
    return {varying.name, varying.type, varying.array, varying.location, varying.component, varying.used};
}

reflection::Payload published(const ReflectedPayload& payload) {
    static_assert(indexOf(reflection::Payload::Kind::Callable) == indexOf(ReflectedPayload::Kind::Callable));
    return {static_cast<reflection::Payload::Kind>(payload.kind), payload.isIncoming, payload.name, payload.shape};
}

reflection::SpecializationConstant published(const ReflectedSpecializationConstant& constant) {
    return {constant.name, constant.type, constant.id, constant.defaultValue};
}

reflection::Capture published(const ReflectedCapture& capture) {
    return {capture.name, capture.type, capture.array, capture.buffer, capture.offset, capture.stride};
}

reflection::Workgroup published(const ReflectedWorkgroup& workgroup) {
    return {workgroup.size, workgroup.specializationIds, workgroup.sharedMemory};
}

reflection::Descriptor published(const ReflectedResource& resource);
reflection::Block published(const ReflectedBlock& block);

template <typename T>
auto published(const std::vector<T>& items) {
    std::vector<decltype(published(items.front()))> results;
    for (const T& item : items) results.push_back(published(item));
    return results;
}

template <typename T>
auto published(const std::optional<T>& item) {
    return item ? std::optional(published(*item)) : std::nullopt;
}

reflection::Member published(const ReflectedMember& member) {
    return {.name = member.name,
            .type = member.type,
            .array = member.array,
            .arrayIds = member.specialization,
            .offset = member.offset,
            .size = member.size,
            .arrayStride = member.arrayStride,
            .matrixStride = member.matrixStride,
            .rowMajor = member.rowMajor,
            .used = member.used,
            .members = published(member.members)};
}

reflection::Descriptor published(const ReflectedResource& resource) {
    return {.name = resource.name,
            .type = resource.type,
            .descriptorType = resource.descriptorType,
            .array = resource.array,
            .arrayIds = resource.specialization,
            .set = resource.set,
            .binding = resource.binding,
            .inputAttachmentIndex = resource.inputAttachmentIndex,
            .used = resource.used,
            .readable = !resource.access || resource.access->read,
            .writable = resource.access && resource.access->write,
            .format = resource.format,
            .heapStride = resource.heapStride,
            .size = resource.size,
            .members = published(resource.members)};
}

reflection::Block published(const ReflectedBlock& block) {
    return {block.name, block.size, block.alignment, block.used, published(block.members)};
}

}  // namespace

glsl::reflection::Interface publicInterface(const StageReflection& stage) {
    return {.entryPoint = stage.entryPoint,
            .inputs = published(stage.inputs),
            .outputs = published(stage.outputs),
            .descriptors = published(stage.resources),
            .heapArrays = published(stage.heapArrays),
            .pushConstants = published(stage.pushConstants),
            .shaderRecord = published(stage.shaderRecord),
            .references = published(stage.references),
            .payloads = published(stage.payloads),
            .specializationConstants = published(stage.specializationConstants),
            .workgroup = published(stage.workgroup),
            .captures = published(stage.captures)};
}

}  // namespace shaderkiln
