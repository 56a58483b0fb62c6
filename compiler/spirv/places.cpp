#include "compiler/spirv/places.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/decorations.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/heaps.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

/// What is `offset` bytes further on is aligned to no more than that offset's lowest bit.
void advance(Place& place, uint64_t offset) {
    if (offset == 0 || place.alignment == 0) return;
    place.alignment = static_cast<uint32_t>(std::min<uint64_t>(place.alignment, offset & (0 - offset)));
}

std::optional<Capability> nonUniformIndexing(const Type& element, const Variable& array) {
    using enum Capability;
    const bool isBuffer = element.shape.dim == Dim::Buffer;
    switch (element.shape.kind) {
        case TypeKind::Block:
            if (!array.qualifiers.isResource()) return std::nullopt;
            return array.qualifiers.storage == Storage::Buffer ? StorageBufferArrayNonUniformIndexing
                                                               : UniformBufferArrayNonUniformIndexing;
        case TypeKind::SubpassInput: return InputAttachmentArrayNonUniformIndexing;
        case TypeKind::Tensor: return StorageTensorArrayNonUniformIndexingARM;
        case TypeKind::Image:
            return isBuffer ? StorageTexelBufferArrayNonUniformIndexing : StorageImageArrayNonUniformIndexing;
        case TypeKind::CombinedSampler:
        case TypeKind::Texture:
            return isBuffer ? UniformTexelBufferArrayNonUniformIndexing : SampledImageArrayNonUniformIndexing;
        default: return std::nullopt;
    }
}

void useDescriptorIndexing(Emitter& emitter, const Expr& access) {
    const Type& element = access.type->innermost();
    if (!rootVariable(access) || access.operand(1).isConstant()) return;
    if (access.operand(1).isNonUniform) {
        useNonUniformIndexing(emitter, access);
    } else if (emitter.shader.dialect.wasRequested(Extension::EXT_nonuniform_qualifier)) {
        if (element.is(TypeKind::SubpassInput)) emitter.module.require(Capability::InputAttachmentArrayDynamicIndexing);
        if (element.is(TypeKind::Tensor)) emitter.module.require(Capability::StorageTensorArrayDynamicIndexingARM);
        if (element.isOpaque() && element.shape.dim == Dim::Buffer) {
            emitter.module.require(element.is(TypeKind::Image) ? Capability::StorageTexelBufferArrayDynamicIndexing
                                                               : Capability::UniformTexelBufferArrayDynamicIndexing);
        }
    }
}

uint32_t memberIndexIn(const Record& record, const Expr& access) {
    // Another unit may have redeclared a built-in block with fewer members.
    return record.isBuiltin ? record.find(access.member().name).value_or(0) : access.memberIndex();
}

void selectComponents(Emitter& emitter, Place& place, Swizzle swizzle) {
    if (place.swizzle.count != 0) {
        for (uint8_t& component : swizzle.components) component = place.swizzle.components[component];
    }
    place.swizzle = swizzle.count > 1 ? swizzle : Swizzle();
    if (swizzle.count == 1)
        selectElement(emitter, place, uintConstant(emitter, swizzle.components[0]), swizzle.components[0]);
}

