// What steers the optimizer: the caller's options here, a stage's trim, and the budgets. The compiler's options and the
// caches' keys include these, so this folder holds plain values and includes nothing else of the optimizer.

#pragma once

#include <cstdint>

#include "compiler/base/enum_set.hpp"

namespace shaderkiln {

enum class Optimization : uint8_t { None, Performance, Size };

/// What can be switched off on its own. docs/optimizer.md says what each does.
enum class Pass : uint8_t {
    Inline,
    Split,
    Ssa,
    Forward,
    Fold,
    Algebra,
    Composites,
    Number,
    Branches,
    Select,
    Unroll,
    DeadCode,
    MergeBlocks,
};
inline constexpr size_t passCount = indexOf(Pass::MergeBlocks) + 1;
using Passes = EnumSet<Pass>;

struct OptimizerOptions {
    Optimization level = Optimization::None;
    Passes disabledPasses;
    /// Keeps the resources that no code uses.
    bool preserveBindings = false;
    /// Checks the representation's invariants after each step, as a debug build always does. A fault is thrown as
    /// `std::logic_error`.
    bool checksInvariants = false;
};

}  // namespace shaderkiln
