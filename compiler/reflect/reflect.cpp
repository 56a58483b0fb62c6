#include "compiler/reflect/reflect.hpp"

#include <unordered_set>

#include "compiler/analysis/block_layout.hpp"
#include "compiler/analysis/interface_layout.hpp"

namespace shaderkiln {
namespace {

ArrayDimensions dimensionsOf(const Type& type) {
    ArrayDimensions dimensions;
    for (const Type* array = &type; array->isArray(); array = array->element) dimensions.push_back(array->length());
    return dimensions;
}

std::string textOf(Name name) {
    return std::string(name.text());
}

std::string descriptorTypeOf(const Variable& variable) {
    const Shape shape = variable.type->innermost().shape;
    const bool isBuffer = shape.dim == Dim::Buffer;
    switch (shape.kind) {
        case TypeKind::Block:
            return variable.qualifiers.storage == Storage::Buffer ? "storage_buffer" : "uniform_buffer";
        case TypeKind::CombinedSampler: return isBuffer ? "uniform_texel_buffer" : "combined_image_sampler";
        case TypeKind::Texture: return isBuffer ? "uniform_texel_buffer" : "sampled_image";
        case TypeKind::Image: return isBuffer ? "storage_texel_buffer" : "storage_image";
        case TypeKind::Sampler: return "sampler";
        case TypeKind::SubpassInput: return "input_attachment";
        case TypeKind::AccelerationStructure: return "acceleration_structure";
        default: return "";
    }
}

class Reflector {
public:
    Reflector(const Shader& shader, StageReflection& result) : shader_(shader), result_(result) {}

    void findUses();
    void add(const Variable& variable);

private:
    std::vector<ReflectedMember> membersOf(const Record& record, LayoutRules outer);
    uint32_t sizeOf(const Record& block);
    void addVaryings(const Variable& variable);
    void addResource(const Variable& variable);
    void addConstant(const Variable& variable);

    const Shader& shader_;
    StageReflection& result_;
    BlockLayout layouts_;
    std::unordered_set<const Variable*> used_;
};

void Reflector::findUses() {
    for (const Shader::Item& item : shader_.items) {
        forEachExprIn(codeOf(item), [&](const Expr& expr) {
            if (expr.is(ExprKind::Variable)) used_.insert(&expr.variable()->canonical());
        });
    }
}

std::vector<ReflectedMember> Reflector::membersOf(const Record& record, LayoutRules outer) {
    std::vector<ReflectedMember> members;
    for (const Member& member : record.members) {
        const LayoutRules rules = outer.within(member);
        const Type& type = *member.type;
        const Type& inner = type.innermost();
        members.push_back(
            {.name = textOf(member.name),
             .type = nameOf(inner),
             .array = dimensionsOf(type),
             .offset = static_cast<uint32_t>(layouts_.layoutOf(record, outer).offsets[members.size()]),
             .size = type.isUnsizedArray() ? 0 : static_cast<uint32_t>(layouts_.extentOf(type, rules).size),
             .arrayStride = type.isArray() ? static_cast<uint32_t>(layouts_.arrayStride(type, rules)) : 0,
             .matrixStride = inner.isMatrix() ? layouts_.matrixStride(inner, rules) : 0,
             .rowMajor = inner.isMatrix() && rules.rowMajor,
             .members = inner.isRecord() ? membersOf(*inner.record, rules) : std::vector<ReflectedMember>()});
    }
    return members;
}

uint32_t Reflector::sizeOf(const Record& block) {
    const RecordLayout& layout = layouts_.layoutOf(block, LayoutRules::of(block));
    return static_cast<uint32_t>(block.members.back().type->isUnsizedArray() ? layout.offsets.back() : layout.end);
}

void Reflector::addVaryings(const Variable& variable) {
    const bool isBlock = perVertexType(variable, shader_.stage()).is(TypeKind::Block);
    for (const Varying& varying : varyingsOf(variable, shader_.stage())) {
        (variable.qualifiers.storage == Storage::In ? result_.inputs : result_.outputs)
            .push_back(
                {.name = isBlock ? formatText("{}.{}", variable.interfaceName(), varying.name) : textOf(varying.name),
                 .type = nameOf(varying.type->innermost()),
                 .array = dimensionsOf(*varying.type),
                 .location = varying.location.value_or(0),
                 .component = varying.qualifiers->layout[LayoutKey::Component]});
    }
}

void Reflector::addResource(const Variable& variable) {
    const Type& inner = variable.type->innermost();
    const LayoutValues& layout = variable.qualifiers.layout;
    ReflectedResource resource{.name = textOf(variable.name ? variable.name : variable.interfaceName()),
                               .type = nameOf(inner),
                               .descriptorType = descriptorTypeOf(variable),
                               .array = dimensionsOf(*variable.type),
                               .set = layout[LayoutKey::Set],
                               .binding = layout[LayoutKey::Binding],
                               .inputAttachmentIndex = layout.find(LayoutKey::InputAttachmentIndex),
                               .used = used_.contains(&variable),
                               .loc = variable.loc};
    if (variable.isBlock()) {
        resource.size = sizeOf(*inner.record);
        resource.members = membersOf(*inner.record, LayoutRules::of(*inner.record));
    }
    if (variable.qualifiers.has(Flag::PushConstant)) {
        result_.pushConstants = {std::move(resource.name), resource.size, std::move(resource.members), variable.loc};
    } else if (!resource.descriptorType.empty() && !variable.qualifiers.flags.hasAny(unboundFlags)) {
        result_.resources.push_back(std::move(resource));
    }
}

void Reflector::addConstant(const Variable& variable) {
    const Value value = variable.defaultValue->values()[0];
    const Scalar scalar = variable.type->scalar();
    ReflectedSpecializationConstant constant{textOf(variable.name), nameOf(*variable.type),
                                             variable.qualifiers.layout[LayoutKey::ConstantId], value.truth(),
                                             variable.loc};
    if (isFloating(scalar)) constant.defaultValue = value.real();
    if (isSigned(scalar)) constant.defaultValue = value.integer();
    if (isUnsigned(scalar)) constant.defaultValue = value.bits();
    result_.specializationConstants.push_back(std::move(constant));
}

void Reflector::add(const Variable& variable) {
    if (variable.isBuiltin()) return;
    if (variable.qualifiers.isInterface()) addVaryings(variable);
    if (variable.qualifiers.isResource()) addResource(variable);
    if (variable.qualifiers.has(LayoutKey::ConstantId)) addConstant(variable);
}

}  // namespace

StageReflection reflectStage(const Shader& linked, const CompileOptions& options) {
    StageReflection result{.stage = linked.stage(), .entryPoint = options.entryPointName};
    result.asksForScalarLayout = linked.dialect.has(Feature::ScalarLayout);
    Reflector reflector(linked, result);
    reflector.findUses();
    for (const Variable* variable : linked.globals) reflector.add(*variable);
    for (const Capture& capture : capturesOf(linked)) {
        result.captures.push_back({textOf(capture.name), nameOf(capture.type->innermost()), dimensionsOf(*capture.type),
                                   capture.buffer, capture.offset, linked.feedbackStrides.at(capture.buffer).bytes});
    }
    if (workgroupStages.has(linked.stage())) {
        ReflectedWorkgroup& workgroup = result.workgroup.emplace();
        for (size_t axis = 0; axis < 3; ++axis) {
            workgroup.size[axis] = linked.localSize(axis);
            if (linked.localSizeId(axis)) workgroup.specializationIds[axis] = linked.localSizeId(axis).value;
        }
    }
    return result;
}

}  // namespace shaderkiln
