// `sema/qualifiers` collects qualifiers as they are written, checks where each may stand, and claims the locations and
// offsets that they name. `placement.cpp` has the table of those that glslang overlooks.

#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

void addQualifier(Checker& checker, WrittenQualifiers& written, const lang::Word& word, SourceLoc loc);
void beginLayout(Checker& checker, WrittenQualifiers& written, SourceLoc loc);
/// `value` is null for a bare name.
void addLayout(Checker& checker, WrittenQualifiers& written, Name name, const Expr* value, SourceLoc loc);
/// Settles `const`, `attribute` and `varying` for a global variable or block.
Qualifiers globalQualifiers(Checker& checker, const WrittenQualifiers& written);

}  // namespace shaderkiln
