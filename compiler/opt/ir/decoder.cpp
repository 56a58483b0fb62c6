#include "compiler/opt/ir/decoder.hpp"

#include <algorithm>
#include <utility>

#include "compiler/lang/spelled_out.hpp"
#include "compiler/lang/spirv_format.hpp"
#include "compiler/opt/ir/effects.hpp"

namespace shaderkiln::opt {
namespace {

using spv::OperandKind;

uint32_t takeWord(std::span<const uint32_t>& words) {
    if (words.empty()) throw Malformed();
    const uint32_t word = words.front();
    words = words.subspan(1);
    return word;
}

Op opcodeOf(std::span<const uint32_t> instruction) {
    return static_cast<Op>(instruction[0] & 0xFFFFU);
}

}  // namespace

Decoder::Decoder(std::span<const uint32_t> module) {
    if (module.size() < spv::headerWords) throw Malformed();
    bound_ = module[3];
    rest_ = module.subspan(spv::headerWords);
}

const Decoder::Syntax& Decoder::syntaxOf(Op op) {
    Syntax& syntax = syntaxes_[indexOf(op) % syntaxes_.size()];
    if (syntax.info && syntax.info->op == op) return syntax;
    const lang::InstructionInfo* info = lang::findInstruction(op);
    if (!info) throw Malformed();
    const std::span<const OperandKind> kinds(info->operands.begin(), info->operands.end());
    syntax = {.info = info,
              .kinds = kinds.subspan(size_t{info->hasType} + size_t{info->hasResult}),
              .effect = effectOf(*info)};
    while (syntax.leadingIds < syntax.kinds.size() && syntax.kinds[syntax.leadingIds] == OperandKind::IdRef)
        ++syntax.leadingIds;
    if (info->lastRepeats && syntax.leadingIds != 0 && syntax.leadingIds == syntax.kinds.size())
        syntax.leadingIds = UINT16_MAX;
    return syntax;
}

Decoder::Words Decoder::takeInstruction() {
    const size_t count = rest_.empty() ? 0 : rest_[0] >> 16U;
    if (count == 0 || count > rest_.size()) throw Malformed();
    const Words words = rest_.first(count);
    rest_ = rest_.subspan(count);
    return words;
}

Id Decoder::takeId(Words& words) const {
    const uint32_t id = takeWord(words);
    if (id == 0 || id >= bound_) throw Malformed();
    return Id(id);
}

void Decoder::addEnumerant(OperandKind kind, Words& words) {
    const uint32_t value = takeWord(words);
    operands_.push_back(literal(value));
    if (words.empty()) return;
    const auto addParameters = [&](uint32_t enumerant) {
        if (const lang::EnumerantInfo* info = lang::findEnumerant(kind, enumerant)) {
            for (const OperandKind parameter : info->parameters) addOperand(parameter, words);
        }
    };
    if (const lang::EnumerantInfo* none = lang::findEnumerant(kind, 0); none && none->isBit) {
        for (uint32_t bits = value; bits != 0; bits &= bits - 1) addParameters(bits & (0 - bits));
    } else {
        addParameters(value);
    }
}

void Decoder::addOperand(OperandKind kind, Words& words) {
    switch (kind) {
        case OperandKind::IdRef:
        case OperandKind::IdScope:
        case OperandKind::IdMemorySemantics:
        case OperandKind::PairIdRefIdRef: operands_.push_back(takeId(words)); break;
        case OperandKind::LiteralString:
            // It ends with the first word whose last byte is zero.
            while (operands_.push_back(literal(takeWord(words))).word >> 24U != 0) continue;
            break;
        case OperandKind::LiteralInteger:
        case OperandKind::LiteralExtInstInteger:
        case OperandKind::LiteralContextDependentNumber:
        // Only a switch has these, whose width depends on the selector.
        case OperandKind::PairLiteralIntegerIdRef: operands_.push_back(literal(takeWord(words))); break;
        case OperandKind::LiteralSpecConstantOpInteger: {
            const auto operation = static_cast<Op>(operands_.push_back(literal(takeWord(words))).word);
            addOperands(Syntax(syntaxOf(operation)), std::exchange(words, {}));
            break;
        }
        default: addEnumerant(kind, words);
    }
}

void Decoder::addOperands(const Syntax& syntax, Words words) {
    if (words.size() <= syntax.leadingIds) {
        while (!words.empty()) operands_.push_back(takeId(words));
        return;
    }
    std::span<const OperandKind> kinds = syntax.kinds;
    const bool lastRepeats = syntax.info->lastRepeats;
    while (!words.empty()) {
        addOperand(kinds.empty() ? OperandKind::LiteralInteger : kinds.front(), words);
        if (kinds.size() > (lastRepeats ? 1 : 0)) kinds = kinds.subspan(1);
    }
}

/// A shader may spell out decorations and modes that the grammar lacks. The opcode says what their operands are.
void Decoder::addAnnotationOperands(Words words, size_t literals, bool restAreIds) {
    operands_.push_back(takeId(words));
    for (size_t index = 0; index < literals; ++index) operands_.push_back(literal(takeWord(words)));
    while (!words.empty()) operands_.push_back(restAreIds ? Operand(takeId(words)) : literal(takeWord(words)));
}

Decoder::Decoded Decoder::decode(Words words) {
    const Op op = opcodeOf(words);
    words = words.subspan(1);
    const Syntax& syntax = syntaxOf(op);
    Decoded decoded{.instruction = {.op = op, .effect = syntax.effect}};
    const lang::InstructionInfo& info = *syntax.info;
    if (info.hasType) decoded.instruction.type = takeId(words);
    if (info.hasResult) decoded.result = takeId(words);
    if (info.hasResult && !info.hasType) decoded.instruction.flags.add(Flag::Untyped);
    operands_.clear();
    switch (op) {
        case Op::Decorate:
        case Op::DecorateString:
        case Op::ExecutionMode: addAnnotationOperands(words, 1, false); break;
        case Op::DecorateId:
        case Op::ExecutionModeId: addAnnotationOperands(words, 1, true); break;
        case Op::MemberDecorate:
        case Op::MemberDecorateString: addAnnotationOperands(words, 2, false); break;
        case Op::MemberDecorateIdEXT: addAnnotationOperands(words, 2, true); break;
        default: addOperands(syntax, words);
    }
    decoded.instruction.first = operands_.begin();
    decoded.instruction.count = static_cast<uint32_t>(operands_.size());
    return decoded;
}

/// Nothing has checked such an instruction, so none of its opcode's meaning is relied on.
Decoder::Decoded Decoder::decodeSpelledOut(Words marker, Words words) {
    marker = marker.subspan(1);
    const auto form = static_cast<SpelledOutForm>(takeWord(marker));
    operands_ = {literal(opcodeOf(words))};
    words = words.subspan(1);
    Decoded decoded{.instruction = {.effect = Effect::Writes}};
    if (form == SpelledOutForm::Value) decoded.instruction.type = takeId(words);
    if (form != SpelledOutForm::Statement) decoded.result = takeId(words);
    if (form == SpelledOutForm::Type) decoded.instruction.flags.add(Flag::Untyped);
    while (!words.empty())
        operands_.push_back(takeWord(marker) != 0 ? Operand(takeId(words)) : literal(takeWord(words)));
    decoded.instruction = withOperands(decoded.instruction, operands_);
    return decoded;
}

/// The rest of the module may use a spelled-out type too, if it equals one of GLSL's.
bool Decoder::isOrdinaryType(Words marker, Words words) {
    const lang::InstructionInfo* info = lang::findInstruction(opcodeOf(words));
    if (marker[1] != indexOf(SpelledOutForm::Type) || !info || !info->name.view().starts_with("Type")) return false;
    const Decoded decoded = decode(words);
    return decoded.instruction.count >= syntaxOf(info->op).kinds.size() && decoded.result != none &&
           std::ranges::equal(decoded.instruction.operands(), marker.subspan(2), {}, &Operand::isId);
}

Decoder::Decoded Decoder::next() {
    const Words words = takeInstruction();
    if (opcodeOf(words) != spelledOutMarker) return decode(words);
    const Words spelledOut = takeInstruction();
    return isOrdinaryType(words, spelledOut) ? decode(spelledOut) : decodeSpelledOut(words, spelledOut);
}

}  // namespace shaderkiln::opt
