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

ArraySpecialization specializationOf(const Type& type) {
    ArraySpecialization ids;
    bool isSpecialized = false;
    for (const Type* array = &type; array->isArray(); array = array->element) {
        const Expr* length = array->size->specialized;
        isSpecialized |= length != nullptr;
        const bool isVariable = length != nullptr && length->is(ExprKind::Variable);
        ids.push_back(isVariable ? length->variable()->qualifiers.layout.find(LayoutKey::ConstantId) : std::nullopt);
    }
    return isSpecialized ? ids : ArraySpecialization();
}

/// Whether the variable or all its members have `readonly` or `writeonly`.
bool isRestricted(const Variable& variable, Flag flag) {
    const Type& inner = variable.type->innermost();
    const auto hasFlag = [&](const Member& member) { return member.qualifiers.has(flag); };
    return variable.qualifiers.has(flag) || (inner.isRecord() && std::ranges::all_of(inner.members(), hasFlag));
}

glsl::reflection::Origin originAt(SourceLoc loc) {
    return glsl::reflection::Origin{loc.offset};
}

std::string shapeOf(const Type& type) {
    // Sharing can make a structure's tree exponential.
    constexpr size_t mostMembers = 1000;
    if (type.isArray()) return formatText("{}[{}]", shapeOf(*type.element), type.length());
    if (type.is(TypeKind::Reference)) return "reference";
    if (!type.isRecord() || type.record->memberCount > mostMembers) return nameOf(type);
    std::string members;
    for (const Member& member : type.members()) appendItem(members, shapeOf(*member.type));
    return type.members().size() == 1 ? members : '{' + members + '}';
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
        case TypeKind::Tensor: return "tensor";
        case TypeKind::SubpassInput: return "input_attachment";
        case TypeKind::AccelerationStructure: return "acceleration_structure";
        case TypeKind::Error:
        case TypeKind::Void:
        case TypeKind::Numeric:
        case TypeKind::Attachment:
        case TypeKind::AtomicCounter:
        case TypeKind::RayQuery:
        case TypeKind::HitObject:
        case TypeKind::HitObjectNV:
        case TypeKind::BufferType:
        case TypeKind::Subroutine:
        case TypeKind::String:
        case TypeKind::Array:
        case TypeKind::Struct:
        case TypeKind::Reference:
        case TypeKind::CoopMatrix:
        case TypeKind::TensorLayout:
        case TypeKind::TensorView:
        case TypeKind::SpirvType:
        case TypeKind::Function:
        case TypeKind::Any: break;
    }
    return "";
}

class Reflector {
public:
    Reflector(const Shader& shader, StageReflection& result) : shader_(shader), result_(result) {}

    void findUses();
    void add(const Variable& variable);
    void addReferences();
    uint64_t sharedMemory();

private:
    std::vector<ReflectedMember> membersOf(const Record& record, LayoutRules outer);
    uint32_t sizeOf(const Record& block);
    bool isLeftToApplication(const Type& descriptors) const;
    void addVaryings(const Variable& variable);
    void addResource(const Variable& variable);
    void addHeapBlock(const Variable& variable);
    void addConstant(const Variable& variable);
    void addPayload(const Variable& variable);
    void findReferencesIn(const Type& type);

    const Shader& shader_;
    StageReflection& result_;
    BlockLayout layouts_;
    std::unordered_set<const Variable*> used_;
    std::unordered_set<const Member*> usedMembers_;
    std::unordered_set<const Record*> searched_;
    std::vector<const Record*> references_;
};

