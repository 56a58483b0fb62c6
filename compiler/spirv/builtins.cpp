#include "compiler/spirv/builtins.hpp"

#include "compiler/spirv/atomics.hpp"
#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/cooperative.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/image_filters.hpp"
#include "compiler/spirv/images.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/messages.hpp"
#include "compiler/spirv/operators.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/sized_bits.hpp"
#include "compiler/spirv/tensors.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

using spv::Std450;

/// The arguments of a call, evaluated left to right.
struct Arguments {
    Operands inputs;             ///< One for each argument; 0 for one that is only written.
    std::vector<Place> outputs;  ///< Of those that are written, in order.
    std::vector<const Type*> outputTypes;
};

Id rayDataAt(Emitter& emitter, const Expr& location, EnumSet<Storage> storages) {
    const auto found = std::ranges::find_if(emitter.shader.globals, [&](const Variable* variable) {
        return storages.has(variable->qualifiers.storage) &&
               variable->qualifiers.layout.find(LayoutKey::Location) == location.values()[0].bits();
    });
    return bindingOf(emitter, **found).id;
}

Id inputFor(Emitter& emitter, const lang::Parameter& parameter, const Expr& argument) {
    switch (parameter.role) {
        case Role::Committed: return intConstant(emitter, argument.values()[0].truth() ? 1 : 0);
        case Role::Payload:
        case Role::Callable:
        case Role::HitAttributesNV:
        case Role::HitAttributes: return rayDataAt(emitter, argument, storagesLocatedBy(parameter.role));
        default: break;
    }
    if (parameter.direction != Direction::Ref) return valueOf(emitter, argument);
    Place place = placeOf(emitter, argument);
    return pointerOf(emitter, place);
}

Arguments evaluate(Emitter& emitter, const Expr& call) {
    Arguments arguments;
    for (size_t index = 0; index < call.operands.size(); ++index) {
        const lang::Parameter& parameter = call.overload().parameters[index];
        const Expr& argument = call.operand(index);
        if (parameter.direction == Direction::Out) {
            arguments.outputs.push_back(placeOf(emitter, argument));
            arguments.outputTypes.push_back(argument.type);
        }
        arguments.inputs.push_back(parameter.direction == Direction::Out ? 0 : inputFor(emitter, parameter, argument));
    }
    emitter.locate(call.loc);
    return arguments;
}

/// Under the Vulkan memory model, "the device" in GLSL means the queue family.
Id barrierScope(Emitter& emitter, spv::Scope scope) {
    const bool narrows = emitter.usesVulkanMemoryModel() && scope == spv::Scope::Device;
    return memoryScope(emitter, narrows ? spv::Scope::QueueFamily : scope);
}

Operands fillTemplate(Emitter& emitter, const lang::Lowering& lowering, const Operands& inputs) {
    using Kind = lang::OperandTemplate::Kind;
    Operands operands;
    for (const lang::OperandTemplate& operand : lowering.operands) {
        switch (operand.kind) {
            case Kind::Literal: operands.push_back(operand.value); break;
            case Kind::Argument: operands.push_back(inputs[operand.value]); break;
            case Kind::AllArguments:
                for (const Operand input : inputs) {
                    if (input.value != 0) operands.push_back(input);
                }
                break;
            case Kind::Constant: {
                const bool isScope = lowering.hook == Hook::MemoryBarrier && operands.empty();
                operands.push_back(isScope ? barrierScope(emitter, static_cast<spv::Scope>(operand.value))
                                           : uintConstant(emitter, operand.value));
            }
        }
    }
    return operands;
}

Std450 withNanRule(const Emitter& emitter, Std450 op) {
    if (!emitter.options.nanClamp) return op;
    return op == Std450::FMin     ? Std450::NMin
           : op == Std450::FMax   ? Std450::NMax
           : op == Std450::FClamp ? Std450::NClamp
                                  : op;
}

/// The instruction that the definition file gives. `type` is 0 for one without a result.
Id apply(Emitter& emitter, const lang::Overload& overload, Id type, const Operands& inputs) {
    const Operands operands = fillTemplate(emitter, *overload.lowering, inputs);
    if (const std::string_view set = overload.lowering->vendorSet.view(); !set.empty()) {
        // As in glslang's modules, which drivers know, importing the set is the only mention of its extension.
        return emitter.emit(Op::ExtInst, type,
                            concatenate({emitter.module.import(set), uint32_t{overload.opcode}}, operands));
    }
    if (overload.lowering->set == lang::InstructionSet::Standard)
        return emitter.emitExtended(withNanRule(emitter, static_cast<Std450>(overload.opcode)), type, operands);
    const auto op = static_cast<Op>(overload.opcode);
    if (type != 0) return emitter.emit(op, type, operands);
    emitter.perform(op, operands);
    return 0;
}

