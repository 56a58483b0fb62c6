// Functions on the bits of integers that are not 32 bits wide. Vulkan has the instructions for 32 bits only, unless a
// device offers more, so narrow operands are widened and wide ones are split.

#include "compiler/spirv/sized_bits.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

using spv::Std450;

Typed converted(Emitter& emitter, Typed value, uint32_t bits, bool withSign) {
    const Type* type = withScalar(*value.type, integerScalar(bits, withSign));
    return {convert(emitter, value, *type), type};
}

Id perform32(Emitter& emitter, const lang::Overload& function, const Type& result, const Operands& operands) {
    const Id type = typeOf(emitter, result);
    return function.lowering->set == lang::InstructionSet::Standard
               ? emitter.emitExtended(static_cast<Std450>(function.opcode), type, operands)
               : emitter.emit(static_cast<Op>(function.opcode), type, operands);
}

Typed onNarrowBits(Emitter& emitter, const Expr& call) {
    const lang::Overload& function = call.overload();
    const uint32_t bits = bitWidth(call.type->scalar());
    const Type* wide = nullptr;
    Operands operands;
    for (const Expr* argument : call.operands) {
        Typed value{valueOf(emitter, *argument), argument->type};
        // Copies of the sign must not be counted.
        if (function.is(Op::BitCount)) value = converted(emitter, value, bits, false);
        value = converted(emitter, value, 32, isSigned(value.type->scalar()));
        if (!wide) wide = value.type;
        operands.push_back(value.id);
    }
    // Reversing brings the top bits to the bottom, so the operand goes to the top first.
    if (function.is(Op::BitReverse)) {
        const Id factor = uniformConstant(emitter, *wide, 1 << (32 - bits));
        operands[0] = emitter.emit(Op::IMul, typeOf(emitter, *wide), {operands[0], factor});
    }
    const Type* result = withScalar(*wide, integerScalar(32, isSigned(call.type->scalar())));
    return {perform32(emitter, function, *result, operands), result};
}

Typed onWideBits(Emitter& emitter, const Expr& call) {
    const lang::Overload& function = call.overload();
    Typed whole{valueOf(emitter, call.operand()), call.operand().type};
    const Id wholeType = typeOf(emitter, *whole.type);
    const auto shifted = [&](Op op, int count) {
        return emitter.emit(op, wholeType, {whole.id, uniformConstant(emitter, *whole.type, count)});
    };
    const bool findsTop = function.is(Std450::FindSMsb) || function.is(Std450::FindUMsb);
    // Of a negative number, the highest bit that is clear is wanted.
    if (function.is(Std450::FindSMsb))
        whole.id = emitter.emit(Op::BitwiseXor, wholeType, {whole.id, shifted(Op::ShiftRightArithmetic, 63)});

    const Type* result = withScalar(*whole.type, Scalar::Int);
    const Id type = typeOf(emitter, *result);
    const auto onHalf = [&](Id value) {
        const Id half = converted(emitter, {value, whole.type}, 32, false).id;
        return findsTop ? emitter.emitExtended(Std450::FindUMsb, type, {half})
                        : perform32(emitter, function, *result, {half});
    };
    const Id low = onHalf(whole.id);
    const Id high = onHalf(shifted(Op::ShiftRightLogical, 32));
    if (function.is(Op::BitCount)) return {emitter.emit(Op::IAdd, type, {low, high}), result};
    // This adds 32 to a position, and leaves the -1 for "none", which then loses either comparison.
    const Id position = emitter.emit(Op::BitwiseOr, type, {high, uniformConstant(emitter, *result, 32)});
    return {emitter.emitExtended(findsTop ? Std450::SMax : Std450::UMin, type, {low, position}), result};
}

}  // namespace

Id callOnSizedBits(Emitter& emitter, const Expr& call) {
    const bool isWide = bitWidth(call.type->scalar()) == 64;
    return convert(emitter, isWide ? onWideBits(emitter, call) : onNarrowBits(emitter, call), *call.type);
}

}  // namespace shaderkiln::spirv
