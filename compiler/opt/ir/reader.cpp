#include "compiler/opt/ir/reader.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "compiler/lang/spirv_format.hpp"
#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/decoder.hpp"
#include "compiler/opt/ir/decorations.hpp"
#include "compiler/opt/ir/effects.hpp"
#include "compiler/opt/ir/structure.hpp"

namespace shaderkiln::opt {
namespace {

using spv::DebugOp;
using spv::Decoration;

bool isFloatControl(spv::ExecutionMode mode) {
    using enum spv::ExecutionMode;
    // SPV_KHR_float_controls2 is newer than some headers.
    constexpr uint32_t fpFastMathDefault = 6028;
    return mode == DenormPreserve || mode == DenormFlushToZero || mode == SignedZeroInfNanPreserve ||
           mode == RoundingModeRTE || mode == RoundingModeRTZ || indexOf(mode) == fpFastMathDefault;
}

class Reader {
public:
    Reader(std::span<const uint32_t> words, Module& module) : decoder_(words), module_(module), graph_(module) {}

    void read();

private:
    struct TypeDecorations {
        bool isBufferBlock = false;
        std::vector<Flags> memberFlags;
    };

    Id store(const Decoder::Decoded& decoded);
    void readPreamble(const Decoder::Decoded& decoded);
    void readCapability(spv::Capability capability);
    void readAnnotation(const Instruction& annotation);
    void readDecoration(Id target, const Instruction& annotation);
    void readGlobal(const Decoder::Decoded& decoded);
    void noteVolatileImages(Id type, Flags flags);
    void describeVariable(Instruction& variable);
    void markVariablesUsedBy(const Instruction& user);
    bool readLocation(const Instruction& instruction);
    Effect effectInContext(const Instruction& instruction) const;
    void readFunction(const Decoder::Decoded& start);
    void limitFloats(FloatFreedom most) { module_.floatFreedom = std::min(module_.floatFreedom, most); }

