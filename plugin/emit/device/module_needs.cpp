#include <algorithm>

#include "compiler/base/format.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/emit/device/block_rules.hpp"
#include "plugin/emit/device/needs.hpp"
#include "plugin/emit/device/registry.hpp"
#include "plugin/emit/reflect/spirv_module.hpp"
#include "plugin/emit/reflect/vulkan_values.hpp"

// The numbers in comments are those of Vulkan's rules, VUID-RuntimeSpirv-...
namespace shaderkiln {
namespace {

using spv::Capability;
using spv::Decoration;
using spv::ExecutionMode;
using spv::Op;
using spv::StorageClass;

/// Extensions of SPIR-V that add no capability, although their Vulkan extension has a feature.
constexpr auto featuresOfExtensions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"SPV_AMD_shader_early_and_late_fragment_tests", "shaderEarlyAndLateFragmentTests"},
    {"SPV_KHR_maximal_reconvergence", "shaderMaximalReconvergence"},
    {"SPV_KHR_ray_query", "accelerationStructure"},
    {"SPV_KHR_ray_tracing", "accelerationStructure"},
    {"SPV_KHR_relaxed_extended_instruction", "shaderRelaxedExtendedInstruction"},
    {"SPV_KHR_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"},
    {"SPV_KHR_terminate_invocation", "shaderTerminateInvocation"},
});

constexpr bool isBetween(auto value, auto first, auto last) {
    return value >= first && value <= last;
}

/// Where an instruction that samples or fetches has its mask of image operands.
std::optional<size_t> placeOfImageOperands(Op op) {
    const bool isSparse = isBetween(op, Op::ImageSparseSampleImplicitLod, Op::ImageSparseFetch);
    if (!isSparse && !isBetween(op, Op::ImageSampleImplicitLod, Op::ImageFetch)) return std::nullopt;
    // They come in pairs, and every second pair also takes a depth to compare with.
    const size_t position =
        indexOf(op) - indexOf(isSparse ? Op::ImageSparseSampleImplicitLod : Op::ImageSampleImplicitLod);
    return 4 + position / 2 % 2;
}

class ModuleNeeds {
public:
    ModuleNeeds(std::span<const uint32_t> words, Needs& needs) : module_(words), rules_(module_), needs_(needs) {}

    void run() {
        // The extensions come first, since they tell which of several features of one name is meant.
        for (const SpirvInstruction& instruction : module_.globals()) {
            if (instruction.op == Op::Extension) addExtension(instruction.text(0));
            if (instruction.op == Op::EntryPoint) addEntryPoint(instruction);
        }
        for (const SpirvInstruction& instruction : module_.globals()) add(&ModuleNeeds::addGlobal, instruction);
        for (const spv::InstructionWords next : module_.code())
            add(&ModuleNeeds::addCode, {next.op(), next.operands()});
    }

private:
    using Id = SpirvModule::Id;

    void add(void (ModuleNeeds::*examine)(const SpirvInstruction&), const SpirvInstruction& instruction) {
        try {
            (this->*examine)(instruction);
        } catch (const Failure&) {
            // An operand comes from an instruction that GL_EXT_spirv_intrinsics spells out, and the grammar lacks. Its
            // capabilities still count.
        }
    }

    void blame(Id id) { needs_.cause = {.id = id}; }
    void need(Id cause, std::string_view feature) {
        blame(cause);
        needs_.addFeature(feature);
    }

    SpirvInstruction typeOf(Id value) const { return module_.definition(module_.definition(value)[0]); }
    /// A vector's component, or else the type itself.
    SpirvInstruction scalarOf(const SpirvInstruction& type) const {
        return type.op == Op::TypeVector ? module_.definition(type[1]) : type;
    }
    /// Vulkan has no arrays of arrays of descriptors.
    SpirvInstruction elementOf(const SpirvInstruction& type) const {
        return type.op == Op::TypeArray || type.op == Op::TypeRuntimeArray ? module_.definition(type[1]) : type;
    }
    bool isConstant(Id value) const {
        return isBetween(module_.definition(value).op, Op::ConstantTrue, Op::SpecConstantOp);
    }

    bool hasBufferBlock() const {
        return std::ranges::any_of(module_.globals(), [](const SpirvInstruction& instruction) {
            return instruction.op == Op::Decorate && instruction[1] == indexOf(Decoration::BufferBlock);
        });
    }

    void addExtension(const std::string& name) {
        needs_.cause = {.spirvExtension = name};
        const vulkan::Extension* extension = vulkan::findSpirvExtension(name);
        if (extension == nullptr) return needs_.addUnknown(name);
        for (const auto& [spirv, feature] : featuresOfExtensions) {
            if (spirv == name) needs_.addFeature(feature);
        }
        needs_.addExtension(extension->name);
    }

