#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Sizes a per-vertex input or output from the shader's layout, or checks the size that it has against it.
void sizeArrayedInterface(Checker& checker, const Variable& variable, SourceLoc loc);
/// The same for all so far, after the layout has changed.
void sizeArrayedInterfaces(Checker& checker, SourceLoc loc);

}  // namespace shaderkiln
