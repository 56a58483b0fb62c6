#pragma once

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// Checks the invariants of `Block`, and that each value dominates its uses. Throws `std::logic_error`.
void verify(const Module& module);

}  // namespace shaderkiln::opt
