#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

/// `invariant name;`
void qualifyExisting(Checker& checker, WrittenQualifiers written, Name name, SourceLoc loc);
/// Gives an unsized array a size, by declaring it again.
void resizeArray(Checker& checker, const Type& existing, const Type& declared, Name name, SourceLoc loc);
bool isBuiltinBlockName(Name name);
void redeclareBuiltin(Checker& checker, const WrittenQualifiers& written, const Variable& declared);
void redeclareBuiltinBlock(Checker& checker, Variable declared);

}  // namespace shaderkiln
