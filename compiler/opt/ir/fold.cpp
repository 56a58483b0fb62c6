#include "compiler/opt/ir/fold.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/fold/instructions.hpp"
#include "compiler/opt/ir/constants.hpp"

namespace shaderkiln::opt {
namespace {

constexpr size_t mostArguments = 4;

/// In SPIR-V the instruction says whether integers have a sign, not their type.
bool takesSigned(Opcode opcode) {
    using enum spv::Std450;
    return opcode.isAnyOf(Op::SDiv, Op::SRem, Op::SMod, Op::SLessThan, Op::SLessThanEqual, Op::SGreaterThan,
                          Op::SGreaterThanEqual, Op::ShiftRightArithmetic, Op::SConvert, Op::ConvertSToF, SAbs, SSign,
                          SMin, SMax, SClamp, FindSMsb, Ldexp);
}

bool isFinite(const Numbers& numbers) {
    return !isFloating(numbers.shape.scalar) || std::ranges::all_of(numbers.values, [&](Value value) {
        return std::isfinite(roundTo(value.real(), numbers.shape.scalar));
    });
}

/// What is undefined is left to the device, so that a shader behaves as it does without the optimizer.
bool isDefined(Opcode opcode, std::span<const Numbers> arguments, const Numbers& result) {
    const Numbers& first = arguments[0];
    const auto eachRight = [&](auto holds) { return std::ranges::all_of(arguments[1].values, holds); };
    if (opcode.isAnyOf(Op::UDiv, Op::SDiv, Op::UMod)) return eachRight([](Value value) { return value.truth(); });
    if (opcode.isAnyOf(Op::SRem, Op::SMod)) {
        return eachRight([](Value value) { return value.integer() > 0; }) &&
               std::ranges::all_of(first.values, [](Value value) { return value.integer() >= 0; });
    }
    if (opcode.isAnyOf(Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic))
        return eachRight([&](Value value) { return value.bits() < bitWidth(first.shape.scalar); });
    if (opcode.isAnyOf(Op::ConvertFToS, Op::ConvertFToU)) {
        return std::ranges::equal(first.values, result.values, [&](Value real, Value integer) {
            return std::trunc(real.real()) == convertValue(integer, result.shape.scalar, Scalar::Double).real();
        });
    }
    if (opcode.isAnyOf(Op::BitCount, Op::BitReverse, Op::BitFieldInsert, Op::BitFieldSExtract, Op::BitFieldUExtract))
        return bitWidth(first.shape.scalar) == 32;
    // A `Value` does not keep a NaN's bits.
    return std::ranges::all_of(arguments, isFinite) && isFinite(result);
}

bool mayFoldFloats(const Module& module, const Instruction& instruction, Opcode opcode) {
    // These are computed without rounding in between, which is a contraction.
    const bool hasSeveralSteps = opcode.extended || opcode.isAnyOf(Op::Dot, Op::FMod, Op::MatrixTimesMatrix,
                                                                   Op::MatrixTimesVector, Op::VectorTimesMatrix);
    return module.floatFreedom != FloatFreedom::None && !(instruction.has(Flag::Exact) && hasSeveralSteps);
}

void reinterpret(std::span<Value> values, Scalar scalar) {
    for (Value& value : values) value = Value::ofInteger(value.bits(), scalar);
}

Id evaluate(Module& module, const Instruction& instruction, Opcode opcode, std::span<const Operand> operands) {
    const Shape type = module.type(instruction.type).shape;
    std::array<Components, mostArguments + 1> room;
    SmallVector<Numbers, mostArguments> arguments;
    bool involvesFloats = isFloating(type.scalar);
    for (const Operand operand : operands) {
        Shape shape = module.typeOf(operand.id()).shape;
        const std::span<Value> values = componentsOf(module, operand.id(), room[arguments.size()]);
        if (isInteger(shape.scalar))
            reinterpret(values, shape.scalar = integerScalar(bitWidth(shape.scalar), takesSigned(opcode)));
        involvesFloats = involvesFloats || isFloating(shape.scalar);
        arguments.push_back({shape, values});
    }
    if (involvesFloats && !mayFoldFloats(module, instruction, opcode)) return none;

    const std::span<Value> result = std::span(room.back()).first(componentCount(type));
    // The two agree wherever either is folded.
    const Opcode computed = opcode.is(Op::SMod) ? Opcode{static_cast<uint32_t>(Op::SRem)} : opcode;
    if (!foldInstruction(computed, arguments, type, result)) return none;
    if (isInteger(type.scalar)) reinterpret(result, type.scalar);
    return isDefined(opcode, arguments, {type, result}) ? constantOf(module, instruction.type, result) : none;
}

}  // namespace

Id foldConstants(Module& module, const Instruction& instruction) {
    const bool isExtended = instruction.op == Op::ExtInst;
    const std::span<const Operand> operands = instruction.operands().subspan(isExtended ? 2 : 0);
    const auto isNumber = [&](Operand operand) {
        return operand.isId && isConstant(module[operand.id()]) && module.typeOf(operand.id()).hasArithmetic();
    };
    if (operands.empty() || operands.size() > mostArguments || !std::ranges::all_of(operands, isNumber)) return none;
    if (!module.type(instruction.type).hasArithmetic() || instruction.has(Flag::Decorated)) return none;
    const Opcode opcode{isExtended ? instruction.word(1) : static_cast<uint32_t>(instruction.op), isExtended};
    return evaluate(module, instruction, opcode, operands);
}

}  // namespace shaderkiln::opt
