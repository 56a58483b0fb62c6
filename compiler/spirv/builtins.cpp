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
    if (overload.lowering->hook == Hook::Terminator) {
        emitter.terminate(op, operands);
    } else {
        emitter.perform(op, operands);
    }
    return 0;
}

Id applyForPair(Emitter& emitter, const Expr& call, Arguments& arguments) {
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

/// What a hook changes before the instruction itself. Returns the result where that makes the instruction needless.
std::optional<Id> prepare(Emitter& emitter, const Expr& call, Operands& inputs) {
    const Type& first = call.operands.empty() ? *voidType() : *call.operand().type;
    switch (call.overload().lowering->hook) {
        case Hook::Splat:
            for (size_t index = 0; index < inputs.size(); ++index) {
                const Type* type = call.operand(index).type;
                if (type->isScalar()) inputs[index] = splat(emitter, {inputs[index].value, type}, *call.type).id;
            }
            break;
        case Hook::Dot:
        case Hook::MatrixCompMult:
            if (first.isVector()) break;
            return binaryOperation(emitter, call, Operator::Multiply, {inputs[0].value, &first},
                                   {inputs[1].value, &first});
        case Hook::IntegerDot:
            emitter.module.require(bitWidth(first.scalar()) == 8 && first.rows() == 4
                                       ? Capability::DotProductInput4x8Bit
                                       : Capability::DotProductInputAll);
            break;
        case Hook::CoopVecProduct: {
            using namespace spv::CooperativeMatrixOperands;
            uint32_t signs = isSigned(first.scalar()) ? uint32_t{MatrixResultSignedComponentsKHR} : 0;
            if (isSigned(call.operand(1).type->scalar())) signs |= MatrixBSignedComponentsKHR;
            inputs.push_back(signs);
            break;
        }
        case Hook::Terminator:
            for (const Variable* variable : emitter.shader.globals) {
                if (variable->qualifiers.storage == Storage::TaskPayload)
                    inputs.push_back(bindingOf(emitter, *variable).id);
            }
            break;
        default: break;
    }
    return std::nullopt;
}

Id callByDefinition(Emitter& emitter, const Expr& call) {
    const lang::Overload& overload = call.overload();

    Arguments arguments = evaluate(emitter, call);
    if (const std::optional<Id> result = prepare(emitter, call, arguments.inputs)) return *result;
    switch (overload.lowering->hook) {
        case Hook::PairResult:
        case Hook::PairToOutputs: return applyForPair(emitter, call, arguments);
        case Hook::ArrayConversion:
        case Hook::CoopVecProduct:
        case Hook::ResultToOutput:
        case Hook::SaturatedConvert: {
            const Id result = apply(emitter, overload, typeOf(emitter, *arguments.outputTypes[0]), arguments.inputs);
            if (overload.is(Op::FConvert))
                emitter.module.decorate(result, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
            store(emitter, arguments.outputs[0], result);
            return 0;
        }
        case Hook::BallotMask: {
            const Type* ballot = numericType(Scalar::Uint, 4);
            const Id low = swizzled(
                emitter, {apply(emitter, overload, typeOf(emitter, *ballot), arguments.inputs), ballot}, {{0, 1}, 2});
            return emitter.emit(Op::Bitcast, typeOf(emitter, *call.type), {low});
        }
        default: {
            const Id result =
                apply(emitter, overload, call.type->isVoid() ? 0 : typeOf(emitter, *call.type), arguments.inputs);
            if (call.isPrecise) emitter.module.decorate(result, Decoration::NoContraction);
            return result;
        }
    }
}

}  // namespace

Id callBuiltin(Emitter& emitter, const Expr& call) {
    const lang::Lowering& lowering = *call.overload().lowering;
    emitter.locate(call.loc);
    // Under the relaxed rules a counter is plain memory.
    if (lowering.hook != Hook::CounterAtomic || !emitter.target().isVulkan()) emitter.module.require(lowering.needs);
    if (lowering.hook == Hook::ArrayConversion) return callByDefinition(emitter, call);
    if (cooperativeHooks.has(lowering.hook)) return callCooperative(emitter, call);
    if (lowering.hook == Hook::CoopVecTransfer) return transferCoopVector(emitter, call);
    if (coopVectorHooks.has(lowering.hook)) return callByDefinition(emitter, call);
    useArithmetic(emitter, *call.type);
    for (const Expr* argument : call.operands) useArithmetic(emitter, *argument->type);
    if (imageHooks.has(lowering.hook)) return callImageFunction(emitter, call);
    if (atomicHooks.has(lowering.hook)) return callAtomic(emitter, call);
    if (tensorHooks.has(lowering.hook)) return callTensorFunction(emitter, call);
    if (call.argument(Role::Interpolant)) return interpolate(emitter, call);
    switch (lowering.hook) {
        case Hook::Barrier:
        case Hook::ControlBarrier:
        case Hook::ScopedBarrier: emitBarrier(emitter, call); return 0;
        case Hook::Derivative: return derive(emitter, call);
        case Hook::SizedBits: return callOnSizedBits(emitter, call);
        case Hook::Printf: return print(emitter, call);
        case Hook::Abort: return abortWithMessage(emitter, call);
        case Hook::ImageFilter: return callImageFilter(emitter, call);
        default: return callByDefinition(emitter, call);
    }
}

}  // namespace shaderkiln::spirv
