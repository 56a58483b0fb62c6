#include "compiler/opt/ir/encoder.hpp"

#include <algorithm>

#include "compiler/lang/spirv_format.hpp"
#include "compiler/opt/ir/decorations.hpp"

namespace shaderkiln::opt {

size_t Encoder::start(Words& words, Op op) {
    words.push_back(static_cast<uint32_t>(op));
    return words.size() - 1;
}

void Encoder::append(Words& words, std::span<const Operand> operands) {
    for (const Operand operand : operands) words.push_back(operand.isId ? numberOf(operand.id()) : operand.word);
}

void Encoder::finish(Words& words, size_t start) {
    const size_t count = words.size() - start;
    longestInstruction_ = std::max(longestInstruction_, count);
    words[start] |= static_cast<uint32_t>(count) << 16U;
}

void Encoder::write(Words& words, Op op, std::initializer_list<uint32_t> numbers) {
    const size_t first = start(words, op);
    for (const uint32_t number : numbers) words.push_back(number);
    finish(words, first);
}

void Encoder::write(Words& words, Id id) {
    const Instruction& instruction = module_[id];
    const bool isSpelledOut = instruction.op == Op::Nop;
    const size_t first = start(words, isSpelledOut ? instruction.as<Op>(0) : instruction.op);
    if (instruction.type != none) words.push_back(numberOf(instruction.type));
    if (instruction.hasResult()) words.push_back(numberOf(id));
    append(words, instruction.operands().subspan(isSpelledOut ? 1 : 0));
    finish(words, first);
    if (instruction.hasResult()) annotate(id);
}

void Encoder::annotate(Id id) {
    const Instruction& subject = module_[id];
    if (subject.flags.empty() && subject.origin == none) return;
    for (const auto& [flag, decoration] : flagDecorations) {
        if (subject.has(flag)) write(decorations, Op::Decorate, {numberOf(id), static_cast<uint32_t>(decoration)});
    }
    for (const auto& entry : module_.annotationsOf(subject.origin)) {
        const Instruction& annotation = module_[entry.second];
        Words& words = annotation.op == Op::Name || annotation.op == Op::MemberName ? names : decorations;
        const size_t first = start(words, annotation.op);
        words.push_back(numberOf(id));
        append(words, annotation.operands().subspan(1));
        finish(words, first);
    }
}

void Encoder::useAll(std::span<const Operand> operands) {
    for (const Operand operand : operands) {
        if (operand.isId) numberOf(operand.id());
    }
}

void Encoder::closeOverGlobals() {
    while (!unvisitedGlobals_.empty()) {
        const Instruction& global = module_[unvisitedGlobals_.back()];
        unvisitedGlobals_.pop_back();
        if (global.type != none) numberOf(global.type);
        useAll(global.operands());
        for (const auto& entry : module_.annotationsOf(global.origin))
            useAll(module_[entry.second].operands().subspan(1));
    }
}

bool Encoder::exceedsLimits() const {
    return longestInstruction_ > spv::mostWordsInInstruction || bound() > spv::highestBound;
}

}  // namespace shaderkiln::opt