void Reflector::findUses() {
    const auto note = [&](const Expr& expr) {
        if (expr.is(ExprKind::Variable) && expr.variable()->scope == VariableScope::Global)
            used_.insert(&expr.variable()->canonical());
        const bool selectsFromBlock = expr.is(ExprKind::Member) && expr.operand().type->is(TypeKind::Block);
        if (selectsFromBlock) usedMembers_.insert(&expr.member());
        if (shader_.hasReferences && expr.type != nullptr) findReferencesIn(*expr.type);
    };
    for (const Shader::Item& item : shader_.items) forEachExprIn(codeOf(item), note);
    for (const Variable* variable : shader_.globals) {
        const Expr* heapOffset = variable->isBlock() ? variable->type->innermost().record->heapOffset : nullptr;
        if (heapOffset && used_.contains(variable)) forEachExpr(*heapOffset, note);
    }
}

/// Does not look behind a reference, since a chain of them may be as long as the source.
void Reflector::findReferencesIn(const Type& type) {
    const Type& inner = type.innermost();
    if (inner.is(TypeKind::Reference)) {
        if (searched_.insert(inner.record).second) references_.push_back(inner.record);
    } else if (inner.isRecord() && kindsIn(inner).has(TypeKind::Reference) &&
               !inner.record->qualifiers.has(Flag::BufferReference) && searched_.insert(inner.record).second) {
        for (const Member& member : inner.members()) findReferencesIn(*member.type);
    }
}

void Reflector::addReferences() {
    // The list grows while it is read.
    for (size_t next = 0; next < references_.size();) {
        const Record& block = *references_[next++];
        if (block.members.empty()) continue;
        for (const Member& member : block.members) findReferencesIn(*member.type);
        result_.references.push_back({.name = textOf(block.name),
                                      .size = sizeOf(block),
                                      .alignment = referenceAlignment(block),
                                      .members = membersOf(block, LayoutRules::of(block)),
                                      .origin = originAt(block.loc)});
    }
}

uint64_t Reflector::sharedMemory() {
    uint64_t end = 0;
    uint64_t largest = 0;
    for (const Variable* variable : shader_.globals) {
        if (variable->qualifiers.storage != Storage::Shared || !used_.contains(variable)) continue;
        uint64_t size = 0;
        if (variable->isBlock()) {
            // Blocks in shared memory all start at its start.
            size = sizeOf(*variable->type->innermost().record);
            end = std::max(end, size);
        } else {
            const Extent extent = layouts_.extentOf(*variable->type, {Packing::Std430});
            size = roundUp(extent.size, extent.alignment);
            end += size;
        }
        if (size > largest) result_.largestSharedVariable = variable->loc;
        largest = std::max(largest, size);
    }
    return end;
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
             .arrayIds = specializationOf(type),
             .offset = static_cast<uint32_t>(layouts_.layoutOf(record, outer).offsets[members.size()]),
             .size = type.isUnsizedArray() ? 0 : static_cast<uint32_t>(layouts_.extentOf(type, rules).size),
             .arrayStride = type.isArray() ? static_cast<uint32_t>(layouts_.arrayStride(type, rules)) : 0,
             .matrixStride = inner.isMatrix() ? layouts_.matrixStride(inner, rules) : 0,
             .rowMajor = inner.isMatrix() && rules.rowMajor,
             .used = record.qualifiers.storage == Storage::None || usedMembers_.contains(&member),
             .members = inner.isRecord() ? membersOf(*inner.record, rules) : std::vector<ReflectedMember>()});
    }
    return members;
}

uint32_t Reflector::sizeOf(const Record& block) {
    const RecordLayout& layout = layouts_.layoutOf(block, LayoutRules::of(block));
    return static_cast<uint32_t>(block.members.back().type->isUnsizedArray() ? layout.offsets.back() : layout.end);
}

