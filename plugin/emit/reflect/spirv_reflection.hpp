#pragma once

#include <span>
#include <vector>

#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

/// The interface of each entry point of any compiler's module, whose header is whole. What the module has no name for
/// is called by its id: `_12`. Throws `Failure` if the module is damaged.
std::vector<StageReflection> reflectSpirv(std::span<const uint32_t> words);

}  // namespace shaderkiln
