#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Sizes a per-vertex input or output from the shader's layout, or checks the size that it has against it.
void sizeArrayedInterface(Checker& checker, const Variable& variable, SourceLoc loc);
/// GL_NV_mesh_shader: how many values a `perviewNV` output has.
uint32_t viewCount(const Checker& checker);
/// Sizes or checks the outermost dimension of `type`, which counts those.
void sizeViewDimension(Checker& checker, const Type& type, Name name, SourceLoc loc);
/// Sizes all per-vertex inputs and outputs so far, after the layout has changed.
void sizeArrayedInterfaces(Checker& checker, SourceLoc loc);

}  // namespace shaderkiln
