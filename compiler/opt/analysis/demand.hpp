#pragma once

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// A bit for each component of a vector. Any other value is needed as a whole if any bit is set.
using Demand = uint8_t;
inline constexpr Demand wholeValue = 0xF;

/// What of an operand is needed for those components of an instruction's result.
Demand demandOn(const Module& module, const Instruction& instruction, size_t operand, Demand ofResult);

}  // namespace shaderkiln::opt
