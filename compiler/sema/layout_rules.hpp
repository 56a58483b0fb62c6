#pragma once

#include "compiler/sema/checker.hpp"

namespace shaderkiln {

// layout_rules.cpp
void checkPacking(Checker& checker, const Qualifiers& qualifiers, SourceLoc loc);
/// The layout of a global variable or block. Gives an atomic counter its offset.
void checkLayout(Checker& checker, Variable& variable);
/// Where an atomic counter that has no `offset` goes.
void setNextCounterOffset(Checker& checker, const Qualifiers& qualifiers);
void claimConstantId(Checker& checker, const Variable& variable);

// locations.cpp
/// Checks `location` and `component`, and that no other declaration has them.
void claimLocations(Checker& checker, const Variable& variable);

// feedback.cpp
void inheritOutputDefaults(Checker& checker, Qualifiers& qualifiers);
void recordFeedbackStride(Checker& checker, const Qualifiers& qualifiers, SourceLoc loc);
/// Gives a block's members their offsets, and checks that captured outputs are aligned and do not overlap.
void claimFeedback(Checker& checker, Variable& variable);

// storage_rules.cpp
/// What a global's storage demands of its type and its other qualifiers.
void checkStorage(Checker& checker, Variable& variable);
/// The same for an input or output, or a member of such a block.
void checkInterfaceType(Checker& checker, const Qualifiers& qualifiers, const Type& type, SourceLoc loc, bool isMember);
void checkInvariant(Checker& checker, Storage storage, SourceLoc loc);
FlagSet flagsAllowedOn(Storage storage, const Type& type);

}  // namespace shaderkiln
