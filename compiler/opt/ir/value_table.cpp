#include "compiler/opt/ir/value_table.hpp"

#include <algorithm>

#include "compiler/base/hash.hpp"
#include "compiler/opt/ir/effects.hpp"
#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {
namespace {

uint32_t hashOf(const Instruction& instruction) {
    WordHash hash;
    hash.add(static_cast<uint32_t>(instruction.op) ^ instruction.type.number() << 12U);
    hash.add(instruction.detail.hash());
    if (isCommutative(instruction.op)) {
        hash.add(std::min(instruction.word(0), instruction.word(1)));
        hash.add(std::max(instruction.word(0), instruction.word(1)));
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
    return table_.findOrAdd(hashOf(instruction), [&](Id id) { return computeTheSame(module[id], instruction); });
}

}  // namespace shaderkiln::opt
