#pragma once

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// Removes the functions, variables, instructions, components and constructs on which no effect depends, or nothing at
/// all with `keepsEverything`. Either way, no operand is a replaced phi afterwards. Returns whether it has made
/// components unneeded, which another round can simplify.
bool sweep(Module& module, bool keepsEverything);

}  // namespace shaderkiln::opt
