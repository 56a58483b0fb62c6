// The functions on cooperative matrices and tensor layouts.

#include "compiler/spirv/cooperative.hpp"

#include <algorithm>

#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

/// The operands that follow a load's or a store's pointer and matrix. `values` starts after the element's index.
Operands stridedOperands(Emitter& emitter, const Expr& call, const Operands& values, const Operands& access) {
    if (call.operand().type->isVendorMatrix()) return concatenate(values, access);
    constexpr uint64_t lastPlainLayout = 1;
    if (const Expr& layout = call.operand(4); layout.isConstant() && layout.values()[0].bits() > lastPlainLayout) {
        emitter.module.require(Capability::CooperativeMatrixLayoutsARM);
    }
    return concatenate({values[1], values[0]}, access);
}

Operands tensorOperands(Emitter& emitter, const Expr& call, const Operands& values, const Operands& access) {
    using namespace spv::TensorAddressingOperands;
    uint32_t mask = None;
    for (const Expr* argument : call.operands.subspan(4)) {
        const uint32_t bit = argument->type->is(TypeKind::TensorView) ? TensorView
                             : (mask & DecodeFunc) == 0               ? DecodeFunc
                                                                      : DecodeVectorFunc;
        emitter.module.use(spv::OperandKind::TensorAddressingOperands, bit);
        mask |= bit;
    }
    Operands operands = concatenate({values[0]}, access.empty() ? Operands{spv::MemoryAccess::None} : access);
    operands.push_back(mask);
    return concatenate(operands, {values.begin() + 1, values.end()});
}

void transfer(Emitter& emitter, const Expr& call, Op op) {
    const Hook hook = call.overload().lowering->hook;
    const bool writes = hook == Hook::CoopMatStore || hook == Hook::TensorStore;
    const bool isTensor = hook == Hook::TensorLoad || hook == Hook::TensorStore;
    Place matrix = writes ? Place() : placeOf(emitter, call.operand());
    // A tensor load keeps the elements that its view clips.
    const Id value = writes ? valueOf(emitter, call.operand()) : isTensor ? load(emitter, matrix) : 0;
    Place memory = placeOf(emitter, call.operand(1));
    // The extensions let the element be assumed as aligned as its array.
    const uint32_t alignment = memory.alignment;
    selectElement(emitter, memory, valueOf(emitter, call.operand(2)), std::nullopt);
    memory.alignment = std::max(memory.alignment, std::min(alignment, 16U));
    const Operands values = valuesOf(emitter, call.operands.subspan(3));

    emitter.locate(call.loc);
    Operands operands = {pointerOf(emitter, memory)};
    if (value != 0) operands.push_back(value);
    const Operands access = memoryOperands(emitter, memory, writes ? Access::Write : Access::Read);
    operands = concatenate(operands, (isTensor ? tensorOperands : stridedOperands)(emitter, call, values, access));
    if (writes) {
        emitter.perform(op, operands);
    } else {
        store(emitter, matrix, emitter.emit(op, typeOf(emitter, *matrix.type), operands));
    }
}

Id multiply(Emitter& emitter, const Expr& call) {
    if (call.type->isVendorMatrix()) {
        const Operands matrices = valuesOf(emitter, call.operands);
        return emitter.emit(Op::CooperativeMatrixMulAddNV, typeOf(emitter, *call.type), matrices);
    }
    using namespace spv::CooperativeMatrixOperands;
    uint32_t mask = call.operands.size() > 3 ? static_cast<uint32_t>(call.operand(3).values()[0].bits()) : 0;
    if (isSigned(call.operand(0).type->scalar())) mask |= MatrixASignedComponentsKHR;
    if (isSigned(call.operand(1).type->scalar())) mask |= MatrixBSignedComponentsKHR;
    if (isSigned(call.type->scalar())) mask |= MatrixCSignedComponentsKHR | MatrixResultSignedComponentsKHR;
    Operands operands = valuesOf(emitter, call.operands.first(3));
    if (mask != 0) operands.push_back(mask);
    return emitter.emit(Op::CooperativeMatrixMulAddKHR, typeOf(emitter, *call.type), operands);
}

/// Those whose result goes to their first argument.
void transform(Emitter& emitter, const Expr& call, Op op) {
    Place result = placeOf(emitter, call.operand());
    Operands operands = valuesOf(emitter, call.operands.subspan(1));
    if (op == Op::CooperativeMatrixReduceNV) operands[1] = static_cast<uint32_t>(call.operand(2).values()[0].bits());
    emitter.locate(call.loc);
    const Id value = emitter.emit(op, typeOf(emitter, *result.type), operands);
    // GL_EXT_cooperative_matrix_maintenance1 transposes by a conversion.
    if (op == Op::CooperativeMatrixConvertNV) emitter.module.decorate(value, Decoration::CooperativeMatrixTransposeEXT);
    store(emitter, result, value);
}

}  // namespace

Id callCooperative(Emitter& emitter, const Expr& call) {
    const auto op = static_cast<Op>(call.overload().opcode);
    switch (call.overload().lowering->hook) {
        case Hook::CoopMatLoad:
        case Hook::CoopMatStore:
        case Hook::TensorLoad:
        case Hook::TensorStore: transfer(emitter, call, op); return 0;
        case Hook::CoopMatMulAdd: return multiply(emitter, call);
        case Hook::TensorCreate: return emitter.emit(op, typeOf(emitter, *call.type), {});
        case Hook::CoopMatCoordinate:
        case Hook::TensorUpdate: {
            const Operands operands = valuesOf(emitter, call.operands);
            return emitter.emit(op, typeOf(emitter, *call.type), operands);
        }
        default: transform(emitter, call, op); return 0;
    }
}

Id transferCoopVector(Emitter& emitter, const Expr& call) {
    const bool writes = call.overload().is(Op::CooperativeVectorStoreNV);
    Place vector = writes ? Place() : placeOf(emitter, call.operand());
    const Id value = writes ? valueOf(emitter, call.operand()) : 0;
    Place memory = placeOf(emitter, call.operand(1));
    const Id offset = valueOf(emitter, call.operand(2));
    emitter.locate(call.loc);
    Operands operands = {pointerOf(emitter, memory), offset};
    if (writes) operands.push_back(value);
    // The extension demands this alignment of the array and of the offset.
    if (memory.alignment != 0) memory.alignment = 16;
    operands.append(memoryOperands(emitter, memory, writes ? Access::Write : Access::Read));
    if (writes) {
        emitter.perform(Op::CooperativeVectorStoreNV, operands);
    } else {
        store(emitter, vector, emitter.emit(Op::CooperativeVectorLoadNV, typeOf(emitter, *vector.type), operands));
    }
    return 0;
}

}  // namespace shaderkiln::spirv
