#include "compiler/spirv/decorations.hpp"

#include "compiler/spirv/intrinsics.hpp"

namespace shaderkiln::spirv {
namespace {

using spv::BuiltIn;

/// A variable, or one member of a structure.
class Decorated {
public:
    Decorated(Emitter& emitter, Id id, std::optional<uint32_t> member = std::nullopt)
        : emitter_(emitter), id_(id), member_(member) {}

    void add(Decoration decoration, const Operands& operands = {}) {
        if (member_) {
            emitter_.module.decorateMember(id_, *member_, decoration, operands);
        } else {
            emitter_.module.decorate(id_, decoration, operands);
        }
    }

    void addValue(const Qualifiers& qualifiers, LayoutKey key, Decoration decoration) {
        if (qualifiers.has(key)) add(decoration, {qualifiers.layout[key]});
    }

    void addCommon(const Qualifiers& qualifiers);
    void addMemory(FlagSet flags);

private:
    Emitter& emitter_;
    Id id_;
    std::optional<uint32_t> member_;
};

void Decorated::addCommon(const Qualifiers& qualifiers) {
    static constexpr auto flagDecorations = std::to_array<std::pair<Flag, Decoration>>({
        {Flag::Flat, Decoration::Flat},
        {Flag::NoPerspective, Decoration::NoPerspective},
        {Flag::Centroid, Decoration::Centroid},
        {Flag::Sample, Decoration::Sample},
        {Flag::Patch, Decoration::Patch},
        {Flag::Invariant, Decoration::Invariant},
        {Flag::PerVertex, Decoration::PerVertexKHR},
        {Flag::PerPrimitive, Decoration::PerPrimitiveEXT},
        {Flag::PerView, Decoration::PerViewNV},
        {Flag::PerTask, Decoration::PerTaskNV},
        {Flag::ExplicitInterpolation, Decoration::ExplicitInterpAMD},
        {Flag::Passthrough, Decoration::PassthroughNV},
        {Flag::ViewportRelative, Decoration::ViewportRelativeNV},
        {Flag::OverrideCoverage, Decoration::OverrideCoverageNV},
    });
    if (qualifiers.has(Flag::PerVertex)) emitter_.module.require(Capability::FragmentBarycentricKHR);
    if (qualifiers.has(Flag::PerPrimitive))
        emitter_.module.require(emitter_.shader.usesVendorMeshes() ? Capability::MeshShadingNV
                                                                   : Capability::MeshShadingEXT);
    for (const auto& [flag, decoration] : flagDecorations) {
        if (qualifiers.flags.empty()) break;
        if (qualifiers.has(flag) && !(member_ && flag == Flag::PerVertex)) add(decoration);
    }
    if (isReduced(qualifiers.precision)) add(Decoration::RelaxedPrecision);
    addValue(qualifiers, LayoutKey::Component, Decoration::Component);
    addValue(qualifiers, LayoutKey::XfbOffset, Decoration::Offset);
    addValue(qualifiers, LayoutKey::SecondaryViewOffset, Decoration::SecondaryViewportRelativeNV);
    applyIntrinsicDecorations(emitter_, qualifiers, id_, member_);
}

void Decorated::addMemory(FlagSet flags) {
    // The Vulkan memory model puts these two on each access instead.
    if (!emitter_.usesVulkanMemoryModel()) {
        if (flags.has(Flag::Volatile)) add(Decoration::Volatile);
        if (flags.hasAny({Flag::Coherent, Flag::Volatile})) add(Decoration::Coherent);
    }
    if (flags.has(Flag::Restrict)) add(Decoration::Restrict);
    if (flags.has(Flag::ReadOnly)) add(Decoration::NonWritable);
    if (flags.has(Flag::WriteOnly)) add(Decoration::NonReadable);
}

void nameMember(Emitter& emitter, Id id, uint32_t index, const Member& member) {
    if (!emitter.options.debugInfo.stripNames)
        emitter.module.append(Section::Names, Op::MemberName, withString({id, index}, member.name.text()));
}

/// These take their capabilities only when they are accessed.
bool isFreeToDeclare(BuiltIn which) {
    return which == BuiltIn::Position || which == BuiltIn::PointSize || which == BuiltIn::ClipDistance ||
           which == BuiltIn::CullDistance;
}

/// NVIDIA's form of tracing passes the location of a payload. Its hit objects pass the variable.
bool findsPayloadsByLocation(const Shader& shader) {
    if (!shader.usesVendorRays()) return false;
    if (!shader.dialect.everHad(Feature::NV_shader_invocation_reorder)) return true;
    bool hasSuchCall = false;
    for (const Shader::Item& item : shader.items) {
        forEachExprIn(codeOf(item), [&](const Expr& expr) {
            if (!expr.is(ExprKind::BuiltinCall)) return;
            hasSuchCall = hasSuchCall || expr.overload().is(Op::TraceNV) || expr.overload().is(Op::ExecuteCallableNV);
        });
    }
    return hasSuchCall;
}

Decoration blockDecoration(const Emitter& emitter, const Qualifiers& block) {
    const bool isOldBuffer =
        block.storage == Storage::Buffer && !emitter.usesStorageBufferClass() && !block.has(Flag::BufferReference);
    return isOldBuffer ? Decoration::BufferBlock : Decoration::Block;
}

void decorateOutput(Emitter& emitter, Decorated& subject, const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    if (emitter.shader.usesStreams) subject.addValue(qualifiers, LayoutKey::Stream, Decoration::Stream);
    if (!emitter.shader.capturesFeedback || !qualifiers.has(LayoutKey::XfbBuffer)) return;
    subject.addValue(qualifiers, LayoutKey::XfbBuffer, Decoration::XfbBuffer);
    const auto stride = emitter.shader.feedbackStrides.find(qualifiers.layout[LayoutKey::XfbBuffer]);
    subject.add(Decoration::XfbStride, {stride == emitter.shader.feedbackStrides.end() ? 0 : stride->second.bytes});
}

bool isSharedBlock(const Variable* variable) {
    return variable->qualifiers.storage == Storage::Shared && variable->isBlock();
}

}  // namespace

void useBuiltin(Emitter& emitter, const lang::VariableInfo& builtin) {
    ModuleBuilder& module = emitter.module;
    const bool isLayer = builtin.builtIn == BuiltIn::Layer;
    if ((isLayer || builtin.builtIn == BuiltIn::ViewportIndex) &&
        (vertexProcessingStages - StageSet{Stage::Geometry}).has(emitter.stage())) {
        module.require(!emitter.hasSpirv(5) ? Capability::ShaderViewportIndexLayerEXT
                       : isLayer            ? Capability::ShaderLayer
                                            : Capability::ShaderViewportIndex);
    } else if (builtin.needs.capabilities.empty()) {
        module.use(spv::OperandKind::BuiltIn, builtin.builtIn);
    }
    module.require(builtin.needs);
}

bool isVolatileBuiltin(const Emitter& emitter, const lang::VariableInfo* builtin) {
    if (!builtin || !builtin->hasBuiltIn) return false;
    const BuiltIn which = builtin->builtIn;
    if (which == BuiltIn::HelperInvocation) return emitter.hasSpirv(6);
    if (which == BuiltIn::RayTmaxKHR) return emitter.stage() == Stage::Intersection;
    // An invocation may move to another subgroup while it traces a ray.
    constexpr auto ofSubgroups =
        std::to_array({BuiltIn::SubgroupSize, BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupEqMask,
                       BuiltIn::SubgroupGeMask, BuiltIn::SubgroupGtMask, BuiltIn::SubgroupLeMask,
                       BuiltIn::SubgroupLtMask, BuiltIn::SMIDNV, BuiltIn::WarpIDNV});
    const bool isOfSubgroup = std::ranges::count(ofSubgroups, which) != 0;
    return isOfSubgroup && rayStages.has(emitter.stage()) && emitter.stage() != Stage::AnyHit;
}

void decorateMemory(Emitter& emitter, Id id, std::optional<uint32_t> member, FlagSet flags) {
    Decorated(emitter, id, member).addMemory(flags);
}

void decorateAliasing(Emitter& emitter, Id id, const Type& type, FlagSet flags, Holder holder) {
    const bool isPointer = holder == Holder::Pointer;
    if (!type.innermost().is(TypeKind::Reference) || (!isPointer && type.isArray())) return;
    if (flags.has(Flag::Restrict)) {
        emitter.module.decorate(id, isPointer ? Decoration::RestrictPointer : Decoration::Restrict);
    } else {
        emitter.module.decorate(id, isPointer ? Decoration::AliasedPointer : Decoration::Aliased);
    }
}

void decorateMembers(Emitter& emitter, Id id, const Record& record, Representation representation) {
    const LayoutRules rules = representation.rules;
    const bool isBlock = record.qualifiers.storage != Storage::None;
    if (isBlock) emitter.module.decorate(id, blockDecoration(emitter, record.qualifiers));
    if (record.qualifiers.has(Flag::HitObjectRecord))
        emitter.module.decorate(id, Decoration::HitObjectShaderRecordBufferEXT);
    if (record.qualifiers.has(Flag::HitObjectRecordNV))
        emitter.module.decorate(id, Decoration::HitObjectShaderRecordBufferNV);
    Decorated(emitter, id).addValue(record.qualifiers, LayoutKey::Bank, Decoration::BankNV);
    const RecordLayout* layout = rules.packing == Packing::None ? nullptr : &emitter.layouts.layoutOf(record, rules);
    for (uint32_t index = 0; index < record.members.size(); ++index) {
        const Member& member = record.members[index];
        const Qualifiers& qualifiers = member.qualifiers;
        nameMember(emitter, id, index, member);
        Decorated subject(emitter, id, index);
        subject.addCommon(qualifiers);
        subject.addValue(qualifiers, LayoutKey::Location, Decoration::Location);
        if (qualifiers.storage == Storage::Buffer) subject.addMemory(qualifiers.flags);
        if (representation.isInvariant && !qualifiers.has(Flag::Invariant)) subject.add(Decoration::Invariant);
        if (member.builtin && member.builtin->hasBuiltIn) {
            subject.add(Decoration::BuiltIn, {member.builtin->builtIn});
            if (!isFreeToDeclare(member.builtin->builtIn)) useBuiltin(emitter, *member.builtin);
        }
        if (!layout) continue;
        subject.add(Decoration::Offset, {static_cast<uint32_t>(layout->offsets[index])});
        decorateMatrixLayout(emitter, id, index, *member.type, rules.within(member));
    }
}

void describeMember(Emitter& emitter, Id id, uint32_t index, const Member& member, LayoutRules rules) {
    nameMember(emitter, id, index, member);
    decorateMatrixLayout(emitter, id, index, *member.type, rules.within(member));
}

void decorateMatrixLayout(Emitter& emitter, Id id, uint32_t index, const Type& type, LayoutRules rules) {
    const Type& inner = type.innermost();
    if (!inner.isMatrix()) return;
    Decorated subject(emitter, id, index);
    subject.add(rules.rowMajor ? Decoration::RowMajor : Decoration::ColMajor);
    subject.add(Decoration::MatrixStride, {emitter.layouts.matrixStride(inner, rules)});
}

void decorateGlobal(Emitter& emitter, Id id, const Variable& variable) {
    Qualifiers qualifiers = variable.qualifiers;
    const Type& inner = variable.type->innermost();
    Decorated subject(emitter, id);
    if (variable.isBuiltin() && variable.builtin->hasBuiltIn) {
        subject.add(Decoration::BuiltIn, {variable.builtin->builtIn});
        useBuiltin(emitter, *variable.builtin);
        if (isVolatileBuiltin(emitter, variable.builtin) && !emitter.usesVulkanMemoryModel()) {
            subject.add(Decoration::Volatile);
            if (variable.builtin->builtIn != BuiltIn::HelperInvocation) subject.add(Decoration::Coherent);
        }
    } else if (variable.isBuiltin() && !variable.isBlock()) {
        // gl_FragColor or gl_FragData.

        subject.add(Decoration::Location, {0U});
    }
    // The members of a block have these already.
    if (variable.isBlock())
        qualifiers.flags = qualifiers.flags - interpolationFlags - auxiliaryFlags -
                           FlagSet{Flag::Invariant, Flag::PerPrimitive, Flag::PerView, Flag::PerTask};
    if (variable.isBlock() && variable.qualifiers.has(Flag::PerVertex)) qualifiers.flags.add(Flag::PerVertex);
    subject.addCommon(qualifiers);

    const bool isHandle =
        traitsOf(qualifiers.storage).has(StorageTrait::LocationIsHandle) && !findsPayloadsByLocation(emitter.shader);
    if (!isHandle && !(qualifiers.isResource() && emitter.target().isVulkan()))
        subject.addValue(qualifiers, LayoutKey::Location, Decoration::Location);
    subject.addValue(qualifiers, LayoutKey::Index, Decoration::Index);
    subject.addValue(qualifiers, LayoutKey::Bank, Decoration::BankNV);
    subject.addValue(qualifiers, LayoutKey::MemberOffset, Decoration::MemberOffsetNV);
    subject.addValue(qualifiers, LayoutKey::InputAttachmentIndex, Decoration::InputAttachmentIndex);
    subject.addValue(qualifiers, LayoutKey::Offset, Decoration::Offset);
    const bool isBound = qualifiers.isResource() && !qualifiers.flags.hasAny(unboundFlags);
    const bool needsBinding = isBound && (variable.isBlock() || inner.isOpaque());
    if (emitter.options.isMappedLater && needsBinding && !qualifiers.has(LayoutKey::Binding))
        qualifiers.layout.set(LayoutKey::Binding, 0);
    subject.addValue(qualifiers, LayoutKey::Binding, Decoration::Binding);
    if ((qualifiers.has(LayoutKey::Binding) || qualifiers.has(LayoutKey::Set)) && !inner.is(TypeKind::AtomicCounter)) {
        subject.add(Decoration::DescriptorSet, {qualifiers.layout[LayoutKey::Set]});
    }
    if (variable.isBlock() || storageKinds.has(inner.shape.kind)) {
        // SPIR-V allows these two on the variable of a descriptor only.
        subject.addMemory(isBound ? qualifiers.flags : qualifiers.flags - FlagSet{Flag::ReadOnly, Flag::WriteOnly});
    }
    if (qualifiers.storage == Storage::Out) decorateOutput(emitter, subject, variable);
    if (isSharedBlock(&variable) && std::ranges::count_if(emitter.shader.globals, isSharedBlock) > 1)
        subject.add(Decoration::Aliased);
    decorateAliasing(emitter, id, *variable.type, qualifiers.flags, Holder::Pointer);
}

}  // namespace shaderkiln::spirv
