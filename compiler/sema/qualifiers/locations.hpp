#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Checks `location` and `component`, and that no other declaration has them.
void claimLocations(Checker& checker, const Variable& variable);

}  // namespace shaderkiln