    void addEntryPoint(const SpirvInstruction& entryPoint) {
        stages_.add(stageOfExecutionModel(entryPoint[0]));
        entryPoints_.push_back(entryPoint);
    }

    void addCapability(Capability capability) {
        needs_.cause = {.capability = capability};
        const vulkan::CapabilityNeed* known = vulkan::findCapability(capability);
        if (known == nullptr) return needs_.addUnknown(nameOfCapability(indexOf(capability)));
        if (known->name.starts_with("VK_")) {
            needs_.addExtension(known->name);
        } else if (!known->name.empty()) {
            needs_.addFeature(known->name);
        }
        if (isBetween(capability, Capability::GroupNonUniform, Capability::GroupNonUniformQuad)) {
            // `VkSubgroupFeatureFlagBits` has their order. Each of them implies the first.
            needs_.addLimit("subgroupSupportedOperations",
                            1U << (indexOf(capability) - indexOf(Capability::GroupNonUniform)));
            needs_.addLimit("subgroupSupportedOperations", 1);
            needs_.addLimit("subgroupSupportedStages", vulkanStageFlags(stages_));
        }
        addFurtherNeeds(capability);
    }

    /// What depends on the version or the stage.
    void addFurtherNeeds(Capability capability) {
        switch (capability) {
            case Capability::DrawParameters:
                if (needs_.hasVersion(1)) needs_.addFeature("shaderDrawParameters");
                break;
            // From Vulkan 1.3 on, each format says whether it allows these.
            case Capability::StorageImageReadWithoutFormat:
                if (!needs_.hasVersion(3)) needs_.addFeature("shaderStorageImageReadWithoutFormat");
                break;
            case Capability::StorageImageWriteWithoutFormat:
                if (!needs_.hasVersion(3)) needs_.addFeature("shaderStorageImageWriteWithoutFormat");
                break;
            // Before SPIR-V 1.3 a storage buffer is in the class Uniform. The validation layer goes by the class alone.
            case Capability::StorageBuffer16BitAccess:
                if (hasBufferBlock()) needs_.addFeature("uniformAndStorageBuffer16BitAccess");
                break;
            case Capability::VariablePointers: needs_.addFeature("variablePointersStorageBuffer"); break;
            case Capability::GroupNonUniformQuad:
                if (!(stages_ - StageSet{Stage::Fragment, Stage::Compute}).empty())
                    needs_.addLimit("subgroupQuadOperationsInAllStages", 1);
                break;
            case Capability::MeshShadingEXT:
            case Capability::MeshShadingNV:
                if (stages_.has(Stage::Task)) needs_.addFeature("taskShader");
                if (stages_.has(Stage::Mesh)) needs_.addFeature("meshShader");
                break;
            case Capability::FragmentShadingRateKHR:
                needs_.addFeature(stages_.has(Stage::Fragment) ? "pipelineFragmentShadingRate"
                                                               : "primitiveFragmentShadingRate");
                if (stages_.has(Stage::Mesh)) needs_.addFeature("primitiveFragmentShadingRateMeshShader");
                break;
            case Capability::RayTraversalPrimitiveCullingKHR:
                // A ray query has the capability with its own feature.
                if (stages_.hasAny(rayStages)) needs_.addFeature("rayTraversalPrimitiveCulling");
                break;
            default: break;
        }
    }

    void addMode(const SpirvInstruction& mode) {
        blame(mode[0]);
        const auto addControl = [&](std::string_view name) {
            needs_.addLimit(formatText("shader{}Float{}", name, mode[2]), 1);
        };
        switch (static_cast<ExecutionMode>(mode[1])) {
            case ExecutionMode::LocalSizeId: needs_.addFeature("maintenance4"); break;  // 06434
            case ExecutionMode::Invocations: needs_.addLimit("maxGeometryShaderInvocations", mode[2]); break;
            case ExecutionMode::OutputPrimitivesEXT: needs_.addLimit("maxMeshOutputPrimitives", mode[2]); break;
            case ExecutionMode::OutputVertices:
                if (stages_.has(Stage::Geometry)) needs_.addLimit("maxGeometryOutputVertices", mode[2]);
                if (stages_.has(Stage::TessControl)) needs_.addLimit("maxTessellationPatchSize", mode[2]);
                if (stages_.has(Stage::Mesh)) needs_.addLimit("maxMeshOutputVertices", mode[2]);
                break;
            case ExecutionMode::DenormPreserve: addControl("DenormPreserve"); break;
            case ExecutionMode::DenormFlushToZero: addControl("DenormFlushToZero"); break;
            case ExecutionMode::SignedZeroInfNanPreserve: addControl("SignedZeroInfNanPreserve"); break;
            case ExecutionMode::RoundingModeRTE: addControl("RoundingModeRTE"); break;
            case ExecutionMode::RoundingModeRTZ: addControl("RoundingModeRTZ"); break;
            default: break;
        }
    }