void Reflector::addVaryings(const Variable& variable) {
    const Type& type = perVertexType(variable, shader_.stage());
    const bool isBlock = type.is(TypeKind::Block);
    const bool isInput = variable.qualifiers.storage == Storage::In;
    for (const Varying& varying : varyingsOf(variable, shader_.stage())) {
        const std::optional<uint32_t> member = isBlock ? type.record->find(varying.name) : std::nullopt;
        const bool isMentioned = member ? usedMembers_.contains(&type.members()[*member]) : used_.contains(&variable);
        (isInput ? result_.inputs : result_.outputs)
            .push_back(
                {.name = isBlock ? formatText("{}.{}", variable.interfaceName(), varying.name) : textOf(varying.name),
                 .type = nameOf(varying.type->innermost()),
                 .array = dimensionsOf(*varying.type),
                 .location = varying.location.value_or(0),
                 .component = varying.qualifiers->layout[LayoutKey::Component],
                 .locations = locationCount(*varying.type),
                 .used = isMentioned && (isInput || variable.written),
                 .origin = originAt(varying.loc)});
    }
}

/// The module gives `textures[]` a length unless a variable indexes it. The layout must not depend on that, since one
/// stage or variant may do so and another not.
bool Reflector::isLeftToApplication(const Type& descriptors) const {
    if (!descriptors.isArray() || !descriptors.size->isImplied || !shader_.dialect.target().isVulkan()) return false;
    return descriptors.size->impliedLength == 0 || shader_.dialect.everHad(Feature::EXT_nonuniform_qualifier);
}

void Reflector::addResource(const Variable& variable) {
    const Type& inner = variable.type->innermost();
    const LayoutValues& layout = variable.qualifiers.layout;
    ReflectedResource resource{.name = textOf(variable.name ? variable.name : variable.interfaceName()),
                               .type = nameOf(inner),
                               .descriptorType = descriptorTypeOf(variable),
                               .array = dimensionsOf(*variable.type),
                               .arrayIds = specializationOf(*variable.type),
                               .set = layout[LayoutKey::Set],
                               .binding = layout[LayoutKey::Binding],
                               .inputAttachmentIndex = layout.find(LayoutKey::InputAttachmentIndex),
                               .used = used_.contains(&variable),
                               .heapStride = layout[LayoutKey::DescriptorStride],
                               .origin = originAt(variable.loc)};
    if (variable.qualifiers.storage == Storage::Buffer || storageKinds.has(inner.shape.kind)) {
        resource.readable = !isRestricted(variable, Flag::WriteOnly);
        resource.writable = !isRestricted(variable, Flag::ReadOnly);
    }
    if (variable.qualifiers.format != spv::ImageFormat::Unknown) {
        resource.format = lang::spell(lang::WordKind::Format, variable.qualifiers.format);
    }
    if (variable.isBlock()) {
        resource.size = sizeOf(*inner.record);
        const LayoutRules rules = LayoutRules::of(*inner.record);
        resource.members = membersOf(*inner.record, rules);
        const Extent whole = layouts_.layoutOf(*inner.record, rules).extent;
        const bool isPadded = rules.packing == Packing::Std140 && !inner.members().back().type->isUnsizedArray();
        const auto padded = static_cast<uint32_t>(roundUp(resource.size, whole.alignment));
        if (isPadded && padded != resource.size) resource.paddedSize = padded;
    }
    if (isLeftToApplication(*variable.type)) resource.array.front() = 0;
    const auto asBlock = [&] {
        return ReflectedBlock{.name = resource.name,
                              .size = resource.size,
                              .used = resource.used,
                              .members = std::move(resource.members),
                              .origin = resource.origin};
    };
    const bool isBanked = result_.pushConstants || layout.has(LayoutKey::Bank) || layout.has(LayoutKey::MemberOffset);
    if (variable.qualifiers.has(Flag::PushConstant) && isBanked) {
        ReflectedBlock& block = result_.pushConstantBanks.emplace_back(asBlock());
        block.bank = layout[LayoutKey::Bank];
        block.bankOffset = layout[LayoutKey::MemberOffset];
    } else if (variable.qualifiers.has(Flag::PushConstant)) {
        result_.pushConstants = asBlock();
    } else if (variable.qualifiers.has(Flag::ShaderRecord)) {
        result_.shaderRecord = asBlock();
    } else if (variable.qualifiers.has(Flag::DescriptorHeap)) {
        result_.heapArrays.push_back(std::move(resource));
    } else if (!resource.descriptorType.empty() && !variable.qualifiers.flags.hasAny(unboundFlags)) {
        result_.descriptors.push_back(std::move(resource));
    }
}

