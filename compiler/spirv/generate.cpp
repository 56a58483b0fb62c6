#include "compiler/spirv/generate.hpp"

#include "compiler/lang/spirv_format.hpp"
#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/functions.hpp"
#include "compiler/spirv/intrinsics.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

using spv::ExecutionMode;
using spv::ExecutionModel;

struct StageModel {
    ExecutionModel model;
    Capability capability;
};

constexpr std::array<StageModel, stageCount> stageModels = {{
    {ExecutionModel::Vertex, Capability::Shader},
    {ExecutionModel::TessellationControl, Capability::Tessellation},
    {ExecutionModel::TessellationEvaluation, Capability::Tessellation},
    {ExecutionModel::Geometry, Capability::Geometry},
    {ExecutionModel::TaskEXT, Capability::MeshShadingEXT},
    {ExecutionModel::MeshEXT, Capability::MeshShadingEXT},
    {ExecutionModel::Fragment, Capability::Shader},
    {ExecutionModel::GLCompute, Capability::Shader},
    {ExecutionModel::RayGenerationKHR, Capability::RayTracingKHR},
    {ExecutionModel::IntersectionKHR, Capability::RayTracingKHR},
    {ExecutionModel::AnyHitKHR, Capability::RayTracingKHR},
    {ExecutionModel::ClosestHitKHR, Capability::RayTracingKHR},
    {ExecutionModel::MissKHR, Capability::RayTracingKHR},
    {ExecutionModel::CallableKHR, Capability::RayTracingKHR},
}};

StageModel modelOf(const Shader& shader) {
    const Stage stage = shader.stage();
    if (stage == Stage::Task && shader.usesVendorMeshes()) return {ExecutionModel::TaskNV, Capability::MeshShadingNV};
    if (stage == Stage::Mesh && shader.usesVendorMeshes()) return {ExecutionModel::MeshNV, Capability::MeshShadingNV};
    const StageModel& common = stageModels[indexOf(stage)];
    return rayStages.has(stage) && shader.usesVendorRays() ? StageModel{common.model, Capability::RayTracingNV}
                                                           : common;
}

class Modes {
public:
    Modes(Emitter& emitter, Id entryPoint) : emitter_(emitter), shader_(emitter.shader), entryPoint_(entryPoint) {}

    void emit();

private:
    void add(ExecutionMode mode, const Operands& operands = {}, Op op = Op::ExecutionMode);
    void addForFragments();
    void addLocalSize();
    bool uses(spv::BuiltIn builtIn) const;

    Emitter& emitter_;
    const Shader& shader_;
    Id entryPoint_;
};

void Modes::add(ExecutionMode mode, const Operands& operands, Op op) {
    emitter_.module.use(spv::OperandKind::ExecutionMode, mode);
    emitter_.module.append(Section::Modes, op, concatenate({entryPoint_, mode}, operands));
}

bool Modes::uses(spv::BuiltIn builtIn) const {
    return std::ranges::any_of(shader_.builtins, [&](const Variable* variable) {
        return variable->builtin->hasBuiltIn && variable->builtin->builtIn == builtIn && variable->used &&
               emitter_.variables.globals.find(variable) != nullptr;
    });
}

void Modes::addForFragments() {
    if (!shader_.mode(ModeGroup::Origin))
        add(emitter_.target().isVulkan() ? ExecutionMode::OriginUpperLeft : ExecutionMode::OriginLowerLeft);

    if (emitter_.module.has(Op::BeginInvocationInterlockEXT) && !shader_.mode(ModeGroup::Interlock))
        add(ExecutionMode::PixelInterlockOrderedEXT);
    if (uses(spv::BuiltIn::FragDepth)) add(ExecutionMode::DepthReplacing);
    if (uses(spv::BuiltIn::FragStencilRefEXT)) add(ExecutionMode::StencilRefReplacingEXT);
}

