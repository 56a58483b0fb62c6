#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

void checkPacking(Checker& checker, const Qualifiers& qualifiers, SourceLoc loc);
/// The layout of a global variable or block. Gives an atomic counter its offset.
void checkLayout(Checker& checker, Variable& variable);
/// Where an atomic counter that has no `offset` goes.
void setNextCounterOffset(Checker& checker, const Qualifiers& qualifiers);
/// `qualifiers` is where those of its declaration stand.
void claimConstantId(Checker& checker, const Variable& variable, SourceLoc qualifiers);

}  // namespace shaderkiln
