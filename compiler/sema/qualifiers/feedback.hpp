#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

void inheritOutputDefaults(Checker& checker, Qualifiers& qualifiers);
void recordFeedbackStride(Checker& checker, const Qualifiers& qualifiers, SourceLoc loc);
/// Gives a block's members their offsets, and checks that captured outputs are aligned and do not overlap.
void claimFeedback(Checker& checker, Variable& variable);

}  // namespace shaderkiln
