#include "compiler/opt/ir/value_table.hpp"

#include <algorithm>
#include <utility>

#include "compiler/base/hash.hpp"
#include "compiler/opt/ir/effects.hpp"
#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {
namespace {

uint32_t hashOf(const Instruction& instruction) {
    WordHash hash;
    hash.add(static_cast<uint32_t>(instruction.op) ^ instruction.type << 12U);
    hash.add(instruction.detail);
    if (isCommutative(instruction.op)) {
        hash.add(std::min(instruction[0], instruction[1]));
        hash.add(std::max(instruction[0], instruction[1]));
    } else {
        for (const Operand operand : instruction.operands()) hash.add(operand.word);
    }
    return hash.value();
}

bool computeTheSame(const Instruction& one, const Instruction& other) {
    if (one.op != other.op || one.type != other.type || one.flags != other.flags || one.detail != other.detail)
        return false;
    return std::ranges::equal(one.operands(), other.operands(), {}, &Operand::word, &Operand::word) ||
           (isCommutative(one.op) && one[0] == other[1] && one[1] == other[0]);
}

}  // namespace

Id& ValueTable::find(const Module& module, const Instruction& instruction) {
    if (2 * count_ >= entries_.size()) grow();
    const uint32_t hash = hashOf(instruction);
    const size_t mask = entries_.size() - 1;
    size_t index = hash & mask;
    for (; entries_[index].id != 0; index = (index + 1) & mask) {
        Entry& entry = entries_[index];
        if (entry.hash == hash && computeTheSame(module[entry.id], instruction)) return entry.id;
    }
    ++count_;
    entries_[index].hash = hash;
    return entries_[index].id;
}

void ValueTable::grow() {
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(entries_.size() * 4));
    const size_t mask = entries_.size() - 1;
    for (const Entry& entry : old) {
        if (entry.id == 0) continue;
        size_t index = entry.hash & mask;
        while (entries_[index].id != 0) index = (index + 1) & mask;
        entries_[index] = entry;
    }
}

}  // namespace shaderkiln::opt