/// Its members are left out: the device's sizes of descriptors decide where they are.
void Reflector::addHeapBlock(const Variable& variable) {
    const bool holdsSamplers = variable.qualifiers.storage == Storage::SamplerHeap;
    result_.heapArrays.push_back({.name = textOf(variable.name ? variable.name : variable.interfaceName()),
                                  .type = nameOf(*variable.type),
                                  .descriptorType = holdsSamplers ? "sampler_heap" : "resource_heap",
                                  .used = used_.contains(&variable),
                                  .origin = originAt(variable.loc)});
}

void Reflector::addPayload(const Variable& variable) {
    const auto add = [&](ReflectedPayload::Kind kind, bool isIncoming) {
        const Name name = variable.name ? variable.name : variable.interfaceName();
        result_.payloads.push_back({kind, isIncoming, textOf(name), shapeOf(*variable.type), originAt(variable.loc)});
    };
    using enum ReflectedPayload::Kind;
    if (variable.qualifiers.has(Flag::PerTask)) add(Task, shader_.stage() == Stage::Mesh);
    switch (variable.qualifiers.storage) {
        case Storage::TaskPayload: add(Task, shader_.stage() == Stage::Mesh); break;
        case Storage::RayPayload: add(Ray, false); break;
        case Storage::RayPayloadIn: add(Ray, true); break;
        case Storage::CallableData: add(Callable, false); break;
        case Storage::CallableDataIn: add(Callable, true); break;
        default: break;
    }
}

void Reflector::addConstant(const Variable& variable) {
    const Value value = variable.defaultValue->values()[0];
    const Scalar scalar = variable.type->scalar();
    ReflectedSpecializationConstant constant{textOf(variable.name), nameOf(*variable.type),
                                             variable.qualifiers.layout[LayoutKey::ConstantId], value.truth(),
                                             originAt(variable.loc)};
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
    if (traitsOf(variable.qualifiers.storage).has(StorageTrait::Heap)) addHeapBlock(variable);
    addPayload(variable);
    if (shader_.hasReferences) findReferencesIn(*variable.type);
}

}  // namespace

StageReflection reflectStage(const Shader& linked, const CompileOptions& options) {
    StageReflection result;
    result.stage = linked.stage();
    result.entryPoint = options.entryPointName;
    result.asksForScalarLayout = linked.dialect.everHad(Feature::ScalarLayout) ||
                                 linked.dialect.everHad(Feature::EXT_structured_descriptor_heap);
    Reflector reflector(linked, result);
    reflector.findUses();
    for (const Variable* variable : linked.globals) reflector.add(*variable);
    reflector.addReferences();
    for (const Capture& capture : capturesOf(linked)) {
        result.captures.push_back({textOf(capture.name), nameOf(capture.type->innermost()), dimensionsOf(*capture.type),
                                   capture.buffer, capture.offset, linked.feedbackStrides.at(capture.buffer).bytes});
    }
    if (workgroupStages.has(linked.stage())) {
        ReflectedWorkgroup& workgroup = result.workgroup.emplace();
        workgroup.sharedMemory = reflector.sharedMemory();
        for (size_t axis = 0; axis < 3; ++axis) {
            workgroup.size[axis] = linked.localSize(axis);
            if (const SourceLoc loc = linked.modes[indexOf(ModeGroup::LocalSizeX) + axis].loc)
                workgroup.origin = originAt(loc);
            if (linked.localSizeId(axis)) workgroup.specializationIds[axis] = linked.localSizeId(axis).value;
        }
    }
    return result;
}

}  // namespace shaderkiln