void selectIndex(Emitter& emitter, Place& place, const Expr& access) {
    const Expr& index = access.operand(1);
    const bool isKnown = index.isConstant() && index.values()[0].bits() <= INT32_MAX;
    const auto known = isKnown ? std::optional(static_cast<uint32_t>(index.values()[0].bits())) : std::nullopt;
    if (place.swizzle.count != 0 && known) {
        selectComponents(emitter, place, {{static_cast<uint8_t>(*known)}, 1});
        return;
    }
    // An index counts as signed, so a narrow unsigned one has to be widened.
    Id id = known ? intConstant(emitter, *known) : valueOf(emitter, index);
    if (!known && bitWidth(index.type->scalar()) < 32) {
        id = convert(emitter, {id, index.type}, *numericType(integerScalar(32, isSigned(index.type->scalar()))));
    }
    if (!known && emitter.shader.pragmas.promotesIndices && index.type->scalar() == Scalar::Uint) {
        id = convert(emitter, {id, index.type}, *numericType(Scalar::Uint64));
    }
    if (place.swizzle.count != 0) {
        std::array<Value, 4> table{};
        std::ranges::transform(place.swizzle.components, table.begin(),
                               [](uint8_t component) { return Value::ofInteger(component, Scalar::Uint); });
        const Id components = constantOf(emitter, *numericType(Scalar::Uint, place.swizzle.count), table);
        id = emitter.emit(Op::VectorExtractDynamic, typeOf(emitter, Scalar::Uint), {components, id});
        place.swizzle = {};
    }
    if (place.type->isArray()) useDescriptorIndexing(emitter, access);
    selectElement(emitter, place, id, known);
}

Place copyToMemory(Emitter& emitter, const Expr& expr) {
    const Id value = valueOf(emitter, expr);

    Place place{.type = expr.type, .precision = expr.precision};
    if (expr.isConstant()) {
        Id& copy = emitter.body.constantCopies[value];
        if (copy == 0) copy = newLocal(emitter, *expr.type, value);
        place.base = copy;
    } else {
        place.base = newLocal(emitter, *expr.type);
        store(emitter, place, value);
    }
    return place;
}

}  // namespace

void useNonUniformIndexing(Emitter& emitter, const Expr& descriptor) {
    const Variable* array = rootVariable(descriptor);
    if (!array || !descriptor.is(ExprKind::Index) || descriptor.operand(1).isConstant()) return;
    if (const std::optional<Capability> capability = nonUniformIndexing(descriptor.type->innermost(), *array))
        emitter.module.require(*capability);
}

Place dereference(Emitter& emitter, const Expr& reference) {
    Record& block = *reference.type->record;
    const FlagSet flags = flagsAlong(reference) & (memoryFlags - FlagSet{Flag::Restrict});
    if (reference.type->is(TypeKind::BufferType)) {
        Place descriptor = placeOf(emitter, reference);
        Place contents = openBuffer(emitter, pointerOf(emitter, descriptor), block);
        contents.flags = flags;
        return contents;
    }
    return {.base = valueOf(emitter, reference),
            .storage = StorageClass::PhysicalStorageBuffer,
            .type = emitter.workspace.arena.make(Type{.shape = {TypeKind::Block}, .record = &block}),
            .representation = {LayoutRules::of(block)},
            .flags = flags,
            .alignment = referenceAlignment(block),
            .referenced = &block,
            .isVolatileAccess = flags.has(Flag::Volatile) && !block.qualifiers.has(Flag::Volatile)};
}

void selectMember(Emitter& emitter, Place& place, uint32_t index) {
    const Record& record = *place.type->record;
    const Member& member = record.members[index];
    if (place.alignment != 0)
        advance(place, emitter.layouts.layoutOf(record, place.representation.rules).offsets[index]);
    if (member.builtin && member.builtin->hasBuiltIn) {
        useBuiltin(emitter, *member.builtin);
        place.isFlippedPosition = emitter.options.invertY && member.builtin->builtIn == spv::BuiltIn::Position &&
                                  place.storage == StorageClass::Output;
    }
    place.representation = place.representation.within(member);
    if (place.heapView != 0) {
        place.representation.format = member.qualifiers.format;
        place.representation.isInHeap = true;
    }
    place.indices.push_back(intConstant(emitter, index));
    place.type = member.type;
    place.flags |= member.qualifiers.flags;
}