void Modes::addLocalSize() {
    // GL_QCOM_tile_shading: the rate takes the place of the size.
    Operands rate;
    bool hasRate = false;
    for (const ModeGroup axis : {ModeGroup::TileRateX, ModeGroup::TileRateY, ModeGroup::TileRateZ}) {
        hasRate = hasRate || shader_.mode(axis);
        rate.push_back(std::max(shader_.mode(axis).value, 1U));
    }
    if (hasRate) return add(ExecutionMode::TileShadingRateQCOM, rate);
    const bool isSpecialized = shader_.hasLocalSizeId();
    if (isSpecialized && emitter_.hasSpirv(6)) {
        add(ExecutionMode::LocalSizeId, {localSizeOf(emitter_, 0), localSizeOf(emitter_, 1), localSizeOf(emitter_, 2)},
            Op::ExecutionModeId);
        return;
    }
    add(ExecutionMode::LocalSize, {shader_.localSize(0), shader_.localSize(1), shader_.localSize(2)});
    if (isSpecialized)
        emitter_.module.decorate(workgroupSizeOf(emitter_), Decoration::BuiltIn, {spv::BuiltIn::WorkgroupSize});
}

void Modes::emit() {
    ModuleBuilder& module = emitter_.module;
    for (const ModeSetting& setting : shader_.modes) {
        if (!setting || !setting.info->hasExecutionMode) continue;
        module.require(setting.info->needs);

        add(setting.info->executionMode, setting.info->takesValue ? Operands{setting.value} : Operands());
    }

    if (shader_.mode(ModeGroup::PrimitiveCulling)) module.require(Capability::RayTraversalPrimitiveCullingKHR);
    if (shader_.stage() == Stage::Fragment) addForFragments();
    if (workgroupStages.has(shader_.stage())) addLocalSize();
    if (shader_.capturesFeedback) add(ExecutionMode::Xfb);
    if (const Variable* enables = shader_.enablesMicromaps) {
        const Id truth = enables->isSpecialized ? specializedValueOf(emitter_, enables->canonical())
                                                : constantOf(emitter_, *enables->type, enables->value->values());
        add(ExecutionMode::OpacityMicromapIdKHR, {truth}, Op::ExecutionModeId);
    }
    if (shader_.pragmas.indexesWith64Bits) add(ExecutionMode::Shader64BitIndexingEXT);
    for (const AttributeUse& use : shader_.entryPoint->attributes) {
        const bool reconverges = use.attribute == Attribute::MaximallyReconverges;
        if (!reconverges && use.attribute != Attribute::SubgroupUniformControlFlow) continue;
        module.requireExtension(reconverges ? "SPV_KHR_maximal_reconvergence"
                                            : "SPV_KHR_subgroup_uniform_control_flow");
        add(reconverges ? ExecutionMode::MaximallyReconvergesKHR : ExecutionMode::SubgroupUniformControlFlowKHR);
    }
    for (const Intrinsic* intrinsic : shader_.executionModes) {
        module.append(Section::Modes,
                      intrinsic->kind == Keyword::SpirvExecutionMode ? Op::ExecutionMode : Op::ExecutionModeId,
                      concatenate({entryPoint_, intrinsic->number}, operandsOf(emitter_, *intrinsic)));
    }
}

/// What the application can see stays in the module, used or not.
void declareInterface(Emitter& emitter) {
    for (const Variable* variable : emitter.shader.globals) {
        const Qualifiers& qualifiers = variable->qualifiers;
        const bool isInternal = qualifiers.storage == Storage::None || qualifiers.storage == Storage::Const ||
                                (qualifiers.storage == Storage::Shared && !variable->isBlock());
        if (!isInternal || qualifiers.has(LayoutKey::ConstantId)) bindingOf(emitter, *variable);
    }
}

