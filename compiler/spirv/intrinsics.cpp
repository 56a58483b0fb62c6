// GL_EXT_spirv_intrinsics. What a shader spells out is passed on unchecked.

#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {

void useIntrinsic(Emitter& emitter, const Intrinsic& intrinsic) {
    for (const std::string_view extension : intrinsic.extensions) emitter.module.requireExtension(extension);
    for (const uint32_t capability : intrinsic.capabilities)
        emitter.module.require(static_cast<Capability>(capability));
}

Operands operandsOf(Emitter& emitter, const Intrinsic& intrinsic) {
    useIntrinsic(emitter, intrinsic);
    Operands operands;
    for (const auto& [value, type, isId] : intrinsic.operands) {
        if (type) {
            operands.push_back(typeOf(emitter, *type));
        } else if (!isId) {
            operands = concatenate(std::move(operands), literalOf(*value));
        } else {
            operands.push_back(value->isConstantOrSpecialized() ? constantValueOf(emitter, *value)
                                                                : bindingOf(emitter, *value->variable()).id);
        }
    }
    return operands;
}

void applyIntrinsicDecorations(Emitter& emitter, const Qualifiers& qualifiers, Id id, std::optional<uint32_t> member) {
    for (const Intrinsic* intrinsic = qualifiers.intrinsics; intrinsic; intrinsic = intrinsic->next) {
        const Keyword kind = intrinsic->kind;
        if (kind != Keyword::SpirvDecorate && kind != Keyword::SpirvDecorateId && kind != Keyword::SpirvDecorateString)
            continue;
        if (member && kind == Keyword::SpirvDecorateId) emitter.refuse({}, "'spirv_decorate_id' cannot be on a member");
        const Op op = kind == Keyword::SpirvDecorateId       ? Op::DecorateId
                      : kind == Keyword::SpirvDecorateString ? (member ? Op::MemberDecorateString : Op::DecorateString)
                                                             : (member ? Op::MemberDecorate : Op::Decorate);
        const Operands subject = member ? Operands{id, *member, intrinsic->number} : Operands{id, intrinsic->number};
        emitter.module.append(Section::Decorations, op, concatenate(subject, operandsOf(emitter, *intrinsic)));
    }
}

}  // namespace shaderkiln::spirv
