#include <algorithm>
#include <set>

#include "plugin/emit/translate/lower/passes.hpp"

namespace shaderkiln::lower {
namespace {

/// In every shader model.
constexpr uint64_t mostSharedBytes = 32768;

bool isZero(const opt::Module& module, opt::Operand operand) {
    const std::optional<Value> value = uniformValueOf(module, operand.id());
    return value && value->real() == 0;
}

/// SPIRV-Cross writes `SampleCmpLevelZero` for any level, and passes a bias as an offset.
void checkShadowLookup(const opt::Module& module, const Instruction& lookup) {
    // The mask follows the image, the coordinates and the reference.
    const uint32_t mask = lookup.count > 3 ? lookup.word(3) : 0;
    const size_t count = (mask & spv::ImageOperands::Grad) != 0 ? 2 : (mask & spv::ImageOperands::Lod) != 0 ? 1 : 0;
    if ((mask & spv::ImageOperands::Bias) != 0) throw Inexpressible("a shadow sampler is read with a bias");
    for (size_t index = 0; index < count; ++index) {
        if (!isZero(module, lookup.operand(4 + index)))
            throw Inexpressible("a shadow sampler is read with a level or gradients other than the constant 0");
    }
}

uint64_t bytesOf(const opt::Module& module, Id id) {
    const opt::Type& type = module.type(id);
    if (type.is(Kind::Scalar))
        return std::max(bitWidth(type.shape.scalar) / 8, type.shape.scalar == Scalar::Bool ? 4U : 1U);
    if (!type.is(Kind::Struct)) return type.parts == 0 ? 0 : type.parts * bytesOf(module, type.element);
    uint64_t sum = 0;
    for (const opt::Operand member : module[id].operands()) sum += bytesOf(module, member.id());
    return sum;
}

void refuseChosenLengths(const opt::Module& module) {
    // Each global follows those that it uses.
    std::set<Id> chosen;
    const auto isChosen = [&](opt::Operand operand) { return operand.isId && chosen.contains(operand.id()); };
    for (const Id id : module.globals) {
        const Instruction& global = module[id];
        if (global.op == Op::TypeArray && isChosen(global.operand(1)))
            throw Inexpressible("FXC allows no '?:' on specialization constants in the length of an array");
        if (global.op != Op::SpecConstantOp) continue;
        if (global.as<Op>(0) == Op::Select || std::ranges::any_of(global.operands(), isChosen)) chosen.insert(id);
    }
}

class ModelChecker {
public:
    ModelChecker(const Editor& editor, Language model) : editor_(editor), module_(editor.module), model_(model) {}

    /// `isInSwitch` says whether there is one between the block and the innermost loop.
    void check(BlockId block, const Instruction* loop, bool isInSwitch) {
        for (const Id id : module_.block(block).code) {
            const Instruction& instruction = module_[id];
            if (model_.isForFxc() && isInSwitch && loop && instruction.jumpsTo(continuingOf(*loop)))
                throw Inexpressible("FXC allows no 'continue' in a 'switch'");
            check(instruction);
            if (!opt::isConstruct(instruction.op)) continue;
            const bool isLoop = instruction.op == opt::loopOp;
            for (const BlockId arm : module_.armsOf(instruction))
                check(arm, isLoop ? &instruction : loop, !isLoop && (isInSwitch || instruction.op == opt::switchOp));
        }
    }

private:
    void check(const Instruction& instruction) {
        switch (instruction.op) {
            case Op::ImageSampleDrefImplicitLod:
            case Op::ImageSampleDrefExplicitLod:
            case Op::ImageSampleProjDrefImplicitLod:
            case Op::ImageSampleProjDrefExplicitLod: return checkShadowLookup(module_, instruction);
            case Op::IsHelperInvocationEXT: return checkBuiltIn(spv::BuiltIn::HelperInvocation);
            case Op::AccessChain:
                // The first index into a lone block chooses a member, and so is a constant.
                if (model_.version == 50 && instruction.count > 1 && !module_[instruction[1]].has(opt::Flag::Global) &&
                    editor_.decoration(instruction[0], Decoration::Binding))
                    throw Inexpressible("an array of descriptors has an index that is no constant");
                [[fallthrough]];
            case Op::Load:
            case Op::Store:
                if (module_[instruction[0]].op == Op::Variable && used_.insert(instruction[0]).second)
                    checkVariable(instruction[0]);
                return;
            default: return;
        }
    }

    void checkBuiltIn(spv::BuiltIn builtIn) const {
        if (builtIn == spv::BuiltIn::PointCoord)
            throw Inexpressible("the shader reads gl_PointCoord, and Direct3D has no points larger than a pixel");
        if (builtIn == spv::BuiltIn::HelperInvocation && model_.isForFxc())
            throw Inexpressible("FXC cannot tell a helper invocation from another");
        if (builtIn == spv::BuiltIn::SubgroupId || builtIn == spv::BuiltIn::NumSubgroups)
            throw Inexpressible("HLSL has nothing like gl_SubgroupID and gl_NumSubgroups");
    }

    void checkVariable(Id id) {
        if (const std::optional<uint32_t> builtIn = editor_.decoration(id, Decoration::BuiltIn))
            checkBuiltIn(static_cast<spv::BuiltIn>(*builtIn));
        if (editor_.decoration(id, Decoration::Component))
            throw Inexpressible("varyings that are not all of 32 bits share a location through layout(component)");
        if (module_.typeOf(id).storage != StorageClass::Workgroup) return;
        sharedBytes_ += bytesOf(module_, editor_.pointeeOf(id));
        if (sharedBytes_ > mostSharedBytes)
            throw Inexpressible(formatText("the shared variables take more than {} bytes", mostSharedBytes));
    }

    const Editor& editor_;
    const opt::Module& module_;
    Language model_;
    std::set<Id> used_;
    uint64_t sharedBytes_ = 0;
};

}  // namespace

void requireShaderModel(const Editor& editor, Language model) {
    if (model.isForFxc()) refuseChosenLengths(editor.module);
    ModelChecker checker(editor, model);
    for (const opt::Function& function : editor.module.functions) checker.check(function.body, nullptr, false);
}

}  // namespace shaderkiln::lower
