#include "compiler/sema/qualifiers/storage_rules.hpp"

#include "compiler/sema/core/conversions.hpp"

namespace shaderkiln {
namespace {

/// GL_EXT_spirv_intrinsics: a header can supply a built-in, which is not one of the shader's own inputs or outputs.
bool isSpelledOutBuiltin(const Variable& variable) {
    for (const Intrinsic* intrinsic = variable.qualifiers.intrinsics; intrinsic; intrinsic = intrinsic->next) {
        if (intrinsic->kind == Keyword::SpirvDecorate && intrinsic->number == indexOf(spv::Decoration::BuiltIn))
            return true;
    }
    return false;
}

bool interpolates(const Type& type) {
    const ScalarSet smooth = {Scalar::Float, Scalar::Float16};
    return (scalarsIn(type) - smooth).empty() && !containsOpaque(type);
}

std::string_view problemWithVertexInput(Checker& checker, const Qualifiers& qualifiers, const Type& type,
                                        SourceLoc loc) {
    if (type.innermost().isRecord()) return "a vertex input cannot be a structure";
    // GLSL 4.60 §4.3.4
    if (type.isArray() && !checker.has(Feature::VertexInputArrays))
        return "a vertex input cannot be an array in this version";
    if (type.innermost().scalar() == Scalar::Double) checker.require(Feature::DoubleAttributes, loc);
    return qualifiers.flags.hasAny(interpolationFlags | auxiliaryFlags) ? "a vertex input is not interpolated" : "";
}

std::string_view problemWithFragmentOutput(const Checker& checker, const Qualifiers& qualifiers, const Type& type) {
    const Type& inner = type.innermost();
    if (!inner.isScalarOrVector()) return "a fragment output must be a scalar, a vector, or an array of them";
    if (bitWidth(inner.scalar()) == 64) return "a fragment output cannot have 64-bit components";
    if (checker.isEs() && type.isArray() && type.element->isArray())
        return "a fragment output cannot be an array of arrays";
    return qualifiers.flags.hasAny(interpolationFlags | auxiliaryFlags) ? "a fragment output is not interpolated" : "";
}

std::string_view problemWithVarying(const Checker& checker, const Qualifiers& qualifiers, const Type& type) {
    const Type& inner = type.innermost();
    // GLSL 4.60 §4.3.6
    if (inner.is(TypeKind::Struct) && !checker.has(Feature::StructsBetweenStages)) {
        return "a structure cannot pass between stages in this version";
    }
    const Stage stage = checker.stage();
    if (!checker.isEs() || (stage != Stage::Vertex && stage != Stage::Fragment)) return "";
    if (type.isArray() && (type.element->isArray() || inner.isRecord()) && !qualifiers.has(Flag::PerVertex)) {
        return "in GLSL ES this cannot be an array of arrays or of structures";
    }
    const bool isNested =
        inner.is(TypeKind::Struct) && inner.record->kindsWithin.hasAny({TypeKind::Struct, TypeKind::Array});
    return isNested ? "in GLSL ES this structure cannot contain an array or a structure" : "";
}

// GLSL 4.60 §4.3.4: integer and double inputs of a fragment shader cannot be interpolated.
void checkFlat(Checker& checker, const Qualifiers& qualifiers, const Type& type, SourceLoc loc, Site site) {
    const bool isInput = qualifiers.storage == Storage::In;
    const bool isMember = site == Site::BlockMember;
    // GLSL ES 3.00 §4.3.6 also asks it of the vertex stage's side.
    const bool needsFlat = isInput ? checker.stage() == Stage::Fragment
                                   : checker.stage() == Stage::Vertex && !checker.has(Feature::FlatOnInputsSuffices);
    if (!needsFlat || interpolates(type) || qualifiers.flags.hasAny({Flag::Flat, Flag::PerVertex})) return;
    // Vulkan asks for the decoration on a variable even where it is per primitive, or interpolated explicitly.
    if (qualifiers.has(Flag::ExplicitInterpolation) && !checker.target().isSpirv()) return;
    if (isMember && qualifiers.has(Flag::PerPrimitive)) return;
    checker.breach(lapseIf(isMember), loc, Diag::Interface, "integers and doubles cannot be interpolated; add 'flat'");
}

void checkInterfaceVariable(Checker& checker, const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    const SourceLoc loc = variable.loc;
    if (qualifiers.has(Flag::PerTask)) return;
    if (isArrayedInterface(qualifiers, checker.stage()) && !variable.type->isArray() &&
        !qualifiers.has(Flag::Passthrough)) {
        checker.error(loc, Diag::Interface, "'{}' has a value for each vertex or primitive, so it must be an array",
                      variable.interfaceName());
    }
    if (!variable.isBlock()) checkInterfaceType(checker, qualifiers, *variable.type, loc, Site::Global);
}

void checkOpaqueStorage(Checker& checker, const Variable& variable) {
    const EnumSet<TypeKind> kinds = kindsIn(*variable.type);
    const Storage wanted = kinds.has(TypeKind::Attachment) ? Storage::TileImage
                           : kinds.hasAny(traversalKinds)  ? Storage::None
                                                           : Storage::Uniform;
    if (kinds.has(TypeKind::BufferType) && !variable.isBlock()) {
        checker.error(variable.loc, Diag::InvalidType, "{} can only be a member of a 'resourceheap'", *variable.type);
        return;
    }
    if (variable.qualifiers.storage == wanted || variable.isBlock()) return;
    checker.error(variable.loc, Diag::InvalidType, "a variable of type {} must be {}", *variable.type,
                  wanted == Storage::None ? "without storage qualifier" : lang::spell(lang::WordKind::Storage, wanted));
}

// Vulkan, "Descriptor Set Interface" and "Push Constant Interface"
void checkVulkanResource(Checker& checker, const Variable& variable) {
    const Type& element = variable.type->isArray() ? *variable.type->element : *variable.type;
    const Type& inner = element.innermost();
    const bool isDescriptor = inner.is(TypeKind::Block) || inner.is(TypeKind::SpirvType) || containsOpaque(inner);
    const bool isRearranged =
        checker.dialect.hasRelaxedRules() && (inner.is(TypeKind::Struct) || inner.is(TypeKind::AtomicCounter));
    const bool isBound = isDescriptor && !isRearranged && !variable.qualifiers.has(Flag::DescriptorHeap);
    if (isBound && (element.isArray() || element.is(TypeKind::Struct))) {
        checker.error(variable.loc, Diag::Unsupported, "Vulkan binds a resource or a simple array of them, not {}",
                      *variable.type);
    } else if (inner.shape.dim == Dim::Rect) {
        checker.error(variable.loc, Diag::Unsupported, "Vulkan has no rectangle textures; use a 2D one");
    } else if (variable.isBlock() && variable.qualifiers.flags.hasAny({Flag::PushConstant, Flag::ShaderRecord})) {
        const Member& last = inner.members().back();
        if (last.type->isUnsizedArray() && last.type->size->atRunTime)
            checker.error(last.loc, Diag::Unsupported, "in this block, Vulkan needs the array's size");
    }
}

void checkSoleOfItsKind(Checker& checker, const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;

    FlagSet flags = qualifiers.flags & FlagSet{Flag::PushConstant, Flag::ShaderRecord, Flag::PerTask};
    if (checker.has(Feature::NV_push_constant_bank)) flags.remove(Flag::PushConstant);
    if (!traitsOf(qualifiers.storage).has(StorageTrait::OnePerStage) && flags.empty()) return;
    for (const Variable* other : checker.shader.globals) {
        if (other->qualifiers.storage != qualifiers.storage ||
            (!flags.empty() && !other->qualifiers.flags.hasAny(flags)))
            continue;
        checker
            .error(variable.loc, Diag::Redefinition, "a stage can have only one '{}'",
                   flags.empty()
                       ? lang::spell(lang::WordKind::Storage, qualifiers.storage)
                       : lang::spell(flags.has(Flag::PerTask) ? lang::WordKind::Flag : lang::WordKind::LayoutFlag,
                                     flags.first()))
            .note(other->loc, "the other is here");
        return;
    }
}

/// Empty if an input or output of some stage can have the type.
std::string_view whyNoInterfaceHolds(const Type& type) {
    if (scalarsIn(type).has(Scalar::Bool) || scalarsIn(type).hasAny(scalarsWithoutArithmetic) ||
        containsCooperative(type) || containsLongVector(type)) {
        return "an input or output cannot hold a bool, a bfloat16_t, an 8-bit float, a long vector or a cooperative "
               "matrix";
    }
    if (kindsIn(type).has(TypeKind::Reference))
        return "Vulkan does not let an input or output hold a reference; pass its address as a uvec2";
    return "";
}

}  // namespace

FlagSet flagsAllowedOn(Storage storage, const Type& type) {
    const Type& inner = type.innermost();
    FlagSet allowed = {Flag::Precise};
    if (storage == Storage::None || storage == Storage::In) allowed |= uniformityFlags;
    if (storage == Storage::In) allowed.add(Flag::Passthrough);
    if (storage == Storage::In || storage == Storage::Out) {
        allowed |= interpolationFlags | auxiliaryFlags | FlagSet{Flag::Invariant, Flag::PerPrimitive, Flag::PerTask};
    }
    if (storage == Storage::Out) allowed |= {Flag::Yuv, Flag::PerView};
    const bool isPlaneOfTexels =
        EnumSet{TypeKind::Image, TypeKind::Texture, TypeKind::CombinedSampler}.has(inner.shape.kind) &&
        inner.shape.dim == Dim::D2;
    if (storage == Storage::Uniform && isPlaneOfTexels) allowed.add(Flag::TileAttachment);
    if (inner.isOpaque()) allowed.add(Flag::NonPrivate);
    if (storage == Storage::Buffer || storageKinds.has(inner.shape.kind) || inner.is(TypeKind::Reference))
        allowed |= memoryFlags;
    if (storage == Storage::Shared || (storage == Storage::Uniform && inner.is(TypeKind::Block))) {
        allowed |= coherenceFlags | FlagSet{Flag::NonPrivate, Flag::Volatile, Flag::Nontemporal};
    }
    if (inner.is(TypeKind::Block)) {
        if (storage == Storage::Uniform) allowed |= {Flag::PushConstant, Flag::ReadOnly, Flag::Restrict};
        if (storage == Storage::Buffer)
            allowed |= {Flag::BufferReference, Flag::ShaderRecord, Flag::HitObjectRecord, Flag::HitObjectRecordNV};
        if (storage == Storage::Uniform || storage == Storage::Buffer) allowed.add(Flag::BufferType);
    }
    if (storage == Storage::Uniform || storage == Storage::Buffer) allowed.add(Flag::DescriptorHeap);
    return allowed;
}

// GLSL 4.60 §4.8.1: only outputs can be invariant. Before 4.20, the inputs that match them say so too.
void checkInvariant(Checker& checker, Storage storage, SourceLoc loc) {
    const bool onInput =
        storage == Storage::In && checker.stage() != Stage::Vertex && !checker.has(Feature::InvariantOutputsOnly);
    const bool onFragmentOutput = checker.stage() == Stage::Fragment && storage == Storage::Out;
    if ((storage != Storage::Out && !onInput) ||
        (onFragmentOutput && !checker.has(Feature::InvariantFragmentOutputs))) {
        checker.error(loc, Diag::Qualifier, "'invariant' applies to what a stage passes on");
    }
}

void checkInterfaceType(Checker& checker, const Qualifiers& qualifiers, const Type& type, SourceLoc loc, Site site) {
    const bool isInput = qualifiers.storage == Storage::In;
    const Stage stage = checker.stage();
    if (qualifiers.has(Flag::Invariant)) checkInvariant(checker, qualifiers.storage, loc);
    std::string_view problem;
    if (const std::string_view reason = whyNoInterfaceHolds(type); !reason.empty()) {
        problem = reason;
    } else if (!interpolates(type) && !checker.has(Feature::Modern)) {
        problem = "an attribute or varying must be floating-point in this version";
    } else if (qualifiers.has(Flag::Patch) && stage != (isInput ? Stage::TessEvaluation : Stage::TessControl)) {
        problem = "'patch' applies to tessellation control outputs and evaluation inputs";
    } else if (qualifiers.has(Flag::PerPrimitive) && stage == Stage::Fragment && !isInput) {
        problem = "'perprimitiveEXT' applies to mesh outputs and fragment inputs";
    } else if (qualifiers.has(Flag::Patch) && qualifiers.flags.hasAny(interpolationFlags) && checker.isEs()) {
        problem = "a patch is not interpolated";
    } else if (stage == Stage::Vertex && isInput) {
        problem = problemWithVertexInput(checker, qualifiers, type, loc);
    } else if (stage == Stage::Fragment && !isInput) {
        problem = problemWithFragmentOutput(checker, qualifiers, type);
    } else {
        problem = problemWithVarying(checker, qualifiers, type);
    }
    if (problem.empty()) {
        checkFlat(checker, qualifiers, type, loc, site);
    } else {
        checker.error(loc, Diag::Interface, "{}", problem);
    }
}

void checkStorage(Checker& checker, Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    const Storage storage = qualifiers.storage;
    const Type& type = *variable.type;
    const SourceLoc loc = variable.loc;
    if (type.isError()) return;
    const bool isPrivate = storage == Storage::None || storage == Storage::Const;
    if (!isPrivate && !variable.isBlock() && scalarsIn(type).hasAny(subByteScalars)) {
        checker.error(loc, Diag::InvalidType,
                      "{} has components of less than a byte, so only a plain variable can hold it", type);
        return;
    }
    if (qualifiers.has(Flag::PerTask)) {
        // GL_NV_mesh_shader: the task shader's one output, and the mesh shader's one input.
        if (!variable.isBlock() || storage != (checker.stage() == Stage::Task ? Storage::Out : Storage::In))
            checker.error(loc, Diag::Qualifier,
                          "'taskNV' applies to a task shader's output block and a mesh shader's input block");
    } else if (!traitsOf(storage).stages.has(checker.stage())) {
        if (qualifiers.isInterface() && isSpelledOutBuiltin(variable)) return;
        // Nothing supplies a ray stage's input, but the module is valid if another stage could have such a one.
        const bool isRayInput = storage == Storage::In && rayStages.has(checker.stage());
        const bool givesValidModule = isRayInput && !containsOpaque(type) && whyNoInterfaceHolds(type).empty();
        checker.breach(lapseIf(givesValidModule), loc, Diag::Stage, "a {} shader has no '{}' variables",
                       describe(checker.stage()), lang::spell(lang::WordKind::Storage, storage));
        return;
    }
    if (!qualifiers.flags.empty() && !variable.isBlock()) {
        allowOnlyFlags(checker, variable.qualifiers, flagsAllowedOn(storage, type),
                       {Site::Global, loc, inQuotes(variable.name.text())});
    }
    // GL_ARB_bindless_texture §4.1.7: a handle can also be an input, an output or a plain variable.
    const bool holdsHandles = !checker.isSealed(type) && (qualifiers.isInterface() || storage == Storage::None);
    if (containsOpaque(type) && !holdsHandles) {
        checkOpaqueStorage(checker, variable);
    } else if (qualifiers.isInterface()) {
        checkInterfaceVariable(checker, variable);
    } else if (storage == Storage::TileImage) {
        checker.error(loc, Diag::InvalidType, "a 'tileImageEXT' variable must be an attachment");
    }
    checkSoleOfItsKind(checker, variable);
    if (qualifiers.isResource() && checker.target().isVulkan()) checkVulkanResource(checker, variable);
    if (variable.isBlock()) return;

    if (storage == Storage::Buffer || traitsOf(storage).has(StorageTrait::Heap))
        checker.error(loc, Diag::Block, "a {} variable must be a member of a block",
                      lang::spell(lang::WordKind::Storage, storage));
    if (storage == Storage::Uniform && checker.target().isVulkan() && !checker.dialect.hasRelaxedRules() &&
        !containsOpaque(type) && !type.innermost().is(TypeKind::SpirvType)) {
        checker.error(loc, Diag::Block, "in Vulkan a uniform of type {} must be a member of a block", type);
    }
    if (storage != Storage::None && storage != Storage::Const && containsCooperative(type)) {
        checker.error(loc, Diag::InvalidType, "a variable of type {} cannot have a storage qualifier", type);
    }
    const bool has8Bits = scalarsIn(type).hasAny({Scalar::Int8, Scalar::Uint8});
    if (!qualifiers.isResource() && (!qualifiers.isInterface() || has8Bits)) requireArithmetic(checker, type, loc);
}

}  // namespace shaderkiln
