#include "compiler/spirv/atomics.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

using spv::Scope;
namespace semantics = spv::MemorySemantics;

Id scopeConstant(Emitter& emitter, Scope scope) {
    return uintConstant(emitter, static_cast<uint32_t>(scope));
}

Id memoryScopeOf(Emitter& emitter, const Expr& call) {
    const Expr* scope = call.argument(Role::Scope);
    const Scope usual = emitter.usesVulkanMemoryModel() ? Scope::QueueFamily : Scope::Device;
    return memoryScope(emitter, scope ? static_cast<Scope>(scope->values()[0].bits()) : usual);
}

uint32_t bitsGivenAs(const Expr& call, Role role) {
    const Expr* argument = call.argument(role);
    return argument ? static_cast<uint32_t>(argument->values()[0].bits()) : 0;
}

void useAtomicType(Emitter& emitter, Op op, const Type& type) {
    using enum Capability;
    ModuleBuilder& module = emitter.module;
    const Scalar scalar = type.scalar();
    if (type.isVector()) return module.require(AtomicFloat16VectorNV);
    const auto byWidth = [&](Capability half, Capability single, Capability twice) {
        module.require(scalar == Scalar::Float16 ? half : scalar == Scalar::Float ? single : twice);
    };
    if (isInteger(scalar) && bitWidth(scalar) == 64) module.require(Int64Atomics);
    if (op == Op::AtomicFAddEXT) {
        byWidth(AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT);
        module.requireExtension("SPV_EXT_shader_atomic_float_add");
    } else if (op == Op::AtomicFMinEXT || op == Op::AtomicFMaxEXT) {
        byWidth(AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT);
    }
}

Id texelPointer(Emitter& emitter, const Expr& call, Place& image) {
    SHADERKILN_CHECK(image.representation.format != spv::ImageFormat::Unknown);
    const Id pointer = pointerOf(emitter, image);
    const Id coordinate = valueOf(emitter, call.operand(1));
    const Expr* sample = call.argument(Role::Sample);
    const Operands operands = {pointer, coordinate, sample ? valueOf(emitter, *sample) : uintConstant(emitter, 0)};
    if (image.representation.isInHeap) {
        const Id imageType = typeOf(emitter, *image.type, image.representation);
        return emitter.emit(Op::UntypedImageTexelPointerEXT, untypedPointer(emitter, StorageClass::Image),
                            concatenate({imageType}, operands));
    }
    const Id type =
        pointerTo(emitter, StorageClass::Image,
                  call.type->isVector() ? typeOf(emitter, *call.type) : typeOf(emitter, image.type->scalar()));
    const Id texel = emitter.emit(Op::ImageTexelPointer, type, operands);
    if (image.isNonUniform) emitter.markNonUniform(texel);
    return texel;
}

}  // namespace

Id callAtomic(Emitter& emitter, const Expr& call) {
    const Hook hook = call.overload().lowering->hook;
    const auto op = static_cast<Op>(call.overload().opcode);
    Place place = placeOf(emitter, call.operand());
    useAtomicType(emitter, op, call.type->isVector() ? *call.type : *place.type);
    const Id pointer = hook == Hook::ImageAtomic ? texelPointer(emitter, call, place) : pointerOf(emitter, place);
    const auto valueFor = [&](Role role) { return call.argument(role) ? valueOf(emitter, *call.argument(role)) : 0; };
    const Id comparand = valueFor(Role::Comparand);
    const Id value = valueFor(Role::Value);

    const uint32_t always =
        emitter.usesVulkanMemoryModel() && place.flags.has(Flag::Volatile) ? semantics::Volatile : semantics::None;
    Operands operands = {
        pointer, memoryScopeOf(emitter, call),
        uintConstant(emitter, always | bitsGivenAs(call, Role::Storage) | bitsGivenAs(call, Role::Semantics))};
    if (comparand != 0) {
        operands.push_back(uintConstant(
            emitter, always | bitsGivenAs(call, Role::UnequalStorage) | bitsGivenAs(call, Role::UnequalSemantics)));
    }
    for (const Id operand : {value, comparand}) {
        if (operand != 0) operands.push_back(operand);
    }
    emitter.locate(call.loc);
    if (op == Op::AtomicStore) {
        emitter.perform(op, operands);
        return 0;
    }
    const Id type = typeOf(emitter, *call.type);
    const Id before = emitter.emit(op, type, operands);
    // Alone among these functions, it returns the new value.
    return hook == Hook::CounterDecrement ? emitter.emit(Op::ISub, type, {before, uintConstant(emitter, 1)}) : before;
}

void emitBarrier(Emitter& emitter, const Expr& call) {
    const Hook hook = call.overload().lowering->hook;
    if (hook != Hook::Barrier) {
        Operands operands = hook == Hook::ControlBarrier ? Operands{valueOf(emitter, call.operand())} : Operands();
        operands.push_back(memoryScopeOf(emitter, call));
        operands.push_back(
            uintConstant(emitter, bitsGivenAs(call, Role::Storage) | bitsGivenAs(call, Role::Semantics)));
        emitter.perform(static_cast<Op>(call.overload().opcode), operands);
        return;
    }
    const Id workgroup = scopeConstant(emitter, Scope::Workgroup);
    const bool isTessellation = emitter.stage() == Stage::TessControl;
    // Without the Vulkan memory model, the barrier itself orders a patch's outputs.
    if (isTessellation && !emitter.usesVulkanMemoryModel()) {
        emitter.perform(Op::ControlBarrier,
                        {workgroup, scopeConstant(emitter, Scope::Invocation), uintConstant(emitter, semantics::None)});
        return;
    }
    const uint32_t memory = isTessellation ? semantics::OutputMemory : semantics::WorkgroupMemory;
    emitter.perform(Op::ControlBarrier,
                    {workgroup, workgroup, uintConstant(emitter, memory | semantics::AcquireRelease)});
}

}  // namespace shaderkiln::spirv