/// With the call's own result.
Id applyAsCall(Emitter& emitter, const Expr& call, const Operands& inputs) {
    const Id result = apply(emitter, call.overload(), call.type->isVoid() ? 0 : typeOf(emitter, *call.type), inputs);
    if (call.isPrecise) emitter.module.decorate(result, Decoration::NoContraction);
    return result;
}

Id applyForPair(Emitter& emitter, const Expr& call) {
    Arguments arguments = evaluate(emitter, call);
    const lang::Overload& overload = call.overload();
    const auto parameterType = [&](size_t index) {
        const Shape& shape = *overload.parameters[index].shape;
        // SPIR-V's exponents have 32 bits.
        const bool isExponent = isFloating(call.operand().type->scalar()) && isInteger(shape.scalar);
        return withScalar(*call.operand().type, isExponent ? Scalar::Int : shape.scalar);
    };
    const std::array<const Type*, 2> types = {parameterType(0), parameterType(overload.parameters.size() - 1)};
    const Id secondType = typeOf(emitter, *types[1]);
    const Id firstType = typeOf(emitter, *types[0]);
    const Id pair = apply(emitter, overload, pairOf(emitter, firstType, secondType), arguments.inputs);
    const auto half = [&](uint32_t index) {
        return emitter.emit(Op::CompositeExtract, typeOf(emitter, *types[index]), {pair, index});
    };
    for (uint32_t output = 0; output < arguments.outputs.size(); ++output) {
        const uint32_t index = 1 - output;
        store(emitter, arguments.outputs[output],
              convert(emitter, {half(index), types[index]}, *arguments.outputTypes[output]));
    }
    return call.type->isVoid() ? 0 : half(0);
}

/// SPIR-V interpolates a whole input or one component, so a longer swizzle is applied afterwards.
Id interpolate(Emitter& emitter, const Expr& call) {
    Place place = placeOf(emitter, call.operand());
    const Operands position = valuesOf(emitter, call.operands.subspan(1));
    const Operands operands = concatenate({pointerOf(emitter, place)}, position);
    const Id value = apply(emitter, call.overload(), typeOf(emitter, *place.type), operands);
    return place.swizzle.count == 0 ? value : swizzled(emitter, {value, place.type}, place.swizzle);
}

/// SPIR-V has derivatives of 32-bit values only.
Id derive(Emitter& emitter, const Expr& call) {
    const Type& single = *withScalar(*call.type, Scalar::Float);
    const Id value = convert(emitter, {valueOf(emitter, call.operand()), call.type}, single);
    emitter.locate(call.loc);
    const Id result = apply(emitter, call.overload(), typeOf(emitter, single), {value});
    if (call.isPrecise) emitter.module.decorate(result, Decoration::NoContraction);
    return convert(emitter, {result, &single}, *call.type);
}

Id applyToSplats(Emitter& emitter, const Expr& call) {
    Operands inputs = evaluate(emitter, call).inputs;
    for (size_t index = 0; index < inputs.size(); ++index) {
        const Type* type = call.operand(index).type;
        if (type->isScalar()) inputs[index] = splat(emitter, {inputs[index].value, type}, *call.type).id;
    }
    return applyAsCall(emitter, call, inputs);
}

/// SPIR-V's instruction is for vectors only.
Id multiplyComponents(Emitter& emitter, const Expr& call) {
    const Operands inputs = evaluate(emitter, call).inputs;
    const Type* type = call.operand().type;
    if (type->isVector()) return applyAsCall(emitter, call, inputs);
    return binaryOperation(emitter, call, Operator::Multiply, {inputs[0].value, type}, {inputs[1].value, type});
}

Id integerDot(Emitter& emitter, const Expr& call) {
    const Type& type = *call.operand().type;
    const bool isPacked = bitWidth(type.scalar()) == 8 && type.rows() == 4;
    emitter.module.require(isPacked ? Capability::DotProductInput4x8Bit : Capability::DotProductInputAll);
    return applyAsCall(emitter, call, evaluate(emitter, call).inputs);
}

Id terminateByCall(Emitter& emitter, const Expr& call) {
    Operands inputs = evaluate(emitter, call).inputs;
    for (const Variable* variable : emitter.shader.globals) {
        if (variable->qualifiers.storage == Storage::TaskPayload) inputs.push_back(bindingOf(emitter, *variable).id);
    }
    emitter.terminate(static_cast<Op>(call.overload().opcode),
                      fillTemplate(emitter, *call.overload().lowering, inputs));
    return 0;
}