    Decoder decoder_;
    Module& module_;
    FlowGraph graph_;
    std::unordered_map<Id, TypeDecorations> decoratedTypes_;
    bool sharesOutputs_ = false;
    bool hasVolatileImages_ = false;
    Location location_;
    bool hasMoved_ = false;  ///< `location_` is not yet in the module's list.
    LocationId locationIndex_;
};

/// Decorations come before definitions, so a result's place has its flags already.
Id Reader::store(const Decoder::Decoded& decoded) {
    if (decoded.result == none) return module_.add(decoded.instruction);
    Instruction& place = module_[decoded.result];
    const Flags flags = place.flags;
    const Id origin = place.origin;
    module_.define(decoded.result, decoded.instruction);
    place.flags |= flags;
    place.origin = origin;
    return decoded.result;
}

void Reader::readCapability(spv::Capability capability) {
    EnumSet<Scalar>& limited = module_.storageOnlyScalars;
    if (capability == spv::Capability::Int8) limited = limited - EnumSet<Scalar>{Scalar::Int8, Scalar::Uint8};
    if (capability == spv::Capability::Int16) limited = limited - EnumSet<Scalar>{Scalar::Int16, Scalar::Uint16};
    if (capability == spv::Capability::Float16) limited.remove(Scalar::Float16);
}

void Reader::readPreamble(const Decoder::Decoded& decoded) {
    const Instruction& instruction = module_[module_.preamble.emplace_back(store(decoded))];
    if (instruction.op == Op::Capability) {
        readCapability(instruction.as<spv::Capability>(0));
    } else if (instruction.op == Op::ExtInstImport) {
        const std::string name = textOf(instruction.operands());
        if (name == spv::standardSetName) module_.standardSet = decoded.result;
        if (name.starts_with(spv::debugSetPrefix)) module_.debugSet = decoded.result;
    } else if (instruction.op == Op::EntryPoint) {
        using enum spv::ExecutionModel;
        const auto model = instruction.as<spv::ExecutionModel>(0);
        sharesOutputs_ = model == TessellationControl || model == MeshEXT || model == MeshNV || model == TaskNV;
        module_.entryPoint = instruction[1];
        module_.entryPointListing = module_.preamble.back();
    } else if (instruction.op == Op::ExecutionMode || instruction.op == Op::ExecutionModeId) {
        const auto mode = instruction.as<spv::ExecutionMode>(1);
        if (isFloatControl(mode)) limitFloats(FloatFreedom::None);
        if (mode == spv::ExecutionMode::OutputVertices) module_.meshLimits[0] = instruction.word(2);
        if (mode == spv::ExecutionMode::OutputPrimitivesEXT) module_.meshLimits[1] = instruction.word(2);
    }
}

void Reader::readDecoration(Id target, const Instruction& annotation) {
    const bool isOfMember = annotation.op == Op::MemberDecorate;
    const auto decoration = annotation.as<Decoration>(isOfMember ? 2 : 1);
    Flags flags;
    if (decoration == Decoration::Volatile) flags.add(Flag::Volatile);
    if (decoration == Decoration::Coherent) flags.add(Flag::Coherent);
    if (decoration == Decoration::RelaxedPrecision) flags.add(Flag::Relaxed);
    if (decoration == Decoration::Invariant) limitFloats(FloatFreedom::Exact);
    if (decoration == Decoration::BufferBlock) decoratedTypes_[target].isBufferBlock = true;
    if (isOfMember) {
        if (flags.empty()) return;
        std::vector<Flags>& members = decoratedTypes_[target].memberFlags;
        members.resize(std::max<size_t>(members.size(), annotation.word(1) + 1));
        members[annotation.word(1)] |= flags;
        return;
    }
    if (decoration == Decoration::BuiltIn) {
        flags.add(Flag::External);
        // `demote` changes it, which only SPIR-V 1.6 says with a decoration.
        if (annotation.count > 2 && annotation.as<spv::BuiltIn>(2) == spv::BuiltIn::HelperInvocation)
            flags.add(Flag::Volatile);
    }
    module_[target].flags |= flags;
}

void Reader::readAnnotation(const Instruction& annotation) {
    const Id target = annotation[0];
    Instruction& subject = module_[target];
    if (annotation.op == Op::Decorate) {
        const auto found =
            std::ranges::find(flagDecorations, annotation.as<Decoration>(1), &FlagDecoration::decoration);
        if (found != flagDecorations.end()) return subject.flags.add(found->flag);
    }
    if (annotation.op == Op::Decorate || annotation.op == Op::MemberDecorate) readDecoration(target, annotation);
    if (annotation.op != Op::Name && annotation.op != Op::MemberName) subject.flags.add(Flag::Decorated);
    subject.origin = target;
    module_.annotations.emplace_back(target, module_.add(annotation));
    for (const Operand operand : annotation.operands().subspan(1)) {
        if (operand.isId) module_[operand.id()].flags.add(Flag::External);
    }
}

/// For a variable, or for a member of a structure, which is where a descriptor heap's images have their qualifiers.
void Reader::noteVolatileImages(Id type, Flags flags) {
    hasVolatileImages_ |= flags.has(Flag::Volatile) && module_.type(module_.innermost(type)).is(Type::Kind::Handle);
}

void Reader::describeVariable(Instruction& variable) {
    const Type* contents = &module_.type(module_.innermost(module_.type(variable.type).element));
    noteVolatileImages(module_.type(variable.type).element, variable.flags);
    switch (variable.as<StorageClass>(0)) {
        case StorageClass::Uniform:
            if (contents->isBufferBlock) break;
            [[fallthrough]];
        case StorageClass::PushConstant: variable.flags.add(Flag::ReadOnly); break;
        case StorageClass::UniformConstant:
            // OpenGL's plain uniforms: the application sets them by location, and another stage may use an initializer.
            if (!contents->is(Type::Kind::Handle)) variable.flags.add(Flag::External);
            variable.flags.add(Flag::ReadOnly);
            break;
        case StorageClass::Input:
        case StorageClass::ShaderRecordBufferKHR: variable.flags |= {Flag::ReadOnly, Flag::External}; break;
        case StorageClass::Output:
            if (sharesOutputs_) variable.flags.add(Flag::Coherent);
            variable.flags.add(Flag::External);
            break;
        case StorageClass::Private:
        case StorageClass::Workgroup:
        case StorageClass::StorageBuffer:
        case StorageClass::AtomicCounter: break;
        default: variable.flags.add(Flag::External);
    }
}

void Reader::markVariablesUsedBy(const Instruction& user) {
    for (const Operand operand : user.operands()) {
        if (operand.isId && module_[operand.id()].op == Op::Variable) module_[operand.id()].flags.add(Flag::External);
    }
}

void Reader::readGlobal(const Decoder::Decoded& decoded) {
    const Id id = module_.globals.emplace_back(store(decoded));
    Instruction& global = module_[id];
    global.flags.add(Flag::Global);
    global.effect = Effect::None;
    if (global.has(Flag::Untyped)) {
        Type decorated;
        if (const auto found = decoratedTypes_.find(id); found != decoratedTypes_.end())
            decorated = {.isBufferBlock = found->second.isBufferBlock, .memberFlags = found->second.memberFlags};
        module_.addType(id, decorated);
        const std::span<const Flags> members = decorated.memberFlags;
        for (uint32_t index = 0; index < members.size(); ++index)
            noteVolatileImages(module_.partType(id, index), members[index]);
    } else if (isConstant(global)) {
        module_.offer(id);
    } else if (global.op == Op::Variable) {
        describeVariable(global);
    } else if (module_.isDebugOp(global, DebugOp::DebugGlobalVariable) &&
               module_[global[describedOperand]].op == Op::Variable) {
        module_.descriptions[global[describedOperand]] = id;
    } else if (global.op == Op::ExtInst) {
        global.flags.add(Flag::External);
        markVariablesUsedBy(global);
    }
}

bool Reader::readLocation(const Instruction& instruction) {
    if (instruction.op == Op::Line) {
        location_.line = {instruction[0], instruction.word(1), instruction.word(2)};
    } else if (module_.isDebugOp(instruction, DebugOp::DebugLine)) {
        std::ranges::transform(instruction.operands().subspan(2), location_.debugLine.begin(), &Operand::id);
    } else if (module_.isDebugOp(instruction, DebugOp::DebugScope)) {
        location_.scope = {instruction[2]};
    } else {
        return false;
    }
    return hasMoved_ = true;
}

Effect Reader::effectInContext(const Instruction& instruction) const {
    if (instruction.op == Op::ExtInst) {
        if (instruction[0] == module_.standardSet) return effectOf(instruction.as<spv::Std450>(1));
        return instruction[0] == module_.debugSet ? Effect::Note : Effect::Writes;
    }
    if (instruction.op == Op::ImageRead || instruction.op == Op::ImageSparseRead) {
        const bool saysVolatile =
            instruction.count > 2 && (instruction.word(2) & spv::ImageOperands::VolatileTexel) != 0;
        // Which image a parameter is cannot be known here.
        if (saysVolatile || hasVolatileImages_) return Effect::Writes;
    }
    return instruction.effect;
}

void Reader::readFunction(const Decoder::Decoded& start) {
    Function& function = module_.functions.emplace_back(Function{store(start)});
    module_[function.id].flags.add(Flag::Global);
    module_[function.id].effect = Effect::None;
    for (;;) {
        const Decoder::Decoded next = decoder_.next();
        if (next.instruction.op == Op::FunctionEnd) break;
        if (readLocation(next.instruction)) continue;
        const Id id = store(next);
        Instruction& instruction = module_[id];
        if (std::exchange(hasMoved_, false)) locationIndex_ = module_.locations.add(location_);
        instruction.location = locationIndex_;
        instruction.effect = effectInContext(instruction);
        if (function.id == module_.entryPoint && module_.isDebugOp(instruction, DebugOp::DebugFunctionDefinition))
            module_.entryScope = instruction[2];
        if (instruction.op == Op::FunctionParameter) {
            function.parameters.push_back(id);
        } else if (instruction.op == Op::Variable) {
            function.variables.push_back(id);
        } else {
            graph_.add(id);
        }
    }
    function.body = graph_.takeStructure();
    location_ = {};
    locationIndex_ = none;
}

void Reader::read() {
    while (module_.end().number() < decoder_.bound()) module_.reserve();
    while (!decoder_.atEnd()) {
        const Decoder::Decoded next = decoder_.next();
        switch (next.instruction.op) {
            case Op::Capability:
            case Op::Extension:
            case Op::ExtInstImport:
            case Op::MemoryModel:
            case Op::EntryPoint:
            case Op::ExecutionMode:
            case Op::ExecutionModeId:
            case Op::String:
            case Op::Source:
            case Op::SourceContinued:
            case Op::ModuleProcessed:
            case Op::SourceExtension: readPreamble(next); break;
            case Op::Name:
            case Op::MemberName:
            case Op::Decorate:
            case Op::DecorateId:
            case Op::DecorateString:
            case Op::MemberDecorate:
            case Op::MemberDecorateIdEXT:
            case Op::MemberDecorateString: readAnnotation(next.instruction); break;
            case Op::Function: readFunction(next); break;
            default: readGlobal(next);
        }
    }
    for (const Id id : module_.preamble) {
        if (module_[id].op == Op::ExecutionModeId) markVariablesUsedBy(module_[id]);
    }
    module_.setFunctions(std::move(module_.functions));
    // An annotation's own id grows with its position, so each id's stay in their order.
    std::ranges::sort(module_.annotations);
}

}  // namespace

void readModule(std::span<const uint32_t> words, Module& module) {
    Reader(words, module).read();
    module.version = words[1];
    module.generator = words[2];
}

}  // namespace shaderkiln::opt
