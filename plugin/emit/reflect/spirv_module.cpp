#include "plugin/emit/reflect/spirv_module.hpp"

#include <algorithm>
#include <cstring>

#include "compiler/lang/spirv_instructions.hpp"
#include "plugin/base/failure.hpp"

namespace shaderkiln {
namespace {

using spv::Op;
using spv::OperandKind;

uint32_t withBytesReversed(uint32_t word) {
    return word << 24 | (word & 0xFF00U) << 8 | (word >> 8 & 0xFF00U) | word >> 24;
}

SpirvInstruction checked(spv::InstructionWords instruction) {
    if (!instruction.isWhole()) fail("an instruction has no length, or the module ends in the middle of it");
    return {instruction.op(), instruction.operands()};
}

/// Nothing for an instruction without a result, and for one that is newer than the grammar.
std::optional<uint32_t> resultOf(const SpirvInstruction& instruction) {
    const lang::InstructionInfo* info = lang::findInstruction(instruction.op);
    if (info == nullptr) return std::nullopt;
    size_t index = 0;
    for (const OperandKind kind : info->operands) {
        if (kind == OperandKind::IdResult) return instruction[index];
        ++index;
    }
    return std::nullopt;
}

/// Adds the operands that are ids, up to the first that is an enumerant. No global variable comes after one.
void addIds(const SpirvInstruction& instruction, std::set<uint32_t>& ids) {
    std::span<const uint32_t> rest = instruction.operands;
    if (const lang::InstructionInfo* info = lang::findInstruction(instruction.op)) {
        OperandKind last = OperandKind::IdRef;
        for (const OperandKind kind : info->operands) {
            if (rest.empty()) return;
            if (kind == OperandKind::IdRef) ids.insert(rest.front());
            rest = rest.subspan(1);
            last = kind;
        }
        if (!info->lastRepeats || (last != OperandKind::IdRef && last != OperandKind::PairIdRefIdRef)) return;
    }
    ids.insert(rest.begin(), rest.end());
}

}  // namespace

uint32_t SpirvInstruction::operator[](size_t index) const {
    if (index >= operands.size()) fail("an instruction with the opcode {} is too short", indexOf(op));
    return operands[index];
}

std::string SpirvInstruction::text(size_t index) const {
    const std::string_view bytes(reinterpret_cast<const char*>(from(index).data()), from(index).size_bytes());
    const size_t end = bytes.find('\0');
    if (end == std::string_view::npos) fail("a string has no end");
    return std::string(bytes.substr(0, end));
}

std::vector<uint32_t> wordsOfSpirvFile(std::string_view bytes) {
    if (bytes.empty()) fail("it is empty");
    std::vector<uint32_t> words((bytes.size() + 3) / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    if (words.front() == withBytesReversed(spv::magicNumber))
        std::ranges::transform(words, words.begin(), withBytesReversed);
    if (words.front() != spv::magicNumber) fail("it does not start with SPIR-V's magic number");
    if (bytes.size() % 4 != 0) fail("its {} bytes are no whole number of words", bytes.size());
    if (words.size() < spv::headerWords) fail("it ends within its header");
    return words;
}

void readRequirements(std::span<const uint32_t> words, StageReflection& reflection) {
    for (const spv::InstructionWords next : spv::Instructions(words)) {
        const SpirvInstruction instruction = checked(next);
        if (instruction.op == Op::Extension) {
            reflection.extensions.push_back(instruction.text(0));
        } else if (instruction.op == Op::Capability) {
            const lang::EnumerantInfo* known = lang::findEnumerant(OperandKind::Capability, instruction[0]);
            reflection.capabilities.push_back(known != nullptr ? std::string(known->name.view())
                                                               : std::to_string(instruction[0]));
        } else {
            break;
        }
    }
}

SpirvModule::SpirvModule(std::span<const uint32_t> words) : words_(words) {
    const uint32_t bound = words[3];
    std::vector<SpirvInstruction>* body = nullptr;
    for (const spv::InstructionWords next : spv::Instructions(words)) {
        const SpirvInstruction instruction = checked(next);
        if (const std::optional<Id> id = resultOf(instruction); id && (*id == 0 || *id >= bound)) {
            fail("the id {} is outside the header's bound of {}", *id, bound);
        }
        if (instruction.op == Op::Function) {
            body = &functions_[instruction[1]];
        } else if (instruction.op == Op::FunctionEnd) {
            body = nullptr;
        } else if (body != nullptr) {
            body->push_back(instruction);
        } else {
            index(instruction);
        }
    }
    if (body != nullptr) fail("it ends in the middle of a function");
}

void SpirvModule::index(const SpirvInstruction& instruction) {
    globals_.push_back(instruction);
    const auto decorate = [&](const Subject& subject, size_t at) {
        const std::span<const uint32_t> values = instruction.from(at + 1);
        decorations_[{subject, static_cast<spv::Decoration>(instruction[at])}] = values.empty() ? 0 : values.front();
    };
    switch (instruction.op) {
        case Op::Name: names_[{instruction[0], whole}] = instruction.text(1); break;
        case Op::MemberName: names_[{instruction[0], instruction[1]}] = instruction.text(2); break;
        case Op::Decorate:
        case Op::DecorateId: decorate({instruction[0], whole}, 1); break;
        case Op::MemberDecorate: decorate({instruction[0], instruction[1]}, 2); break;
        default:
            if (const std::optional<Id> id = resultOf(instruction);
                id && !definitions_.emplace(*id, instruction).second) {
                fail("the id {} is defined twice", *id);
            }
    }
}

const SpirvInstruction& SpirvModule::definition(Id id) const {
    const auto found = definitions_.find(id);
    if (found == definitions_.end()) fail("the id {} is never defined, or by an instruction that is not known", id);
    return found->second;
}

std::string SpirvModule::name(Id id, std::optional<uint32_t> member) const {
    const auto found = names_.find({id, member.value_or(whole)});
    return found == names_.end() ? "" : found->second;
}

std::optional<uint32_t> SpirvModule::decoration(Id id, spv::Decoration kind, std::optional<uint32_t> member) const {
    const auto found = decorations_.find({{id, member.value_or(whole)}, kind});
    return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<uint32_t> SpirvModule::valueOf(Id constant) const {
    const SpirvInstruction& instruction = definition(constant);
    const bool hasValue = instruction.op == Op::Constant || instruction.op == Op::SpecConstant;
    return hasValue ? std::optional(instruction[2]) : std::nullopt;
}

std::set<SpirvModule::Id> SpirvModule::idsReachedFrom(Id function) const {
    std::set<Id> ids;
    std::set<Id> visited = {function};
    for (std::vector<Id> pending = {function}; !pending.empty();) {
        const auto body = functions_.find(pending.back());
        if (body == functions_.end()) fail("the function {} is missing", pending.back());
        pending.pop_back();
        for (const SpirvInstruction& instruction : body->second) {
            addIds(instruction, ids);
            if (instruction.op == Op::FunctionCall && visited.insert(instruction[2]).second)
                pending.push_back(instruction[2]);
        }
    }
    return ids;
}

}  // namespace shaderkiln
