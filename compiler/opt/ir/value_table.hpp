#pragma once

#include <vector>

#include "compiler/opt/ir/instruction.hpp"

namespace shaderkiln::opt {

class Module;

/// Finds an instruction by what it computes: its opcode, type, flags, operands and `detail`. `a + b` is found as
/// `b + a`.
class ValueTable {
public:
    /// The id of an equal instruction, or a 0 that the caller must fill in before the next look-up.
    Id& find(const Module& module, const Instruction& instruction);

private:
    struct Entry {
        uint32_t hash = 0;
        Id id = 0;
    };

    void grow();

    std::vector<Entry> entries_ = std::vector<Entry>(256);  ///< Open addressing; at most half full.
    size_t count_ = 0;
};

}  // namespace shaderkiln::opt