void describeSource(Emitter& emitter) {
    if (emitter.options.debugInfo.stripNames) return;
    const Dialect& dialect = emitter.shader.dialect;
    const Operands language = {dialect.isEs() ? spv::SourceLanguage::ESSL : spv::SourceLanguage::GLSL,
                               static_cast<uint32_t>(dialect.version().number)};
    if (emitter.debug) {
        emitter.debug->describeSources(language);
    } else {
        emitter.module.append(Section::Sources, Op::Source, language);
    }
    for (const std::string_view name : dialect.requestedExtensions())
        emitter.module.append(Section::Sources, Op::SourceExtension, withString({}, name));
}

std::vector<uint32_t> generate(Workspace& workspace, const Shader& shader, ModuleOrigins* origins) {
    Emitter emitter(workspace, shader);
    ModuleBuilder& module = emitter.module;
    const StageModel stage = modelOf(shader);
    module.recordOrigins(origins);
    module.setLoc(shader.start);
    module.require(stage.capability);
    module.import(spv::standardSetName);
    for (size_t index = 0; index < extensionCount; ++index) {
        const auto extension = static_cast<Extension>(index);
        if (shader.dialect.wasRequested(extension))
            module.preferExtension(lang::infoOf(extension).preferredSpirv.view());
    }
    if (shader.pragmas.variablePointers) module.require(Capability::VariablePointers);
    for (const lang::VariableInfo* constant : shader.constantsWithNeeds) module.require(constant->needs);
    // Used or not, as with glslang: modules that share a header then agree on the addressing model, and can be linked.
    if (shader.hasReferences) module.require(Capability::PhysicalStorageBufferAddresses);
    if (emitter.usesVulkanMemoryModel()) module.require(Capability::VulkanMemoryModel);
    if (emitter.usesVulkanMemoryModel() && !emitter.hasSpirv(3)) {
        workspace.diagnostics.fatal(
            shader.start, Diag::Unavailable,
            "the shader needs the Vulkan memory model, and so SPIR-V 1.3; choose a newer --target-env");
    }
    if (workspace.options.debugInfo.lines || workspace.options.debugInfo.nonSemantic)
        emitter.debug = std::make_unique<DebugInfo>(emitter);

    const Id entryPoint = shader.entryPoint ? functionId(emitter, {shader.entryPoint}) : 0;
    // A matrix of workgroup scope must be declared after the workgroup's size.
    for (size_t axis = 0; shader.hasLocalSizeId() && axis < 3; ++axis) localSizeOf(emitter, axis);
    declareInterface(emitter);
    for (const Shader::Item& item : shader.items) {
        if (workspace.options.keepUncalledFunctions && std::holds_alternative<Function*>(item))
            functionId(emitter, {std::get<Function*>(item)});
    }
    emitPendingFunctions(emitter);
    if (shader.entryPoint) Modes(emitter, entryPoint).emit();
    if (!shader.entryPoint) module.require(Capability::Linkage);
    if (emitter.debug) emitter.debug->finish();
    describeSource(emitter);
    finishTypes(emitter);

    const bool hasAddresses = module.has(Capability::PhysicalStorageBufferAddresses);
    module.append(Section::MemoryModel, Op::MemoryModel,
                  {hasAddresses ? spv::AddressingModel::PhysicalStorageBuffer64 : spv::AddressingModel::Logical,
                   emitter.usesVulkanMemoryModel() ? spv::MemoryModel::Vulkan : spv::MemoryModel::GLSL450});
    if (!shader.entryPoint) return module.finish();
    module.append(Section::EntryPoints, Op::EntryPoint,
                  concatenate(withString({stage.model, entryPoint}, workspace.options.entryPointName),
                              emitter.variables.interface));
    return module.finish();
}

}  // namespace
}  // namespace shaderkiln::spirv

std::vector<uint32_t> shaderkiln::generateModule(Workspace& workspace, const Shader& shader, ModuleOrigins* origins) {
    return spirv::generate(workspace, shader, origins);
}
