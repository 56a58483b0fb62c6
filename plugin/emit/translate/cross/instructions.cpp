#include "plugin/emit/translate/cross/instructions.hpp"

#include <map>

#include "compiler/lang/spirv_instructions.hpp"
#include "plugin/emit/reflect/spirv_module.hpp"
#include "plugin/emit/translate/cross/cross_module.hpp"

namespace shaderkiln {
namespace {

using spv::Op;

/// Adds the instruction's result if it is a constant of zeros.
void noteZero(spv::InstructionWords instruction, std::set<uint32_t>& zeros) {
    const Op op = instruction.op();
    if (op != Op::Constant && op != Op::ConstantComposite && op != Op::ConstantNull) return;
    const auto isZero = [&](uint32_t word) { return op == Op::Constant ? word == 0 : zeros.contains(word); };
    if (std::ranges::all_of(instruction.operands().subspan(2), isZero)) zeros.insert(instruction.operands()[1]);
}

bool indexesDescriptors(std::span<const uint32_t> module) {
    std::set<uint32_t> descriptors;
    std::set<uint32_t> constants;
    for (const spv::InstructionWords instruction : spv::Instructions(module)) {
        const Op op = instruction.op();
        const std::span<const uint32_t> operands = instruction.operands();
        if (op == Op::Decorate && operands[1] == SpvDecorationBinding) descriptors.insert(operands[0]);
        if (op == Op::Constant || op == Op::SpecConstant || op == Op::SpecConstantOp) constants.insert(operands[1]);
        // The first index into a lone block chooses a member, and so is a constant.
        if (op == Op::AccessChain && descriptors.contains(operands[2]) && !constants.contains(operands[3])) return true;
    }
    return false;
}

}  // namespace

std::vector<uint32_t> lowerForCross(std::span<const uint32_t> module) {
    std::vector<uint32_t> words(module.begin(), module.begin() + spv::headerWords);
    std::set<uint32_t> integerTypes;
    std::set<uint32_t> printSets;
    std::map<uint32_t, std::span<const uint32_t>> partsOf;
    for (const spv::InstructionWords instruction : spv::Instructions(module)) {
        const Op op = instruction.op();
        const std::span<const uint32_t> operands = instruction.operands();
        if (op == Op::TypeInt) integerTypes.insert(operands[0]);
        if (op == Op::SpecConstantComposite) partsOf[operands[1]] = operands.subspan(2);
        if (op == Op::ExtInstImport && SpirvInstruction{op, operands}.text(1) == "NonSemantic.DebugPrintf")
            printSets.insert(operands[0]);
        if (op == Op::ExtInst && printSets.contains(operands[2])) continue;

        const bool takesPart = op == Op::SpecConstantOp && static_cast<Op>(operands[2]) == Op::CompositeExtract &&
                               operands.size() == 5 && integerTypes.contains(operands[0]) &&
                               partsOf.contains(operands[3]);
        if (takesPart) {
            // No operation of a specialization constant only copies.
            const uint32_t part = partsOf[operands[3]][operands[4]];
            words.insert(words.end(), {instruction.words[0], operands[0], operands[1],
                                       static_cast<uint32_t>(Op::BitwiseOr), part, part});
        } else {
            words.insert(words.end(), instruction.words.begin(), instruction.words.end());
        }
    }
    return words;
}

void refuseLostInstructions(std::span<const uint32_t> module, Language language) {
    if (language.family != Language::Family::Hlsl) return;
    if (language.version == 50 && indexesDescriptors(module))
        throw Inexpressible("an array of descriptors has an index that is no constant");
    std::set<uint32_t> zeros;
    for (const spv::InstructionWords instruction : spv::Instructions(module)) {
        noteZero(instruction, zeros);
        switch (instruction.op()) {
            case Op::ImageSampleDrefExplicitLod:
            case Op::ImageSampleProjDrefExplicitLod: {
                // The level or the two gradients come first after the mask.
                const std::span<const uint32_t> rest = instruction.operands().subspan(5);
                const size_t count = (rest[0] & SpvImageOperandsGradMask) != 0 ? 2 : 1;
                if (std::ranges::all_of(rest.subspan(1, count), [&](uint32_t id) { return zeros.contains(id); })) break;
                throw Inexpressible("a shadow sampler is read with a level or gradients other than the constant 0");
            }
            case Op::Decorate:
                if (instruction.operands()[1] != SpvDecorationComponent || instruction.operands()[2] == 0) break;
                throw Inexpressible("varyings share a location through layout(component)");
            case Op::IAddCarry:
            case Op::ISubBorrow:
            case Op::UMulExtended:
            case Op::SMulExtended:
                throw Inexpressible("HLSL has nothing like uaddCarry, usubBorrow, umulExtended and imulExtended");
            default: break;
        }
    }
}

std::set<uint32_t> findAtomicImages(std::span<const uint32_t> module) {
    std::set<uint32_t> variables;
    std::set<uint32_t> images;
    for (const spv::InstructionWords instruction : spv::Instructions(module)) {
        const std::span<const uint32_t> operands = instruction.operands();
        if (instruction.op() == Op::Variable) variables.insert(operands[1]);
        if (instruction.op() != Op::ImageTexelPointer) continue;
        if (!variables.contains(operands[2]))
            throw Inexpressible("an atomic operation is on an image from an array, or on a function's parameter");
        images.insert(operands[2]);
    }
    return images;
}

}  // namespace shaderkiln
