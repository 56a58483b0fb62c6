#include "plugin/emit/reflect/spirv_reflection.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "compiler/analysis/block_layout.hpp"
#include "compiler/ast/expr.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/emit/reflect/spirv_types.hpp"

namespace shaderkiln {
namespace {

using spv::Decoration;
using spv::Op;
using spv::StorageClass;
using Id = SpirvModule::Id;

class EntryPointReflector {
public:
    EntryPointReflector(const SpirvModule& module, const SpirvInstruction& entryPoint)
        : module_(module), types_(module), function_(entryPoint[1]), used_(module.idsReachedFrom(function_)) {
        result_.stage = stageOfExecutionModel(entryPoint[0]);
        result_.entryPoint = entryPoint.text(2);
        const std::span<const uint32_t> listed = entryPoint.from(3 + result_.entryPoint.size() / 4);
        interface_.insert(listed.begin(), listed.end());
    }

    StageReflection run() {
        readDeclaredNeeds(module_.words(), result_);
        if (workgroupStages.has(result_.stage)) result_.workgroup.emplace().size = {1, 1, 1};
        for (const SpirvInstruction& instruction : module_.globals()) add(instruction);
        // The list grows while it is read.
        for (size_t next = 0; next < types_.referenced().size();) {
            const Id block = types_.referenced()[next++];
            result_.references.push_back(blockOf(types_.spell(block), block));
        }
        return std::move(result_);
    }

private:
    void add(const SpirvInstruction& instruction) {
        switch (instruction.op) {
            case Op::ExecutionMode:
            case Op::ExecutionModeId: addMode(instruction); break;
            case Op::TypePointer: types_.noteReference(instruction[0]); break;
            case Op::Variable: addVariable(instruction); break;
            case Op::SpecConstant:
            case Op::SpecConstantTrue:
            case Op::SpecConstantFalse: addConstant(instruction); break;
            case Op::ConstantComposite:
            case Op::SpecConstantComposite:
                // It overrides the execution mode, which comes earlier.
                if (module_.decoration(instruction[1], Decoration::BuiltIn) == indexOf(spv::BuiltIn::WorkgroupSize)) {
                    setWorkgroupSize(instruction);
                }
                break;
            default: break;
        }
    }

    void addMode(const SpirvInstruction& mode) {
        if (mode[0] != function_ || !result_.workgroup) return;
        const auto kind = static_cast<spv::ExecutionMode>(mode[1]);
        if (kind == spv::ExecutionMode::LocalSize) result_.workgroup->size = {mode[2], mode[3], mode[4]};
        if (kind == spv::ExecutionMode::LocalSizeId) setWorkgroupSize(mode);
    }

    /// The three constants follow two other operands.
    void setWorkgroupSize(const SpirvInstruction& instruction) {
        for (size_t axis = 0; result_.workgroup && axis < 3; ++axis) {
            const Id constant = instruction[2 + axis];
            result_.workgroup->size[axis] = module_.valueOf(constant).value_or(0);
            result_.workgroup->specializationIds[axis] = module_.decoration(constant, Decoration::SpecId);
        }
    }

    void addConstant(const SpirvInstruction& instruction) {
        const std::optional<uint32_t> id = module_.decoration(instruction[1], Decoration::SpecId);
        // glslang declares a workgroup's size twice.
        if (!id || std::ranges::count(result_.specializationConstants, *id, &ReflectedSpecializationConstant::id) != 0)
            return;
        ReflectedSpecializationConstant constant{nameOrNumber(instruction[1]), types_.spell(instruction[0]), *id,
                                                 instruction.op == Op::SpecConstantTrue};
        for (size_t number = 1; instruction.op == Op::SpecConstant && number < scalarCount; ++number) {
            const auto scalar = static_cast<Scalar>(number);
            if (nameOf(scalar) != constant.type) continue;
            const uint64_t high = bitWidth(scalar) == 64 ? instruction[3] : 0;
            const Value value = valueOfBits(high << 32 | instruction[2], scalar);
            if (isFloating(scalar)) constant.defaultValue = value.real();
            if (isSigned(scalar)) constant.defaultValue = value.integer();
            if (isUnsigned(scalar)) constant.defaultValue = value.bits();
        }
        result_.specializationConstants.push_back(std::move(constant));
    }

    void addVariable(const SpirvInstruction& variable) {
        const Id id = variable[1];
        const Id type = module_.definition(variable[0])[2];
        const auto storage = static_cast<StorageClass>(variable[2]);
        switch (storage) {
            case StorageClass::Input: addVaryings(id, type, result_.inputs); break;
            case StorageClass::Output: addVaryings(id, type, result_.outputs); break;
            case StorageClass::UniformConstant:
            case StorageClass::Uniform:
            case StorageClass::StorageBuffer: addResource(id, type, storage); break;
            case StorageClass::PushConstant: offerBlock(result_.pushConstants, id, type); break;
            case StorageClass::ShaderRecordBufferKHR: offerBlock(result_.shaderRecord, id, type); break;
            case StorageClass::Workgroup: addSharedMemory(id, type); break;
            default: break;
        }
    }

    /// Each entry point of a module may have a block of its own.
    void offerBlock(std::optional<ReflectedBlock>& block, Id variable, Id type) {
        if (!block || used_[variable]) block = blockOf(nameOfVariable(variable, type), type);
    }

