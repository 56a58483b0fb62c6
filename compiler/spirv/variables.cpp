#include "compiler/spirv/variables.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/decorations.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/heaps.hpp"
#include "compiler/spirv/intrinsics.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

StorageClass storageClassOf(Emitter& emitter, const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    if (const Intrinsic* spelledOut = qualifiers.findIntrinsic(Keyword::SpirvStorageClass)) {
        useIntrinsic(emitter, *spelledOut);
        return static_cast<StorageClass>(spelledOut->number);
    }
    // GL_KHR_vulkan_glsl, "Mapping of storage classes"
    if (qualifiers.storage == Storage::Uniform) {
        if (variable.type->innermost().is(TypeKind::AtomicCounter)) return StorageClass::AtomicCounter;
        if (qualifiers.has(Flag::TileAttachment)) return StorageClass::TileAttachmentQCOM;
        if (!variable.isBlock()) return StorageClass::UniformConstant;
        if (qualifiers.has(Flag::PushConstant)) return StorageClass::PushConstant;
    } else if (qualifiers.storage == Storage::Buffer) {
        if (qualifiers.has(Flag::ShaderRecord)) return StorageClass::ShaderRecordBufferKHR;
        if (!emitter.usesStorageBufferClass()) return StorageClass::Uniform;
    }
    return traitsOf(qualifiers.storage).spirvClass;
}

/// gl_HitTEXT and gl_RayTmaxEXT are one SPIR-V variable, as are a matrix and its transpose.
const Binding* findTwin(const Emitter& emitter, const Variable& variable) {
    if (!variable.isBuiltin() || !variable.builtin->hasBuiltIn) return nullptr;
    for (const Variable* other : emitter.shader.builtins) {
        const Binding* known = emitter.variables.globals.find(other);
        if (known && other->builtin->hasBuiltIn && other->builtin->builtIn == variable.builtin->builtIn &&
            other->qualifiers.storage == variable.qualifiers.storage) {
            return known;
        }
    }
    return nullptr;
}

Binding declareGlobal(Emitter& emitter, const Variable& variable) {
    if (variable.qualifiers.has(Flag::DescriptorHeap) || traitsOf(variable.qualifiers.storage).has(StorageTrait::Heap))
        return heapOf(emitter, variable);

    ModuleBuilder& module = emitter.module;
    const SourceLoc user = module.loc();
    module.setLoc(variable.loc);
    const Type& type = storedType(variable);
    Binding binding{.storage = storageClassOf(emitter, variable),
                    .representation = {.format = variable.qualifiers.format,
                                       .isTileAttachment = variable.qualifiers.has(Flag::TileAttachment),
                                       .holdsDepth = variable.holdsDepth,
                                       .isInvariant = variable.qualifiers.has(Flag::Invariant) &&
                                                      type.innermost().is(TypeKind::Struct)}};
    if (variable.isBlock()) binding.representation.rules = LayoutRules::of(*type.innermost().record);
    module.use(spv::OperandKind::StorageClass, binding.storage);
    useStorage(emitter, type, binding.storage, variable.qualifiers.storage);
    if (type.isUnsizedArray()) module.require(Capability::RuntimeDescriptorArray);
    if (binding.storage == StorageClass::Workgroup && variable.isBlock())
        module.require(Capability::WorkgroupMemoryExplicitLayoutKHR);

    const Id pointee = typeOf(emitter, type, binding.representation);
    Operands operands = {binding.storage};
    if (variable.defaultValue) operands.push_back(valueOf(emitter, *variable.defaultValue));
    if (variable.zeroInitialized) operands.push_back(module.share(Op::ConstantNull, pointee, {}));
    emitter.limit(variable.loc, ++emitter.variables.globalCount, 65535, "global variables");
    binding.id = module.declare(Op::Variable, pointerTo(emitter, binding.storage, pointee), operands);
    const std::string_view name = variable.name.text();
    emitter.name(binding.id, name == "gl_HitTEXT" ? "gl_RayTmaxEXT" : name == "gl_HitTNV" ? "gl_RayTmaxNV" : name);
    decorateGlobal(emitter, binding.id, variable);
    if (emitter.hasSpirv(4) || binding.storage == StorageClass::Input || binding.storage == StorageClass::Output) {
        emitter.variables.interface.push_back(binding.id);
    }
    if (emitter.debug) emitter.debug->describeGlobal(variable, binding.id);
    module.setLoc(user);
    return binding;
}

Binding declareLocal(Emitter& emitter, const Variable& variable) {
    // A function takes a query or a hit object by pointer, and all such pointers must have one storage class.
    if (kindsIn(*variable.type).hasAny(traversalKinds)) return declareGlobal(emitter, variable);
    const Id id = newLocal(emitter, *variable.type, 0, variable.qualifiers.flags);
    emitter.name(id, variable.name.text());
    emitter.markPrecision(id, variable.qualifiers.precision);
    applyIntrinsicDecorations(emitter, variable.qualifiers, id, std::nullopt);
    return {id};
}

}  // namespace

const Type& storedType(const Variable& variable) {
    const Type& type = *variable.type;
    if (!variable.isBuiltin()) return type;
    // SPIR-V has only gl_ObjectToWorldEXT and its inverse, with four columns. The 3x4 forms are their transposes.
    const bool isRayTransform = type.isMatrix();
    if (isRayTransform) return *numericType(Scalar::Float, /*rows=*/3, /*columns=*/4);
    // GL_ARB_shader_ballot's masks are the low half of those of SPIR-V.
    const bool isSubgroupMask = type.isScalar(Scalar::Uint64);
    return isSubgroupMask ? *numericType(Scalar::Uint, 4) : type;
}

Id newLocal(Emitter& emitter, const Type& type, Id initializer, FlagSet flags) {
    useArithmetic(emitter, type);
    const Id pointer = pointerTo(emitter, StorageClass::Function, typeOf(emitter, type));
    const Id id = emitter.module.newId();
    Operands operands = {pointer, id, StorageClass::Function};
    if (initializer != 0) operands.push_back(initializer);
    emitter.module.append(emitter.body.variables, Op::Variable, operands);
    decorateAliasing(emitter, id, type, flags, Holder::Pointer);
    return id;
}

Binding bindingOf(Emitter& emitter, const Variable& written) {
    const Variable& variable = written.canonical();
    if (variable.isSpecialized) return {.id = specializedValueOf(emitter, variable), .isPointer = false};
    const bool isGlobal = variable.scope == VariableScope::Global;
    auto& known = isGlobal ? emitter.variables.globals : emitter.body.locals;
    if (const Binding* found = known.find(&variable)) return *found;
    const Binding* twin = findTwin(emitter, variable);
    if (twin && emitter.debug) emitter.debug->describeGlobal(variable, twin->id);
    const Binding binding = twin       ? *twin
                            : isGlobal ? declareGlobal(emitter, variable)
                                       : declareLocal(emitter, variable);
    return known[&variable] = binding;
}

}  // namespace shaderkiln::spirv
