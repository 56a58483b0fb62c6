#include "compiler/spirv/tensors.hpp"

#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

Operands tensorOperandsOf(Emitter& emitter, const Expr& call, FlagSet flags) {
    using namespace spv::TensorOperands;
    auto mask = static_cast<uint32_t>(call.operands.size() > 3 ? call.operand(3).values()[0].bits() : 0);
    Operands values;
    if ((mask & OutOfBoundsValueARM) != 0) values.push_back(constantValueOf(emitter, call.operand(4)));
    if (flags.has(Flag::Nontemporal)) mask |= NontemporalARM;
    if (emitter.usesVulkanMemoryModel()) {
        const Id scope = coherenceScope(emitter, flags);
        if (scope != 0 || flags.has(Flag::NonPrivate)) mask |= NonPrivateElementARM;
        if (scope != 0) {
            mask |= call.overload().is(Op::TensorWriteARM) ? MakeElementAvailableARM : MakeElementVisibleARM;
            values.push_back(scope);
        }
    }
    return mask == NoneARM ? Operands() : concatenate({mask}, values);
}

}  // namespace

Id callTensorFunction(Emitter& emitter, const Expr& call) {
    const auto op = static_cast<Op>(call.overload().opcode);
    Place tensor = placeOf(emitter, call.operand());
    Operands operands = {0U, valueOf(emitter, call.operand(1))};
    Place result = op == Op::TensorReadARM ? placeOf(emitter, call.operand(2)) : Place();
    if (op == Op::TensorWriteARM) operands.push_back(valueOf(emitter, call.operand(2)));
    emitter.locate(call.loc);
    // Last, so that it is loaded in the block that uses it.
    operands[0] = load(emitter, tensor);
    if (op == Op::TensorQuerySizeARM) return emitter.emit(op, typeOf(emitter, *call.type), operands);

    operands.append(tensorOperandsOf(emitter, call, tensor.flags));
    if (op == Op::TensorWriteARM) {
        emitter.perform(op, operands);
    } else {
        store(emitter, result, emitter.emit(op, typeOf(emitter, *call.operand(2).type), operands));
    }
    return 0;
}

}  // namespace shaderkiln::spirv
