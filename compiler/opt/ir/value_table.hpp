#pragma once

#include "compiler/base/hash_table.hpp"
#include "compiler/opt/ir/instruction.hpp"

namespace shaderkiln::opt {

class Module;

/// Finds an instruction by what it computes: its opcode, type, flags, operands and `detail`. `a + b` is found as
/// `b + a`.
class ValueTable {
public:
    /// The id of an equal instruction, or a `none` that the caller must fill in before the next look-up.
    Id& find(const Module& module, const Instruction& instruction);

private:
    HashTable<Id, 2048> table_;
};

}  // namespace shaderkiln::opt
