#include "compiler/spirv/heap_types.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/decorations.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

/// Arithmetic on sizes, which is done here where both are known.
class Bytes {
public:
    explicit Bytes(Emitter& emitter) : emitter_(emitter) {}

    Id idOf(HeapBytes bytes) { return bytes.computed != 0 ? bytes.computed : uintConstant(emitter_, bytes.known); }
    HeapBytes add(HeapBytes a, HeapBytes b) { return compute(Op::IAdd, a, b, a.known + b.known); }
    HeapBytes multiply(HeapBytes a, HeapBytes b) { return compute(Op::IMul, a, b, a.known * b.known); }

    HeapBytes roundUp(HeapBytes value, HeapBytes multiple) {
        if (value.computed == 0 && value.known == 0) return value;
        const HeapBytes last = compute(Op::ISub, multiple, {1}, multiple.known - 1);
        const HeapBytes padded = add(value, last);
        return multiply(compute(Op::UDiv, padded, multiple, padded.known / std::max(multiple.known, 1U)), multiple);
    }

    HeapBytes max(HeapBytes a, HeapBytes b) {
        if (a.computed == b.computed) return {std::max(a.known, b.known), a.computed};
        const Operands both = {idOf(a), idOf(b)};
        const Id isGreater = emitter_.emit(Op::UGreaterThan, typeOf(emitter_, Scalar::Bool), both);
        return {0, emitter_.emit(Op::Select, typeOf(emitter_, Scalar::Uint), concatenate({isGreater}, both))};
    }

private:
    HeapBytes compute(Op op, HeapBytes a, HeapBytes b, uint32_t ifKnown) {
        if (a.computed == 0 && b.computed == 0) return {ifKnown};
        const Operands operands = {idOf(a), idOf(b)};
        return {0, emitter_.emit(op, typeOf(emitter_, Scalar::Uint), operands)};
    }

    Emitter& emitter_;
    Emitter::OutputTo output_{emitter_, Output::Constants};
};

HeapType memberTypeOf(Emitter& emitter, const Type& type, const Qualifiers& qualifiers, LayoutRules rules) {
    ModuleBuilder& module = emitter.module;
    if (!containsOpaque(type)) {
        const Extent extent = emitter.layouts.extentOf(type, rules);
        useArithmetic(emitter, type);
        return {typeOf(emitter, type, {rules}), {static_cast<uint32_t>(extent.size)}, {extent.alignment}};
    }
    if (type.isRecord()) return heapTypeOf(emitter, *type.record, rules);
    if (type.isOpaque()) {
        const Id descriptor = descriptorTypeOf(emitter, type, qualifiers.format);
        const std::optional<uint32_t> given = qualifiers.layout.find(LayoutKey::DescriptorSize);
        const HeapBytes size =
            given ? HeapBytes{*given}
                  : HeapBytes{0, module.share(Op::ConstantSizeOfEXT, typeOf(emitter, Scalar::Uint), {descriptor})};
        return {descriptor, size, size};
    }

    Bytes bytes(emitter);
    const HeapType element = memberTypeOf(emitter, *type.element, qualifiers, rules);
    const HeapBytes stride = type.element->isRecord() ? bytes.roundUp(element.size, element.alignment) : element.size;
    const Id strideId = bytes.idOf(stride);
    const Id length = type.isUnsizedArray() ? 0 : lengthOf(emitter, type);
    const Id id = length == 0 ? module.declare(Op::TypeRuntimeArray, 0, {element.id})
                              : module.declare(Op::TypeArray, 0, {element.id, length});
    module.append(Section::Decorations, Op::DecorateId, {id, Decoration::ArrayStrideIdEXT, strideId});
    const HeapBytes count = type.size->specialized ? HeapBytes{0, length} : HeapBytes{type.length()};
    return {id, bytes.multiply(stride, count), element.alignment};
}

}  // namespace

StorageClass storageOfContents(const Record& block) {
    return traitsOf(block.qualifiers.storage).spirvClass;
}

Id descriptorTypeOf(Emitter& emitter, const Type& type, spv::ImageFormat format) {
    if (type.record) return emitter.module.share(Op::TypeBufferEXT, 0, {storageOfContents(*type.record)});
    return typeOf(emitter, type, {.format = format});
}

// GL_EXT_structured_descriptor_heap: scalar layout, in which a descriptor is aligned to its size.
HeapType heapTypeOf(Emitter& emitter, const Record& record, LayoutRules rules) {
    if (const auto known = emitter.heaps.records.find({&record, rules}); known != emitter.heaps.records.end())
        return known->second;
    ModuleBuilder& module = emitter.module;
    Bytes bytes(emitter);
    // SPV_EXT_descriptor_heap: only a structure with descriptors may have its offsets as ids.
    const bool holdsDescriptors =
        std::ranges::any_of(record.members, [](const Member& member) { return containsOpaque(*member.type); });
    HeapType whole{.alignment = {1}};
    Operands members;
    Operands offsets;
    for (const Member& member : record.members) {
        const HeapType part = memberTypeOf(emitter, *member.type, member.qualifiers, rules.within(member));
        const std::optional<uint32_t> given = member.qualifiers.layout.find(LayoutKey::Offset);
        const HeapBytes offset = given ? HeapBytes{*given} : bytes.roundUp(whole.size, part.alignment);
        members.push_back(part.id);
        offsets.push_back(holdsDescriptors ? bytes.idOf(offset) : offset.known);
        // Nothing follows a block, so its own size and alignment do not matter.
        if (record.qualifiers.storage == Storage::None) whole.alignment = bytes.max(whole.alignment, part.alignment);
        whole.size = bytes.add(offset, part.size);
    }

    whole.id = module.declare(Op::TypeStruct, 0, members);
    emitter.name(whole.id, record.name.text());
    if (record.qualifiers.storage != Storage::None) module.decorate(whole.id, Decoration::Block);
    for (uint32_t index = 0; index < record.members.size(); ++index) {
        const Member& member = record.members[index];
        describeMember(emitter, whole.id, index, member, rules);
        if (holdsDescriptors) {
            module.append(Section::Decorations, Op::MemberDecorateIdEXT,
                          {whole.id, index, Decoration::OffsetIdEXT, offsets[index]});
        } else {
            module.decorateMember(whole.id, index, Decoration::Offset, {offsets[index]});
        }
        if (storageKinds.has(member.type->innermost().shape.kind))
            decorateMemory(emitter, whole.id, index, member.qualifiers.flags);
    }
    return emitter.heaps.records[{&record, rules}] = whole;
}

}  // namespace shaderkiln::spirv
