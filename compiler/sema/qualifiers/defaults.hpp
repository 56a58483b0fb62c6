#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

/// What declarations of that storage inherit.
Qualifiers& defaultsFor(Checker& checker, Storage storage);
/// Qualifiers and a semicolon.
void declareDefaults(Checker& checker, const WrittenQualifiers& written);
/// Applies the modes on the declaration of `variable`, or on none.
void applyModes(Checker& checker, const WrittenQualifiers& written, Name variable);

}  // namespace shaderkiln
