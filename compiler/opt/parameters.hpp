#pragma once

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// Makes each function that is left take a pointer to a copy where a parameter has the `byPointerMarker`. This comes
/// after the rounds, which work faster and better on values. Returns whether there is anything to sweep.
bool passByPointer(Module& module);

}  // namespace shaderkiln::opt
