#include "compiler/compat/spirv_listing.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "compiler/base/format.hpp"
#include "compiler/lang/spirv_grammar.hpp"
#include "compiler/lang/spirv_instructions.hpp"

namespace shaderkiln {
namespace {

using spv::Op;
using spv::OperandKind;
using Words = std::span<const uint32_t>;

/// The module may be anyone's, so an instruction may lack operands.
uint32_t take(Words& words) {
    if (words.empty()) return 0;
    const uint32_t word = words.front();
    words = words.subspan(1);
    return word;
}

std::string takeString(Words& words) {
    std::string text;
    while (!words.empty()) {
        const uint32_t word = take(words);
        for (uint32_t shift = 0; shift < 32; shift += 8) {
            const auto character = static_cast<char>(word >> shift);
            if (character == '\0') return text;
            text += character;
        }
    }
    return text;
}

class Listing {
public:
    std::string instruction(Op op, Words words);

private:
    std::string idText(uint32_t id) const;
    void operand(OperandKind kind, Words& words, std::string& text);
    void enumerant(OperandKind kind, Words& words, std::string& text);
    std::string extendedInstruction(Words& words);
    void nameType(Op op, uint32_t id, Words operands);

    std::unordered_map<uint32_t, std::string> names_;
};

std::string Listing::idText(uint32_t id) const {
    const auto name = names_.find(id);
    return name == names_.end() || name->second.empty() ? std::to_string(id) : formatText("{}({})", id, name->second);
}

void Listing::enumerant(OperandKind kind, Words& words, std::string& text) {
    const uint32_t value = take(words);
    const lang::EnumerantInfo* zero = lang::findEnumerant(kind, 0);
    std::vector<uint32_t> parts = {value};
    if (zero && zero->isBit && value != 0) {
        parts.clear();
        for (uint32_t rest = value; rest != 0; rest &= rest - 1) parts.push_back(rest & (0 - rest));
    }
    std::vector<OperandKind> parameters;
    for (const uint32_t part : parts) {
        const lang::EnumerantInfo* info = lang::findEnumerant(kind, part);
        text += info ? formatText(" {}", info->name.view()) : formatText(" {}", part);
        if (info) parameters.insert(parameters.end(), info->parameters.begin(), info->parameters.end());
    }
    for (const OperandKind parameter : parameters) {
        if (!words.empty()) operand(parameter, words, text);
    }
}

void Listing::operand(OperandKind kind, Words& words, std::string& text) {
    switch (kind) {
        case OperandKind::IdRef:
        case OperandKind::IdScope:
        case OperandKind::IdMemorySemantics:
        case OperandKind::PairIdRefIdRef: text += " " + idText(take(words)); break;
        case OperandKind::LiteralString: text += formatText("  \"{}\"", takeString(words)); break;
        default: enumerant(kind, words, text);
    }
}

std::string Listing::extendedInstruction(Words& words) {
    const uint32_t set = take(words);
    const uint32_t number = take(words);
    const lang::EnumerantInfo* info =
        names_[set] == spv::standardSetName            ? lang::findEnumerant(OperandKind::Std450, number)
        : names_[set].starts_with(spv::debugSetPrefix) ? lang::findEnumerant(OperandKind::DebugOp, number)
                                                       : nullptr;
    return info ? formatText(" {} {}({})", idText(set), number, info->name.view())
                : formatText(" {} {}", idText(set), number);
}

void Listing::nameType(Op op, uint32_t id, Words operands) {
    const uint32_t first = take(operands);
    const auto width = [&] { return first == 32 ? std::string() : formatText("{}_t", first); };
    switch (op) {
        case Op::TypeBool: names_.try_emplace(id, "bool"); break;
        case Op::TypeInt: names_.try_emplace(id, "int" + width()); break;
        case Op::TypeFloat: names_.try_emplace(id, "float" + width()); break;
        case Op::TypePointer: names_.try_emplace(id, "ptr"); break;
        case Op::TypeStruct: names_.try_emplace(id, "struct"); break;
        case Op::TypeVector: {
            const std::string& component = names_[first];
            const size_t digits = std::min(component.find_first_of("0123456789"), component.size());
            const std::string bits = component.substr(digits, component.find('_') - digits);
            names_.try_emplace(id, formatText("{}{}vec{}", component.substr(0, 1), bits, take(operands)));
            break;
        }
        default: break;
    }
}

std::string Listing::instruction(Op op, Words words) {
    const lang::InstructionInfo* info = lang::findInstruction(op);
    std::span<const OperandKind> kinds;
    if (info) kinds = {info->operands.begin(), info->operands.end()};
    const auto takeIf = [&](OperandKind kind) {
        if (kinds.empty() || kinds.front() != kind || words.empty()) return uint32_t{0};
        kinds = kinds.subspan(1);
        return take(words);
    };
    const uint32_t type = takeIf(OperandKind::IdResultType);
    const uint32_t result = takeIf(OperandKind::IdResult);
    std::string text = formatText(
        "{:>16}{}{:>12} {}", result != 0 ? idText(result) : "", result != 0 ? ':' : ' ', type != 0 ? idText(type) : "",
        info ? std::string(info->name.view()) : formatText("Op{}", static_cast<uint32_t>(op)));
    nameType(op, result, words);

    Words rest = words;
    if (op == Op::ExtInst) {
        text += extendedInstruction(rest);
        kinds = kinds.last(1);
    }
    while (!rest.empty()) {
        operand(kinds.empty() ? OperandKind::LiteralInteger : kinds.front(), rest, text);
        if (kinds.size() > 1 || (!kinds.empty() && !info->lastRepeats)) kinds = kinds.subspan(1);
    }
    if (op == Op::Name) {
        const uint32_t id = take(words);
        names_[id] = takeString(words);
    } else if (op == Op::ExtInstImport) {
        names_[result] = takeString(words);
    }
    return text + '\n';
}

}  // namespace

std::string listSpirv(Words module) {
    std::string text =
        formatText("// Module Version {:x}\n// Generated by (magic number): {:x}\n// Id's are bound by {}\n\n",
                   module[1], module[2], module[3]);
    Listing listing;
    for (const spv::InstructionWords instruction : spv::Instructions(module))
        text += listing.instruction(instruction.op(), instruction.operands());
    return text;
}

}  // namespace shaderkiln
