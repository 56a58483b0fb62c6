// GL_EXT_spirv_intrinsics. What a shader spells out is passed on unchecked.

#include "compiler/spirv/intrinsics.hpp"

#include "compiler/lang/spelled_out.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

void markSpelledOut(Emitter& emitter, Words& words, SpelledOutForm form, const Operands& areIds) {
    if (emitter.feedsOptimizer()) emitter.module.append(words, spelledOutMarker, {form}, areIds);
}

}  // namespace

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
            operands = concatenate(operands, literalOf(*value));
        } else {
            operands.push_back(value->isConstantOrSpecialized() ? constantValueOf(emitter, *value)
                                                                : bindingOf(emitter, *value->variable()).id);
        }
    }
    return operands;
}

Id spellOutInstruction(Emitter& emitter, const Intrinsic& instruction, const Type& result, const Operands& operands,
                       const Operands& areIds) {
    useIntrinsic(emitter, instruction);
    const bool isExtended = !instruction.instructionSet.empty();
    const Op op = isExtended ? Op::ExtInst : static_cast<Op>(instruction.number);
    const Id type = isExtended || !result.isVoid() ? typeOf(emitter, result) : 0;
    const Operands start =
        isExtended ? Operands{emitter.module.import(instruction.instructionSet), instruction.number} : Operands();
    emitter.prepareFor(op);
    markSpelledOut(emitter, emitter.body.code, type != 0 ? SpelledOutForm::Value : SpelledOutForm::Statement,
                   isExtended ? concatenate({1U, 0U}, areIds) : areIds);
    if (type != 0) return emitter.emit(op, type, concatenate(start, operands));
    emitter.perform(op, operands);
    return 0;
}

Id spellOutType(Emitter& emitter, const Intrinsic& type) {
    const Operands operands = operandsOf(emitter, type);
    Operands areIds;
    for (const auto& [value, operandType, isId] : type.operands)
        areIds.append(operandType || isId ? Operands{1U} : Operands(literalOf(*value).size(), 0U));
    Words& globals = emitter.module.section(Section::Globals);
    const size_t sizeBefore = globals.size();
    const Id firstNew = emitter.module.nextId();
    markSpelledOut(emitter, globals, SpelledOutForm::Type, areIds);
    const Id id = emitter.module.share(static_cast<Op>(type.number), 0, operands);
    if (id < firstNew) globals.truncate(sizeBefore);
    return id;
}

void applyIntrinsicDecorations(Emitter& emitter, const Qualifiers& qualifiers, Id id, std::optional<uint32_t> member) {
    for (const Intrinsic* intrinsic = qualifiers.intrinsics; intrinsic; intrinsic = intrinsic->next) {
        const Keyword kind = intrinsic->kind;
        if (kind != Keyword::SpirvDecorate && kind != Keyword::SpirvDecorateId && kind != Keyword::SpirvDecorateString)
            continue;
        SHADERKILN_CHECK(!member || kind != Keyword::SpirvDecorateId);
        const Op op = kind == Keyword::SpirvDecorateId       ? Op::DecorateId
                      : kind == Keyword::SpirvDecorateString ? (member ? Op::MemberDecorateString : Op::DecorateString)
                                                             : (member ? Op::MemberDecorate : Op::Decorate);
        const Operands subject = member ? Operands{id, *member, intrinsic->number} : Operands{id, intrinsic->number};
        emitter.module.append(Section::Decorations, op, concatenate(subject, operandsOf(emitter, *intrinsic)));
    }
}

}  // namespace shaderkiln::spirv
