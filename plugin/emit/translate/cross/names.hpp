#pragma once

#include "plugin/emit/translate/cross/cross_module.hpp"

namespace shaderkiln {

/// Appends `_` to each name that the language or SPIRV-Cross has a meaning for. SPIRV-Cross knows only some of them, so
/// a function `frac` would capture the calls that `fract` becomes.
void avoidReservedNames(CrossModule& module, std::span<const uint32_t> words);

}  // namespace shaderkiln
