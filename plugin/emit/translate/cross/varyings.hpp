#pragma once

#include <span>

#include "plugin/emit/translate/cross/cross_module.hpp"

namespace shaderkiln {

/// Vulkan matches stages by location, and takes the interpolation from the input. Older OpenGL matches by name, and
/// wants both sides alike. So each varying is named after its place, `vert_out2`, and gets its reader's qualifiers.
void matchVaryingsByName(std::span<CrossModule> stages);

}  // namespace shaderkiln
