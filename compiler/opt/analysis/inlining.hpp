#pragma once

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

enum class Inlining : uint8_t {
    None,
    Sparing,  ///< Only where the module does not grow.
    Full,     ///< Within the budget.
};

/// Puts the functions in their order, flags the calls that are to be inlined, and says which functions are then still
/// needed. Returns whether `Sparing` would inline less.
bool planInlining(Module& module, Inlining inlining);

}  // namespace shaderkiln::opt