    void addGlobal(const SpirvInstruction& instruction) {
        switch (instruction.op) {
            case Op::Capability: addCapability(static_cast<Capability>(instruction[0])); break;
            case Op::ExecutionMode:
            case Op::ExecutionModeId: addMode(instruction); break;
            case Op::TypeStruct: rules_.add(instruction); break;
            case Op::TypePointer:
                if (instruction[1] == indexOf(StorageClass::PhysicalStorageBuffer))
                    addLayout(instruction[2], instruction[2], StorageClass::PhysicalStorageBuffer);
                break;
            case Op::Variable: addVariable(instruction); break;
            default: break;
        }
    }

    bool isUniformBlock(Id type, StorageClass storage) const {
        return storage == StorageClass::Uniform && module_.decoration(type, Decoration::Block);
    }

    void addLayout(Id cause, Id type, StorageClass storage) {
        using Fit = BlockRules::Fit;
        if (module_.definition(type).op != Op::TypeStruct) return;
        const Fit fit = rules_.fitOf(type, BlockRules::Base);
        if (fit == Fit::None) {
            const bool isShared = storage == StorageClass::Workgroup;
            return need(cause, isShared ? "workgroupMemoryExplicitLayoutScalarBlockLayout" : "scalarBlockLayout");
        }
        blame(cause);
        if (fit == Fit::Relaxed) needs_.addExtension("VK_KHR_relaxed_block_layout");
        if (isUniformBlock(type, storage) && rules_.fitOf(type, BlockRules::Extended) == Fit::None)
            needs_.addFeature("uniformBufferStandardLayout");
    }

    void addVariable(const SpirvInstruction& variable) {
        const Id id = variable[1];
        const auto storage = static_cast<StorageClass>(variable[2]);
        const SpirvInstruction type = elementOf(module_.definition(module_.definition(variable[0])[2]));
        if (storage == StorageClass::Workgroup && variable.operands.size() > 3)
            need(id, "shaderZeroInitializeWorkgroupMemory");  // 06372
        const bool isBlock =
            module_.decoration(type[0], Decoration::Block) || module_.decoration(type[0], Decoration::BufferBlock);
        if (isBlock) addLayout(id, type[0], storage);
        if (isUniformBlock(type[0], storage) && module_.definition(type.operands.back()).op == Op::TypeRuntimeArray)
            need(id, "shaderUniformBufferUnsizedArray");  // 11806
        if (stages_.hasAny(vertexProcessingStages | StageSet{Stage::Fragment}) && isWritable(id, type, storage) &&
            isUsed(id))
            addStore(id);
    }

    bool isWritable(Id variable, const SpirvInstruction& type, StorageClass storage) const {
        if (module_.decoration(variable, Decoration::NonWritable)) return false;
        if (!descriptorTypeOf(module_, type, storage).starts_with("storage_")) return false;
        if (type.op != Op::TypeStruct) return true;
        uint32_t readOnly = 0;
        while (module_.decoration(type[0], Decoration::NonWritable, readOnly)) ++readOnly;
        return readOnly + 1 < type.operands.size();
    }

    bool isUsed(Id variable) {
        if (used_.empty()) {
            for (const SpirvInstruction& entryPoint : entryPoints_)
                used_.push_back(module_.idsReachedFrom(entryPoint[1]));
        }
        return std::ranges::any_of(used_, [&](const std::vector<bool>& ids) { return ids[variable]; });
    }

    /// 06340 and 06341.
    void addStore(Id cause) {
        if (stages_.has(Stage::Fragment)) need(cause, "fragmentStoresAndAtomics");
        if (stages_.hasAny(vertexProcessingStages)) need(cause, "vertexPipelineStoresAndAtomics");
    }

    void addWriteThrough(Id pointer) {
        if (typeOf(pointer)[1] == indexOf(StorageClass::PhysicalStorageBuffer)) addStore(pointer);
    }

