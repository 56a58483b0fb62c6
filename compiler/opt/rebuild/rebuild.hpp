// A round of the optimizer. It copies the code in place of changing it, so that inlining, unrolling and following a
// known branch are all just a choice of what to copy next, and no use ever has to be found and replaced.
//
// The walk follows the order of the code, and knows each variable's value where it stands (`slots.hpp`). Marks in that
// state must nest as the constructs do; `loops.cpp` works through an example.

#pragma once

#include "compiler/opt/ir/module.hpp"
#include "compiler/opt/settings/options.hpp"

namespace shaderkiln::opt {

/// What the rounds have done so far.
struct Progress {
    uint64_t unrolledSize = 0;
    /// The latest round has found something that only another can make use of.
    bool invitesAnotherRound = false;
};

/// One round: copies each function that is needed, in the order of its code, and does every transformation on the way.
/// The copies have dead code, and refer to replaced phis, until they are swept.
void rebuild(Module& module, Passes disabled, Progress& progress);

}  // namespace shaderkiln::opt
