#include "compiler/spirv/messages.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/copies.hpp"
#include "compiler/spirv/decorations.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

void layOutMessage(Emitter& emitter, Id message, uint32_t textSize, std::span<Expr*> arguments, LayoutRules rules) {
    ModuleBuilder& module = emitter.module;
    module.decorateMember(message, 0, Decoration::Offset, {0U});
    uint64_t end = textSize;
    for (uint32_t member = 1; const Expr* argument : arguments) {
        const Extent extent = emitter.layouts.extentOf(*argument->type, rules);
        const uint64_t offset = roundUp(end, extent.alignment);
        module.decorateMember(message, member, Decoration::Offset, {static_cast<uint32_t>(offset)});
        decorateMatrixLayout(emitter, message, member, *argument->type, rules);
        end = offset + extent.size;
        ++member;
    }
}

}  // namespace

Id print(Emitter& emitter, const Expr& call) {
    constexpr uint32_t debugPrintf = 1;
    const Operands values = valuesOf(emitter, call.operands);
    const Operands operands = concatenate({emitter.module.import("NonSemantic.DebugPrintf"), debugPrintf}, values);
    emitter.emit(Op::ExtInst, typeOf(emitter, *voidType()), operands);
    return 0;
}

// SPV_KHR_abort: the message is a structure of the format's bytes and the values, with a twin that is laid out.
Id abortWithMessage(Emitter& emitter, const Expr& call) {
    ModuleBuilder& module = emitter.module;
    module.require(Capability::Int8);
    const Operands text = withString({}, call.operands.empty() ? "" : call.operand().text());
    const auto textSize = static_cast<uint32_t>(4 * text.size());
    const Id character = typeOf(emitter, Scalar::Int8);
    const Id length = uintConstant(emitter, textSize);
    const Id textType = module.declare(Op::TypeArray, 0, {character, length});
    const Id storedTextType = module.declare(Op::TypeArray, 0, {character, length});
    module.decorate(storedTextType, Decoration::ArrayStride, {1U});
    for (const Id type : {textType, storedTextType}) module.decorate(type, Decoration::UTFEncodedKHR);

    const LayoutRules rules{Packing::Scalar};
    const std::span<Expr*> arguments = call.operands.subspan(call.operands.empty() ? 0 : 1);
    Operands values = {module.declare(Op::ConstantDataKHR, textType, text)};
    Operands types = {textType};
    Operands storedTypes = {storedTextType};
    for (const Expr* argument : arguments) {
        const Type& type = *argument->type;
        // A bool becomes the uint that memory holds it as. An aggregate need only match its twin logically.
        const Representation representation{type.isNumeric() ? rules : LayoutRules{}};
        values.push_back(represent(emitter, {valueOf(emitter, *argument), &type}, {}, representation));
        types.push_back(typeOf(emitter, type, representation));
        storedTypes.push_back(typeOf(emitter, type, {rules}));
    }
    const Id messageType = module.declare(Op::TypeStruct, 0, types);
    const Id storedType = module.declare(Op::TypeStruct, 0, storedTypes);
    layOutMessage(emitter, storedType, textSize, arguments, rules);
    emitter.locate(call.loc);
    emitter.terminate(Op::AbortKHR, {storedType, emitter.emit(Op::CompositeConstruct, messageType, values)});
    return 0;
}

}  // namespace shaderkiln::spirv
