#include "compiler/spirv/heaps.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/decorations.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/heap_types.hpp"
#include "compiler/spirv/types.hpp"

// A descriptor heap is one variable without a type. Each array that lies in it is only a type to view it as.
namespace shaderkiln::spirv {
namespace {

/// Without a variable to decorate, an image's memory qualifiers go on the one member of a structure.
bool needsWrapper(const Variable& array) {
    return storageKinds.has(array.type->element->shape.kind) && array.qualifiers.flags.hasAny(memoryFlags);
}

Id declareDescriptorArray(Emitter& emitter, const Variable& array) {
    ModuleBuilder& module = emitter.module;
    const Type& type = *array.type;
    const Id descriptor = descriptorTypeOf(emitter, *type.element, array.qualifiers.format);
    const Id stride = array.qualifiers.has(LayoutKey::DescriptorStride)
                          ? uintConstant(emitter, array.qualifiers.layout[LayoutKey::DescriptorStride])
                          : module.share(Op::ConstantSizeOfEXT, typeOf(emitter, Scalar::Uint), {descriptor});
    const Id id = type.isUnsizedArray() ? module.declare(Op::TypeRuntimeArray, 0, {descriptor})
                                        : module.declare(Op::TypeArray, 0, {descriptor, lengthOf(emitter, type)});
    module.append(Section::Decorations, Op::DecorateId, {id, Decoration::ArrayStrideIdEXT, stride});
    return id;
}

Id viewOf(Emitter& emitter, const Variable& array) {
    Id& view = emitter.heaps.views[&array];
    if (view != 0) return view;
    view = declareDescriptorArray(emitter, array);
    if (!needsWrapper(array)) return view;
    const Id offset = uintConstant(emitter, 0);
    view = emitter.module.declare(Op::TypeStruct, 0, {view});
    emitter.module.decorate(view, Decoration::Block);
    emitter.module.append(Section::Decorations, Op::MemberDecorateIdEXT, {view, 0U, Decoration::OffsetIdEXT, offset});
    decorateMemory(emitter, view, 0, array.qualifiers.flags);
    return view;
}

}  // namespace

Binding heapOf(Emitter& emitter, const Variable& view) {
    constexpr StorageClass storage = StorageClass::UniformConstant;
    const bool holdsSamplers =
        view.type->innermost().is(TypeKind::Sampler) || view.qualifiers.storage == Storage::SamplerHeap;
    const spv::BuiltIn which = holdsSamplers ? spv::BuiltIn::SamplerHeapEXT : spv::BuiltIn::ResourceHeapEXT;
    Id& heap = emitter.heaps.variables[which];
    if (heap == 0) {
        emitter.module.require(Capability::DescriptorHeapEXT);
        heap = emitter.module.declare(Op::UntypedVariableKHR, untypedPointer(emitter, storage), {storage});
        emitter.name(heap, holdsSamplers ? "sampler_heap" : "resource_heap");
        emitter.module.decorate(heap, Decoration::BuiltIn, {which});
        if (emitter.hasSpirv(4)) emitter.variables.interface.push_back(heap);
    }
    return {.id = heap, .storage = storage, .representation = {.format = view.qualifiers.format, .isInHeap = true}};
}

void enterHeapBlock(Emitter& emitter, Place& place) {
    ModuleBuilder& module = emitter.module;
    const Record& block = *place.type->record;
    place.representation.rules = LayoutRules::of(block);
    place.heapView = heapTypeOf(emitter, block, place.representation.rules).id;
    if (!block.heapOffset) return;
    const Id offset = valueOf(emitter, *block.heapOffset);
    module.require(Capability::Int8);
    const Id bytes = stridedArrayOf(emitter, typeOf(emitter, Scalar::Uint8), 0, 1);
    place.base =
        emitter.emit(Op::UntypedAccessChainKHR, untypedPointer(emitter, place.storage), {bytes, place.base, offset});
}

Place openBuffer(Emitter& emitter, Id pointer, Record& block) {
    Place place{.storage = storageOfContents(block),
                .type = emitter.workspace.arena.make(Type{.shape = {TypeKind::Block}, .record = &block}),
                .representation = {LayoutRules::of(block)}};
    useStorage(emitter, *place.type, place.storage, block.qualifiers.storage);
    const Id type = pointerTo(emitter, place.storage, typeOf(emitter, *place.type));
    place.base = emitter.emit(Op::BufferPointerEXT, type, {pointer});
    return place;
}

void selectFromHeap(Emitter& emitter, Place& place, Id index) {
    const Variable& array = *std::exchange(place.heapArray, nullptr);
    Operands operands = {viewOf(emitter, array), place.base};
    if (needsWrapper(array)) operands.push_back(intConstant(emitter, 0));
    operands.push_back(index);
    place.base = emitter.emit(Op::UntypedAccessChainKHR, untypedPointer(emitter, place.storage), operands);
    place.type = place.type->element;
    if (!array.isBlock()) return;

    const FlagSet flags = place.flags;
    place = openBuffer(emitter, place.base, *place.type->record);
    place.flags = flags;
}

}  // namespace shaderkiln::spirv
