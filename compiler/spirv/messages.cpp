#include "compiler/spirv/messages.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/copies.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {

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
    auto end = static_cast<uint32_t>(4 * text.size());
    const Id character = typeOf(emitter, Scalar::Int8);
    const Id length = uintConstant(emitter, end);
    const Id textType = module.declare(Op::TypeArray, 0, {character, length});
    const Id storedTextType = module.declare(Op::TypeArray, 0, {character, length});
    module.decorate(storedTextType, Decoration::ArrayStride, {1U});
    for (const Id type : {textType, storedTextType}) module.decorate(type, Decoration::UTFEncodedKHR);

    Operands values = {module.declare(Op::ConstantDataKHR, textType, text)};
    Operands types;
    Operands offsets = {0U};
    const LayoutRules rules{Packing::Scalar};
    for (const Expr* argument : call.operands.subspan(call.operands.empty() ? 0 : 1)) {
        const Type& type = *argument->type;
        values.push_back(represent(emitter, {valueOf(emitter, *argument), &type}, {}, {rules}));
        types.push_back(typeOf(emitter, type, {rules}));
        const Extent extent = emitter.layouts.extentOf(type, rules);
        const auto offset = static_cast<uint32_t>(roundUp(end, extent.alignment));
        offsets.push_back(offset);
        end = offset + static_cast<uint32_t>(extent.size);
    }
    const Id messageType = module.declare(Op::TypeStruct, 0, concatenate({textType}, types));
    const Id storedType = module.declare(Op::TypeStruct, 0, concatenate({storedTextType}, types));
    for (uint32_t index = 0; index < offsets.size(); ++index)
        module.decorateMember(storedType, index, Decoration::Offset, {offsets[index]});
    emitter.locate(call.loc);
    emitter.terminate(Op::AbortKHR, {storedType, emitter.emit(Op::CompositeConstruct, messageType, values)});
    return 0;
}

}  // namespace shaderkiln::spirv