    /// 06278 to 06288.
    void addAtomic(const SpirvInstruction& atomic) {
        const bool isStore = atomic.op == Op::AtomicStore;
        const Id pointer = atomic[isStore ? 0 : 2];
        if (atomic.op != Op::AtomicLoad) addWriteThrough(pointer);
        const SpirvInstruction type = isStore ? typeOf(atomic[3]) : module_.definition(atomic[0]);
        const auto storage = static_cast<StorageClass>(typeOf(pointer)[1]);
        const bool isShared = storage == StorageClass::Workgroup || storage == StorageClass::TaskPayloadWorkgroupEXT;
        const std::string_view memory = isShared ? "Shared" : storage == StorageClass::Image ? "Image" : "Buffer";
        const Id cause = isStore ? pointer : atomic[1];
        if (type.op == Op::TypeInt && type[1] == 64) need(cause, formatText("shader{}Int64Atomics", memory));
        if (type.op != Op::TypeFloat) return;
        const bool isMinMax = atomic.op == Op::AtomicFMinEXT || atomic.op == Op::AtomicFMaxEXT;
        const std::string_view operation = atomic.op == Op::AtomicFAddEXT ? "AtomicAdd"
                                           : isMinMax                     ? "AtomicMinMax"
                                                                          : "Atomics";
        need(cause, formatText("shader{}Float{}{}", memory, type[1], operation));
    }

    /// No compiler declares the capabilities for this in Vulkan 1.0's four kinds of array, but the features are needed.
    void addIndexing(const SpirvInstruction& chain) {
        const SpirvInstruction pointer = typeOf(chain[2]);
        if (chain.operands.size() < 4 || pointer.op != Op::TypePointer) return;
        const SpirvInstruction array = module_.definition(pointer[2]);
        if ((array.op != Op::TypeArray && array.op != Op::TypeRuntimeArray) || isConstant(chain[3])) return;
        const std::string_view type =
            descriptorTypeOf(module_, elementOf(array), static_cast<StorageClass>(pointer[1]));
        if (type == "uniform_buffer") need(chain[1], "shaderUniformBufferArrayDynamicIndexing");
        if (type == "storage_buffer") need(chain[1], "shaderStorageBufferArrayDynamicIndexing");
        if (type == "storage_image") need(chain[1], "shaderStorageImageArrayDynamicIndexing");
        if (fitsCombinedSampler(type)) need(chain[1], "shaderSampledImageArrayDynamicIndexing");
    }

    void addGroupOperation(const SpirvInstruction& operation) {
        const Op op = operation.op;
        const SpirvInstruction type =
            scalarOf(op == Op::GroupNonUniformAllEqual ? typeOf(operation[3]) : module_.definition(operation[0]));
        if ((type.op == Op::TypeInt && type[1] != 32) || (type.op == Op::TypeFloat && type[1] == 16))
            need(operation[1], "shaderSubgroupExtendedTypes");  // 06275
        if ((op == Op::GroupNonUniformBroadcast || op == Op::GroupNonUniformQuadBroadcast) && !isConstant(operation[4]))
            need(operation[1], "subgroupBroadcastDynamicId");
        if (op == Op::GroupNonUniformRotateKHR && operation.operands.size() > 5)
            need(operation[1], "shaderSubgroupRotateClustered");
    }

    void addCode(const SpirvInstruction& instruction) {
        const Op op = instruction.op;
        if (op == Op::AccessChain || op == Op::InBoundsAccessChain) {
            addIndexing(instruction);
        } else if (op == Op::Store) {
            addWriteThrough(instruction[0]);
        } else if (op == Op::Label) {
            block_ = instruction[0];
        } else if (op == Op::TerminateInvocation) {
            need(block_, "shaderTerminateInvocation");
        } else if (op == Op::ReadClockKHR) {  // 06267 and 06268
            const bool isOfDevice = module_.valueOf(instruction[2]) == indexOf(spv::Scope::Device);
            need(instruction[1], isOfDevice ? "shaderDeviceClock" : "shaderSubgroupClock");
        } else if (isBetween(op, Op::AtomicLoad, Op::AtomicXor) || op == Op::AtomicFAddEXT || op == Op::AtomicFMinEXT ||
                   op == Op::AtomicFMaxEXT) {
            addAtomic(instruction);
        } else if (isBetween(op, Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) ||
                   op == Op::GroupNonUniformRotateKHR) {
            addGroupOperation(instruction);
        } else if (isBetween(op, Op::BitFieldInsert, Op::BitCount)) {
            if (scalarOf(typeOf(instruction[2]))[1] != 32) need(instruction[1], "maintenance9");  // 10824
        } else if (const std::optional<size_t> mask = placeOfImageOperands(op);
                   mask && *mask < instruction.operands.size()) {
            constexpr uint32_t variableOffset = 0x10;
            if ((instruction[*mask] & variableOffset) != 0) need(instruction[1], "maintenance8");  // 10213
        }
    }

    const SpirvModule module_;
    BlockRules rules_;
    Needs& needs_;
    StageSet stages_;
    std::vector<SpirvInstruction> entryPoints_;
    std::vector<std::vector<bool>> used_;  ///< For each entry point, once it is asked for.
    Id block_ = 0;
};

}  // namespace

void addModuleNeeds(std::span<const uint32_t> module, Needs& needs) {
    ModuleNeeds(module, needs).run();
}

}  // namespace shaderkiln