/// `more` follows the arguments among the operands.
Id applyToOutput(Emitter& emitter, const Expr& call, const Operands& more = {}) {
    Arguments arguments = evaluate(emitter, call);
    const Id result = apply(emitter, call.overload(), typeOf(emitter, *arguments.outputTypes[0]),
                            concatenate(arguments.inputs, more));
    if (call.overload().is(Op::FConvert))
        emitter.module.decorate(result, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
    store(emitter, arguments.outputs[0], result);
    return 0;
}

uint32_t signsOfProduct(const Expr& call) {
    using namespace spv::CooperativeMatrixOperands;
    const uint32_t signs = isSigned(call.operand(0).type->scalar()) ? uint32_t{MatrixResultSignedComponentsKHR} : 0;
    return isSigned(call.operand(1).type->scalar()) ? signs | MatrixBSignedComponentsKHR : signs;
}

Id ballotMask(Emitter& emitter, const Expr& call) {
    const Operands inputs = evaluate(emitter, call).inputs;
    const Type* type = numericType(Scalar::Uint, 4);
    const Id ballot = apply(emitter, call.overload(), typeOf(emitter, *type), inputs);
    const Id low = swizzled(emitter, {ballot, type}, {{0, 1}, 2});
    return emitter.emit(Op::Bitcast, typeOf(emitter, *call.type), {low});
}

void requireNeeds(Emitter& emitter, const Expr& call) {
    const lang::Lowering& lowering = *call.overload().lowering;
    // Under the relaxed rules a counter is plain memory.
    if (lowering.hook != Hook::CounterAtomic || !emitter.target().isVulkan()) emitter.module.require(lowering.needs);
    // These may move the narrow types of a buffer without computing with them.
    if ((cooperativeHooks | coopVectorHooks).has(lowering.hook)) return;
    useArithmetic(emitter, *call.type);
    for (const Expr* argument : call.operands) useArithmetic(emitter, *argument->type);
}

}  // namespace

Id callBuiltin(Emitter& emitter, const Expr& call) {
    emitter.locate(call.loc);
    requireNeeds(emitter, call);
    using enum Hook;
    // clang-format off
    switch (call.overload().lowering->hook) {
        case None: case MemoryBarrier: case MixByBool: case Noise: case FixedTransform: case Interlock:
        case PackLongVector: case UnpackLongVector: case CoopVecAccumulate:
            break;
        case Sample: case SampleProjective: case Fetch: case Gather: case GatherPattern: case QuerySize: case Query:
        case QueryLod: case ImageLoad: case ImageStore: case SubpassLoad: case FragmentFetch: case Footprint:
            return callImageFunction(emitter, call);
        case CoopMatLoad: case CoopMatStore: case CoopMatMulAdd: case CoopMatReduce: case CoopMatTranspose:
        case CoopMatCoordinate: case CoopMatPerElement: case TensorCreate: case TensorUpdate: case TensorLoad:
        case TensorStore:
            return callCooperative(emitter, call);
        case Atomic: case ImageAtomic: case CounterAtomic: case CounterDecrement: return callAtomic(emitter, call);
        case Barrier: case ControlBarrier: case ScopedBarrier: emitBarrier(emitter, call); return 0;
        case TensorRead: case TensorWrite: case TensorSize: return callTensorFunction(emitter, call);
        case ResultToOutput: case SaturatedConvert: case ArrayConversion: return applyToOutput(emitter, call);
        case PairResult: case PairToOutputs: return applyForPair(emitter, call);
        case Dot: case MatrixCompMult: return multiplyComponents(emitter, call);
        case Splat: return applyToSplats(emitter, call);
        case IntegerDot: return integerDot(emitter, call);
        case Interpolate: return interpolate(emitter, call);
        case Derivative: return derive(emitter, call);
        case SizedBits: return callOnSizedBits(emitter, call);
        case BallotMask: return ballotMask(emitter, call);
        case ImageFilter: return callImageFilter(emitter, call);
        case CoopVecProduct: return applyToOutput(emitter, call, {signsOfProduct(call)});
        case CoopVecTransfer: return transferCoopVector(emitter, call);
        case Terminator: return terminateByCall(emitter, call);
        case Printf: return print(emitter, call);
        case Abort: return abortWithMessage(emitter, call);
    }
    // clang-format on
    return applyAsCall(emitter, call, evaluate(emitter, call).inputs);
}

}  // namespace shaderkiln::spirv
