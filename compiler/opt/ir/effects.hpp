#pragma once

#include "compiler/lang/spirv_grammar.hpp"
#include "compiler/opt/ir/instruction.hpp"

namespace shaderkiln::opt {

/// By the opcode alone. A load's depends on its pointer too, and is settled when it is rebuilt.
Effect effectOf(const lang::InstructionInfo& instruction);
Effect effectOf(spv::Std450 function);

bool isCommutative(Op op);

}  // namespace shaderkiln::opt
