#include "compiler/spirv/heaps.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/decorations.hpp"
#include "compiler/spirv/types.hpp"

// A descriptor heap is one variable without a type. Each array that lies in it is only a type to view it as.
namespace shaderkiln::spirv {
namespace {

StorageClass storageOfContents(const Variable& blocks) {
    return blocks.qualifiers.storage == Storage::Buffer ? StorageClass::StorageBuffer : StorageClass::Uniform;
}

/// Without a variable to decorate, an image's memory qualifiers go on the one member of a structure.
bool needsWrapper(const Variable& array) {
    return array.type->element->is(TypeKind::Image) && array.qualifiers.flags.hasAny(memoryFlags);
}

Id declareDescriptorArray(Emitter& emitter, const Variable& array) {
    ModuleBuilder& module = emitter.module;
    const Type& type = *array.type;
    const Id descriptor = array.isBlock() ? module.share(Op::TypeBufferEXT, 0, {storageOfContents(array)})
                                          : typeOf(emitter, *type.element, {.format = array.qualifiers.format});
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

Binding heapOf(Emitter& emitter, const Variable& array) {
    constexpr StorageClass storage = StorageClass::UniformConstant;
    const bool holdsSamplers = array.type->element->is(TypeKind::Sampler);
    const spv::BuiltIn which = holdsSamplers ? spv::BuiltIn::SamplerHeapEXT : spv::BuiltIn::ResourceHeapEXT;
    Id& heap = emitter.heaps.variables[which];
    if (heap == 0) {
        emitter.module.require(Capability::DescriptorHeapEXT);
        heap = emitter.module.declare(Op::UntypedVariableKHR, untypedPointer(emitter, storage), {storage});
        emitter.name(heap, holdsSamplers ? "sampler_heap" : "resource_heap");
        emitter.module.decorate(heap, Decoration::BuiltIn, {which});
        if (emitter.hasSpirv(4)) emitter.variables.interface.push_back(heap);
    }
    return {.id = heap, .storage = storage, .representation = {.format = array.qualifiers.format, .isInHeap = true}};
}

void selectFromHeap(Emitter& emitter, Place& place, Id index) {
    const Variable& array = *std::exchange(place.heapArray, nullptr);
    Operands operands = {viewOf(emitter, array), place.base};
    if (needsWrapper(array)) operands.push_back(intConstant(emitter, 0));
    operands.push_back(index);
    place.base = emitter.emit(Op::UntypedAccessChainKHR, untypedPointer(emitter, place.storage), operands);
    place.type = place.type->element;
    if (!array.isBlock()) return;

    place.storage = storageOfContents(array);
    place.representation = {LayoutRules::of(*place.type->record)};
    useStorage(emitter, *place.type, place.storage, array.qualifiers.storage);
    const Id pointer = pointerTo(emitter, place.storage, typeOf(emitter, *place.type));
    place.base = emitter.emit(Op::BufferPointerEXT, pointer, {place.base});
}

}  // namespace shaderkiln::spirv