void selectElement(Emitter& emitter, Place& place, Id index, std::optional<uint32_t> known) {
    if (place.heapArray) return selectFromHeap(emitter, place, index);
    const Type& type = *place.type;
    if (place.alignment != 0) {
        const LayoutRules rules = place.representation.rules;
        const uint64_t stride = type.isArray()                       ? emitter.layouts.arrayStride(type, rules)
                                : type.isMatrix() && !rules.rowMajor ? emitter.layouts.matrixStride(type, rules)
                                                                     : bitWidth(type.scalar()) / 8;
        advance(place, stride * known.value_or(1));
    }

    place.isFlippedPosition = place.isFlippedPosition && known == 1;
    place.indices.push_back(index);
    place.type = indexedType(type);
}

bool isInMemory(Emitter& emitter, const Expr& expr) {
    const Expr& root = rootOf(expr);
    if (root.is(ExprKind::NonUniform)) return isDescriptor(*root.type) && isInMemory(emitter, root.operand());
    if (!root.is(ExprKind::Variable)) return dereferences(root);
    const Variable& variable = *root.variable();
    if (variable.isSpecialized || !sameType(storedType(variable), *variable.type)) return false;
    const Binding* known = variable.scope == VariableScope::Global ? nullptr : emitter.body.locals.find(&variable);
    return !known || known->isPointer;
}

Place placeOf(const Binding& binding, const Variable& variable) {
    Place place{.base = binding.id,
                .storage = binding.storage,
                .type = &storedType(variable.canonical()),
                .representation = binding.representation,
                .flags = variable.qualifiers.flags,
                .precision = variable.qualifiers.precision};
    if (variable.qualifiers.has(Flag::DescriptorHeap)) place.heapArray = &variable.canonical();
    if (variable.qualifiers.storage == Storage::Shared) place.flags.add(Flag::WorkgroupCoherent);
    return place;
}

Place placeOf(Emitter& emitter, const Expr& expr) {
    // A run-time array is no value, so a comma passes on its place.
    if (expr.op == Operator::Comma && expr.type->isUnsizedArray()) {
        valueOf(emitter, expr.operand());
        return placeOf(emitter, expr.operand(1));
    }
    const bool isAccess = expr.isAccess() && !(expr.is(ExprKind::Swizzle) && expr.operand().type->isScalar());
    if (!isAccess && (expr.isAccess() || !isInMemory(emitter, expr))) return copyToMemory(emitter, expr);
    Place place = expr.is(ExprKind::Variable) ? placeOf(bindingOf(emitter, *expr.variable()), *expr.variable())
                  : dereferences(expr)        ? dereference(emitter, expr.operand())
                                              : placeOf(emitter, expr.operand());
    switch (expr.kind) {
        case ExprKind::Variable:
            if (isVolatileBuiltin(emitter, expr.variable()->builtin)) place.flags.add(Flag::Volatile);
            if (traitsOf(expr.variable()->qualifiers.storage).has(StorageTrait::Heap)) enterHeapBlock(emitter, place);
            break;
        case ExprKind::Member: selectMember(emitter, place, memberIndexIn(*place.type->record, expr)); break;
        case ExprKind::Index: selectIndex(emitter, place, expr); break;
        case ExprKind::Swizzle: selectComponents(emitter, place, expr.swizzle()); break;
        case ExprKind::NonUniform: useNonUniformIndexing(emitter, expr.operand()); break;
        default: break;
    }
    place.precision = expr.precision;
    place.isNonUniform = place.isNonUniform || expr.isNonUniform;
    return place;
}

Id pointerOf(Emitter& emitter, Place& place) {
    if (place.indices.empty()) return place.base;
    emitter.limit({}, place.indices.size(), 255, "indices in one access");
    if (place.heapView != 0)
        return emitter.emit(Op::UntypedAccessChainKHR, untypedPointer(emitter, place.storage),
                            concatenate({place.heapView, place.base}, place.indices));
    const Id type = pointerTo(emitter, place.storage, typeOf(emitter, *place.type, place.representation));
    place.base = emitter.emit(Op::AccessChain, type, concatenate({place.base}, std::exchange(place.indices, {})));
    if (place.isNonUniform) emitter.markNonUniform(place.base);
    return place.base;
}

}  // namespace shaderkiln::spirv