    ReflectedBlock blockOf(std::string name, Id type) {
        std::vector<ReflectedMember> members = types_.membersOf(type);
        const uint32_t size = endOfMembers(members);
        return {.name = std::move(name), .size = size, .members = std::move(members)};
    }

    void addSharedMemory(Id variable, Id type) {
        if (!result_.workgroup || !used_[variable]) return;
        uint64_t& end = result_.workgroup->sharedMemory;
        if (module_.decoration(type, Decoration::Block)) {
            end = std::max<uint64_t>(end, endOfMembers(types_.membersOf(type)));
        } else {
            const SpirvTypes::Footprint footprint = types_.naturalFootprint(type);
            end += roundUp(footprint.size, footprint.alignment);
        }
    }

    /// Whether the outermost dimension counts the vertices or primitives that the stage sees.
    bool isPerVertex(Id variable, Id type, bool isInput) {
        const Id element = types_.withoutArrays(type).element;
        if (element == type || module_.decoration(variable, Decoration::Patch) ||
            module_.decoration(element, Decoration::Patch, 0)) {
            return false;
        }
        switch (result_.stage) {
            case Stage::TessControl: return true;
            case Stage::TessEvaluation:
            case Stage::Geometry: return isInput;
            case Stage::Mesh: return !isInput;
            default: return module_.decoration(variable, Decoration::PerVertexKHR).has_value();
        }
    }

    void addVaryings(Id variable, Id type, std::vector<ReflectedVarying>& varyings) {
        if (!interface_.contains(variable) || module_.decoration(variable, Decoration::BuiltIn)) return;
        if (isPerVertex(variable, type, &varyings == &result_.inputs)) type = module_.definition(type)[1];
        if (module_.decoration(types_.withoutArrays(type).element, Decoration::BuiltIn, 0)) return;

        uint32_t location = module_.decoration(variable, Decoration::Location).value_or(0);
        const auto add = [&](std::string name, Id ownType, std::optional<uint32_t> component) {
            const SpirvTypes::Arrayed arrayed = types_.withoutArrays(ownType);
            varyings.push_back({std::move(name), types_.spell(arrayed.element), arrayed.dimensions, location,
                                component.value_or(0), types_.locationCount(ownType)});
        };
        if (!module_.decoration(type, Decoration::Block)) {
            add(nameOrNumber(variable), type, module_.decoration(variable, Decoration::Component));
            return;
        }
        uint32_t index = 0;
        for (const ReflectedMember& member : types_.membersOf(type)) {
            const Id memberType = module_.definition(type)[1 + index];
            location = module_.decoration(type, Decoration::Location, index).value_or(location);
            add(types_.spell(type) + '.' + member.name, memberType,
                module_.decoration(type, Decoration::Component, index));
            location += varyings.back().locations;
            ++index;
        }
    }

    void addResource(Id variable, Id type, StorageClass storage) {
        const SpirvTypes::Arrayed arrayed = types_.withoutArrays(type);
        const SpirvInstruction element = module_.definition(arrayed.element);
        const auto decoration = [&](Decoration kind) { return module_.decoration(variable, kind); };
        ReflectedResource resource{.name = nameOfVariable(variable, arrayed.element),
                                   .type = types_.spell(arrayed.element),
                                   .descriptorType = std::string(descriptorTypeOf(module_, element, storage)),
                                   .array = arrayed.dimensions,
                                   .arrayIds = arrayed.specialization,
                                   .set = decoration(Decoration::DescriptorSet).value_or(0),
                                   .binding = decoration(Decoration::Binding).value_or(0),
                                   .inputAttachmentIndex = decoration(Decoration::InputAttachmentIndex),
                                   .used = used_[variable],
                                   .members = types_.membersOf(arrayed.element)};
        if (resource.descriptorType.empty()) return;
        resource.size = endOfMembers(resource.members);
        if (resource.descriptorType.starts_with("storage_")) {
            const auto forbids = [&](Decoration kind) {
                uint32_t count = 0;
                while (module_.decoration(arrayed.element, kind, count)) ++count;
                return decoration(kind) || (count != 0 && count == resource.members.size());
            };
            resource.readable = !forbids(Decoration::NonReadable);
            resource.writable = !forbids(Decoration::NonWritable);
        }
        if (element.op == Op::TypeImage && element[7] != 0)
            resource.format = lang::spell(lang::WordKind::Format, element[7]);
        result_.descriptors.push_back(std::move(resource));
    }

    std::string nameOrNumber(Id id) const {
        const std::string name = module_.name(id);
        return name.empty() ? formatText("_{}", id) : name;
    }

    /// A block without an instance name goes by its own.
    std::string nameOfVariable(Id variable, Id type) const {
        return nameOrNumber(module_.name(variable).empty() && !module_.name(type).empty() ? type : variable);
    }

    const SpirvModule& module_;
    SpirvTypes types_;
    const Id function_;
    const std::vector<bool> used_;
    std::set<Id> interface_;
    StageReflection result_;
};

}  // namespace

ProgramReflection reflectSpirv(std::span<const uint32_t> words) {
    const SpirvModule module(words);
    std::deque<StageReflection> entryPoints;
    std::vector<const StageReflection*> stages;
    for (const SpirvInstruction& instruction : module.globals()) {
        if (instruction.op == Op::EntryPoint)
            stages.push_back(&entryPoints.emplace_back(EntryPointReflector(module, instruction).run()));
    }
    if (entryPoints.empty()) fail("it has no entry point");
    return ProgramReflection::of(stages);
}

}  // namespace shaderkiln
