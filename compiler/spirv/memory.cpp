#include "compiler/spirv/memory.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/copies.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

Id flipY(Emitter& emitter, const Place& place, Id value) {
    if (!place.isFlippedPosition) return value;
    const Id scalar = typeOf(emitter, Scalar::Float);
    if (place.type->isScalar()) return emitter.emit(Op::FNegate, scalar, {value});
    const Id flipped = emitter.emit(Op::FNegate, scalar, {partOf(emitter, {value, place.type}, 1)});
    return emitter.emit(Op::CompositeInsert, typeOf(emitter, *place.type), {flipped, value, 1U});
}

/// Copying anything but a scalar or a vector goes beyond what the storage capabilities allow.
void useWhole(Emitter& emitter, const Type& type) {
    if (!type.isScalarOrVector()) useArithmetic(emitter, type);
}

// Vulkan, VUID-StandaloneSpirv-PhysicalStorageBuffer64-06314
void checkAlignment(Emitter& emitter, const Place& place) {
    const uint32_t widest = widestScalar(*place.type);
    if (referenceAlignment(*place.referenced) >= widest) return;
    emitter.workspace.diagnostics
        .error(place.referenced->loc, Diag::Layout,
               "buffer_reference_align must be at least {}, the size of a scalar that is accessed", widest)
        .note(emitter.module.loc(), "accessed here");
}

bool isSharedMemory(StorageClass storage) {
    return storage == StorageClass::Uniform || storage == StorageClass::Workgroup ||
           storage == StorageClass::StorageBuffer || storage == StorageClass::PhysicalStorageBuffer;
}

}  // namespace

Id memoryScope(Emitter& emitter, spv::Scope scope) {
    SHADERKILN_CHECK(hasMemoryScope(emitter.stage(), scope));
    // Vulkan 1.0 has no subgroups, and the capability says so.
    if (scope == spv::Scope::Subgroup && emitter.target().isVulkan() && !emitter.hasSpirv(3))
        emitter.module.require(Capability::GroupNonUniform);
    if (scope == spv::Scope::Device && emitter.usesVulkanMemoryModel())
        emitter.module.require(Capability::VulkanMemoryModelDeviceScope);
    return uintConstant(emitter, static_cast<uint32_t>(scope));
}

Id coherenceScope(Emitter& emitter, FlagSet flags) {
    using spv::Scope;
    constexpr auto scopes = std::to_array<std::pair<Flag, Scope>>({
        {Flag::Volatile, Scope::QueueFamily},
        {Flag::Coherent, Scope::QueueFamily},
        {Flag::DeviceCoherent, Scope::Device},
        {Flag::QueueFamilyCoherent, Scope::QueueFamily},
        {Flag::WorkgroupCoherent, Scope::Workgroup},
        {Flag::SubgroupCoherent, Scope::Subgroup},
        {Flag::ShaderCallCoherent, Scope::ShaderCallKHR},
    });
    for (const auto& [flag, scope] : scopes) {
        // A wider scope does for one that the stage lacks.
        if (flags.has(flag))
            return memoryScope(emitter, hasMemoryScope(emitter.stage(), scope) ? scope : Scope::QueueFamily);
    }
    return 0;
}

Operands memoryOperands(Emitter& emitter, const Place& place, Access access) {
    using namespace spv::MemoryAccess;
    uint32_t mask = place.flags.has(Flag::Nontemporal) && !place.type->isOpaque() ? Nontemporal : None;
    Operands values;
    if (place.isVolatileAccess) mask |= Volatile;
    if (place.alignment != 0) {
        checkAlignment(emitter, place);
        mask |= Aligned;
        values.push_back(place.alignment);
    }
    if (emitter.usesVulkanMemoryModel() && !place.type->isOpaque()) {
        if (place.flags.has(Flag::Volatile)) mask |= Volatile;
        const Id scope = isSharedMemory(place.storage) ? coherenceScope(emitter, place.flags) : 0;
        if (scope != 0 || (isSharedMemory(place.storage) && place.flags.has(Flag::NonPrivate)))
            mask |= NonPrivatePointer;
        if (scope != 0) {
            mask |= access == Access::Write ? MakePointerAvailable : MakePointerVisible;
            values.push_back(scope);
        }
    }
    return mask == None ? Operands() : concatenate({mask}, values);
}

Id load(Emitter& emitter, Place& place) {
    const Type& type = *place.type;
    SHADERKILN_CHECK(!containsUnsizedArray(type));
    useWhole(emitter, type);
    if (needsCopyLoop(emitter, place)) {
        Place copy{.base = newLocal(emitter, type), .type = &type};
        copyByParts(emitter, copy, place);
        return load(emitter, copy);
    }
    const Id pointer = pointerOf(emitter, place);
    const Operands operands = concatenate({pointer}, memoryOperands(emitter, place, Access::Read));
    Id value = emitter.emit(Op::Load, typeOf(emitter, type, place.representation), operands);
    emitter.markPrecision(value, place.precision);
    if (place.isNonUniform) emitter.markNonUniform(value);
    if (place.flags.has(Flag::SubgroupUniform)) emitter.module.decorate(value, Decoration::Uniform);
    if (!type.isOpaque()) value = flipY(emitter, place, represent(emitter, {value, &type}, place.representation, {}));
    return place.swizzle.count == 0 ? value : swizzled(emitter, {value, &type}, place.swizzle);
}

void store(Emitter& emitter, Place& place, Id value) {
    const Type& type = *place.type;
    // One component at a time: another invocation may be writing the others.
    for (uint32_t index = 0; index < place.swizzle.count; ++index) {
        const uint8_t component = place.swizzle.components[index];
        Place part = place;
        part.swizzle = {};
        selectElement(emitter, part, uintConstant(emitter, component), component);
        store(emitter, part, partOf(emitter, {value, numericType(type.scalar(), place.swizzle.count)}, index));
    }
    if (place.swizzle.count != 0) return;
    useWhole(emitter, type);
    if (needsCopyLoop(emitter, place)) {
        Place copy{.base = newLocal(emitter, type), .type = &type};
        store(emitter, copy, value);
        copyByParts(emitter, place, copy);
        return;
    }
    value = represent(emitter, {flipY(emitter, place, value), &type}, {}, place.representation);
    const Id pointer = pointerOf(emitter, place);
    emitter.perform(Op::Store, concatenate({pointer, value}, memoryOperands(emitter, place, Access::Write)));
}

}  // namespace shaderkiln::spirv
