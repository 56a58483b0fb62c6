#pragma once

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// The constant that a computation on constants gives, or none.
Id foldConstants(Module& module, const Instruction& instruction);

}  // namespace shaderkiln::opt
