#pragma once

#include <optional>

#include "compiler/opt/analysis/usage.hpp"

namespace shaderkiln::opt {

/// How a loop runs, known at compile time.
struct Trips {
    /// The test that ends it: `if (...) break;` in the body or the continuing block.
    BlockId testBlock;
    size_t testPosition = 0;
    BlockId breakingArm;
    /// How often the back edge is taken.
    uint32_t repeats = 0;
};

using Values = IndexedVector<Id, Id>;

/// Of a loop that can be unrolled within its budget, and that either asks for it or does not grow by it. Runs the test
/// and the steps of the variables that it reads. `values` has what the ids before the loop stand for, if that is known.
std::optional<Trips> countTrips(Module& module, const Instruction& loop, const LoopUse& use, const Values* values);

}  // namespace shaderkiln::opt
