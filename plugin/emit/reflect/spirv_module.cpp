#include "plugin/emit/reflect/spirv_module.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "compiler/fold/instructions.hpp"
#include "plugin/base/failure.hpp"

namespace shaderkiln {
namespace {

using spv::Op;
using spv::OperandKind;

uint32_t withBytesReversed(uint32_t word) {
    return word << 24 | (word & 0xFF00U) << 8 | (word >> 8 & 0xFF00U) | word >> 24;
}

SpirvInstruction checked(spv::InstructionWords instruction) {
    if (!instruction.isWhole()) fail("an instruction has no length, or the module ends in the middle of it");
    return {instruction.op(), instruction.operands()};
}

/// Of the operations on integers and bools that a specialization constant may be.
std::optional<size_t> arityOf(Op op) {
    if (op == Op::Select) return 3;
    if (op == Op::SNegate || op == Op::Not || op == Op::LogicalNot || op == Op::SConvert || op == Op::UConvert)
        return 1;
    const bool isArithmetic = op == Op::IAdd || op == Op::ISub || op == Op::IMul || op == Op::UDiv || op == Op::SDiv ||
                              (op >= Op::UMod && op <= Op::SMod);
    const bool isTest = op >= Op::LogicalEqual && op <= Op::SLessThanEqual;
    const bool isBitwise = op >= Op::ShiftRightLogical && op <= Op::BitwiseAnd;
    return isArithmetic || isTest || isBitwise ? std::optional(2) : std::nullopt;
}

/// The opcode says so, and not the operands' types.
bool readsSigned(Op op) {
    constexpr std::array signedOps = {Op::SConvert,
                                      Op::SDiv,
                                      Op::SRem,
                                      Op::SMod,
                                      Op::SLessThan,
                                      Op::SLessThanEqual,
                                      Op::SGreaterThan,
                                      Op::SGreaterThanEqual,
                                      Op::ShiftRightArithmetic};
    return std::ranges::count(signedOps, op) != 0;
}

/// Adds the operands that are ids, up to the first that is an enumerant. No global variable comes after one.
void addIds(const SpirvInstruction& instruction, std::vector<bool>& ids) {
    const auto add = [&](uint32_t id) {
        if (id < ids.size()) ids[id] = true;
    };
    std::span<const uint32_t> rest = instruction.operands;
    if (const lang::InstructionInfo* info = lang::findInstruction(instruction.op)) {
        OperandKind last = OperandKind::IdRef;
        for (const OperandKind kind : info->operands) {
            if (rest.empty()) return;
            if (kind == OperandKind::IdRef) add(rest.front());
            rest = rest.subspan(1);
            last = kind;
        }
        if (!info->lastRepeats || (last != OperandKind::IdRef && last != OperandKind::PairIdRefIdRef)) return;
    }
    std::ranges::for_each(rest, add);
}

}  // namespace

uint32_t SpirvInstruction::operator[](size_t index) const {
    if (index >= operands.size()) fail("an instruction with the opcode {} is too short", indexOf(op));
    return operands[index];
}

std::string SpirvInstruction::text(size_t index) const {
    const std::string_view bytes(reinterpret_cast<const char*>(from(index).data()), from(index).size_bytes());
    const size_t end = bytes.find('\0');
    if (end == std::string_view::npos) fail("a string has no end");
    return std::string(bytes.substr(0, end));
}

std::vector<uint32_t> wordsOfSpirvFile(std::string_view bytes) {
    if (bytes.empty()) fail("it is empty");
    std::vector<uint32_t> words(bytes.size() / 4 + (bytes.size() % 4 != 0 ? 1 : 0));
    std::memcpy(words.data(), bytes.data(), bytes.size());
    if (words.front() == withBytesReversed(spv::magicNumber))
        std::ranges::transform(words, words.begin(), withBytesReversed);
    if (words.front() != spv::magicNumber) fail("it does not start with SPIR-V's magic number");
    if (bytes.size() % 4 != 0) fail("its {} bytes are no whole number of words", bytes.size());
    if (words.size() < spv::headerWords) fail("it ends within its header");
    return words;
}

Stage stageOfExecutionModel(uint32_t model) {
    using enum spv::ExecutionModel;
    // In the order of `Stage`.
    constexpr std::array models = {
        Vertex,    TessellationControl, TessellationEvaluation, Geometry,  TaskEXT,       MeshEXT, Fragment,
        GLCompute, RayGenerationKHR,    IntersectionKHR,        AnyHitKHR, ClosestHitKHR, MissKHR, CallableKHR};
    const auto given = static_cast<spv::ExecutionModel>(model);
    if (given == TaskNV || given == MeshNV) return given == TaskNV ? Stage::Task : Stage::Mesh;
    const auto found = std::ranges::find(models, given);
    if (found == models.end()) fail("the execution model {} is no shader stage", model);
    return static_cast<Stage>(found - models.begin());
}

std::string nameOfCapability(uint32_t capability) {
    const lang::EnumerantInfo* known = lang::findEnumerant(OperandKind::Capability, capability);
    return known != nullptr ? std::string(known->name.view()) : std::to_string(capability);
}

void readDeclaredNeeds(std::span<const uint32_t> words, StageReflection& reflection) {
    for (const spv::InstructionWords next : spv::Instructions(words)) {
        const SpirvInstruction instruction = checked(next);
        if (instruction.op == Op::Extension) {
            reflection.extensions.push_back(instruction.text(0));
        } else if (instruction.op == Op::Capability) {
            reflection.capabilities.push_back(nameOfCapability(instruction[0]));
        } else {
            break;
        }
    }
}

SpirvModule::SpirvModule(std::span<const uint32_t> words) : words_(words), code_({}) {
    const uint32_t bound = words[3];
    if (bound > spv::highestBound + 1) fail("its header has a bound of {} ids", bound);
    offsets_.resize(bound);
    const spv::Instructions instructions(words);
    bool isInFunction = false;
    for (const spv::InstructionWords next : instructions) {
        const SpirvInstruction instruction = checked(next);
        if (const lang::InstructionInfo* info = lang::findInstruction(instruction.op); info && info->hasResult) {
            const Id id = instruction[info->hasType ? 1 : 0];
            if (id == 0 || id >= bound) fail("the id {} is outside the header's bound of {}", id, bound);
            if (offsets_[id] != 0) fail("the id {} is defined twice", id);
            offsets_[id] = static_cast<uint32_t>(next.words.data() - words.data());
        }
        if (instruction.op == Op::Function && code_.begin() == spv::Instructions::end())
            code_ = instructions.from(next);
        isInFunction |= instruction.op == Op::Function;
        if (!isInFunction) addGlobal(instruction);
        isInFunction &= instruction.op != Op::FunctionEnd;
    }
    if (isInFunction) fail("it ends in the middle of a function");
    std::ranges::sort(decorations_);
}

void SpirvModule::addGlobal(const SpirvInstruction& instruction) {
    globals_.push_back(instruction);
    const auto decorate = [&](uint32_t member, size_t at) {
        const std::span<const uint32_t> values = instruction.from(at + 1);
        decorations_.push_back({instruction[0], member, static_cast<spv::Decoration>(instruction[at]),
                                values.empty() ? 0 : values.front()});
    };
    switch (instruction.op) {
        case Op::Decorate:
        case Op::DecorateId: decorate(whole, 1); break;
        case Op::MemberDecorate: decorate(instruction[1], 2); break;
        // Their operands come before them, so no chain of any length needs recursion.
        case Op::ConstantComposite:
        case Op::SpecConstantComposite:
        case Op::SpecConstantOp:
            if (scalarOf(instruction[0]) != Scalar::None) expressions_[instruction[1]] = compute(instruction);
            break;
        default: break;
    }
}

spv::InstructionWords SpirvModule::wordsOf(Id id) const {
    if (id >= offsets_.size() || offsets_[id] == 0)
        fail("the id {} is never defined, or by an instruction that is not known", id);
    return *spv::Instructions::Iterator{words_.subspan(offsets_[id])};
}

SpirvInstruction SpirvModule::definition(Id id) const {
    const spv::InstructionWords instruction = wordsOf(id);
    return {instruction.op(), instruction.operands()};
}

std::string SpirvModule::name(Id id, std::optional<uint32_t> member) const {
    if (names_.try_emplace({0, whole}).second) {
        for (const SpirvInstruction& instruction : globals_) {
            if (instruction.op == Op::Name) names_[{instruction[0], whole}] = instruction.text(1);
            if (instruction.op == Op::MemberName) names_[{instruction[0], instruction[1]}] = instruction.text(2);
        }
    }
    const auto found = names_.find({id, member.value_or(whole)});
    return found == names_.end() ? "" : found->second;
}

std::optional<uint32_t> SpirvModule::decoration(Id id, spv::Decoration kind, std::optional<uint32_t> member) const {
    const Decorated wanted{id, member.value_or(whole), kind};
    const auto found = std::ranges::lower_bound(decorations_, wanted);
    const bool isThere =
        found != decorations_.end() && found->id == id && found->member == wanted.member && found->kind == kind;
    return isThere ? std::optional(found->value) : std::nullopt;
}

Scalar SpirvModule::scalarOf(Id type) const {
    if (type >= offsets_.size() || offsets_[type] == 0) return Scalar::None;
    SpirvInstruction scalar = definition(type);
    if (scalar.op == Op::TypeVector) scalar = definition(scalar[1]);
    if (scalar.op == Op::TypeBool) return Scalar::Bool;
    return scalar.op == Op::TypeInt ? integerScalar(scalar[1], scalar[2] != 0) : Scalar::None;
}

SpirvModule::Components SpirvModule::componentsOf(Id constant) const {
    if (const auto known = expressions_.find(constant); known != expressions_.end()) return known->second;
    if (constant >= offsets_.size() || offsets_[constant] == 0) return {};
    const SpirvInstruction instruction = definition(constant);
    const Op op = instruction.op;
    if (op == Op::ConstantTrue || op == Op::SpecConstantTrue) return {Value::ofBool(true)};
    if (op == Op::ConstantFalse || op == Op::SpecConstantFalse) return {Value::ofBool(false)};
    const Scalar scalar = op == Op::Constant || op == Op::SpecConstant ? scalarOf(instruction[0]) : Scalar::None;
    if (scalar == Scalar::None) return {};
    const uint64_t high = bitWidth(scalar) == 64 ? instruction[3] : 0;
    return {Value::ofInteger(high << 32U | instruction[2], scalar)};
}

SpirvModule::Components SpirvModule::compute(const SpirvInstruction& operation) const {
    const auto join = [&](std::span<const uint32_t> parts) {
        Components all;
        for (const Id part : parts) {
            const Components components = componentsOf(part);
            if (components.empty() || all.size() > 2 * mostComponents) return Components();
            all.append(components);
        }
        return all;
    };
    const auto pick = [](const Components& values, std::span<const uint32_t> indices) {
        Components picked;
        for (const uint32_t index : indices) {
            if (index >= values.size()) return Components();
            picked.push_back(values[index]);
        }
        return picked;
    };
    if (operation.op != Op::SpecConstantOp) return join(operation.from(2));
    const auto op = static_cast<Op>(operation[2]);
    if (op == Op::CompositeExtract) return pick(componentsOf(operation[3]), operation.from(4));
    if (op == Op::VectorShuffle) return pick(join(std::array{operation[3], operation[4]}), operation.from(5));

    const std::optional<size_t> arity = arityOf(op);
    if (arity != operation.from(3).size()) return {};
    std::array<Components, 3> values;
    SmallVector<Numbers, 3> arguments;
    size_t count = 1;
    for (const Id operand : operation.from(3)) {
        Components& components = values[arguments.size()] = componentsOf(operand);
        const bool fits = components.size() == 1 || count == 1 || components.size() == count;
        if (components.empty() || components.size() > mostComponents || !fits) return {};
        count = std::max(count, components.size());
        Scalar scalar = scalarOf(definition(operand)[0]);
        if (isInteger(scalar)) scalar = integerScalar(bitWidth(scalar), readsSigned(op));
        for (Value& value : components) value = Value::ofInteger(value.bits(), scalar);
        arguments.push_back({Shape::numeric(scalar, static_cast<int>(components.size())), components});
    }
    // The two agree on the positive numbers that a size is made of.
    const Opcode opcode{static_cast<uint32_t>(op == Op::SMod ? Op::SRem : op)};
    Components result(count, Value());
    const Shape type = Shape::numeric(scalarOf(operation[0]), static_cast<int>(count));
    return foldInstruction(opcode, arguments, type, result) ? result : Components();
}

std::optional<uint32_t> SpirvModule::valueOf(Id constant) const {
    const Components components = componentsOf(constant);
    return components.size() == 1 ? std::optional(static_cast<uint32_t>(components[0].bits())) : std::nullopt;
}

std::vector<bool> SpirvModule::idsReachedFrom(Id function) const {
    std::vector<bool> ids(offsets_.size());
    for (std::vector<Id> pending = {function}; !pending.empty();) {
        const spv::InstructionWords start = wordsOf(pending.back());
        if (start.op() != Op::Function) fail("the function {} is missing", pending.back());
        pending.pop_back();
        for (const spv::InstructionWords next : spv::Instructions(words_).from(start)) {
            const SpirvInstruction instruction{next.op(), next.operands()};
            if (instruction.op == Op::FunctionEnd) break;
            const bool callsAnother =
                instruction.op == Op::FunctionCall && (instruction[2] >= ids.size() || !ids[instruction[2]]);
            if (callsAnother) pending.push_back(instruction[2]);
            addIds(instruction, ids);
        }
    }
    return ids;
}

std::string_view descriptorTypeOf(const SpirvModule& module, const SpirvInstruction& type, spv::StorageClass storage) {
    if (type.op == Op::TypeStruct) {
        if (storage != spv::StorageClass::Uniform && storage != spv::StorageClass::StorageBuffer) return "";
        if (!module.decoration(type[0], spv::Decoration::Block) &&
            !module.decoration(type[0], spv::Decoration::BufferBlock))
            return "";
        const bool isStorage =
            storage == spv::StorageClass::StorageBuffer || module.decoration(type[0], spv::Decoration::BufferBlock);
        return isStorage ? "storage_buffer" : "uniform_buffer";
    }
    if (type.op == Op::TypeSampler) return "sampler";
    if (type.op == Op::TypeAccelerationStructureKHR) return "acceleration_structure";
    if (type.op != Op::TypeImage && type.op != Op::TypeSampledImage) return "";

    const SpirvInstruction image = type.op == Op::TypeImage ? type : module.definition(type[1]);
    const auto dim = static_cast<spv::Dim>(image[2]);
    const bool isStorage = image[6] == 2;
    if (dim == spv::Dim::SubpassData) return "input_attachment";
    if (dim == spv::Dim::Buffer) return isStorage ? "storage_texel_buffer" : "uniform_texel_buffer";
    if (isStorage) return "storage_image";
    return type.op == Op::TypeImage ? "sampled_image" : "combined_image_sampler";
}

}  // namespace shaderkiln
