#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/placement.hpp"

namespace shaderkiln {

/// What a global's storage demands of its type and its other qualifiers.
void checkStorage(Checker& checker, Variable& variable);
/// The same for an input or output, or a member of such a block.
void checkInterfaceType(Checker& checker, const Qualifiers& qualifiers, const Type& type, SourceLoc loc, Site site);
void checkInvariant(Checker& checker, Storage storage, SourceLoc loc);
FlagSet flagsAllowedOn(Storage storage, const Type& type);

}  // namespace shaderkiln
