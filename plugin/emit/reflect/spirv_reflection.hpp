#pragma once

#include <span>

#include "plugin/emit/reflect/program_reflection.hpp"

namespace shaderkiln {

/// The interface of the entry points of any compiler's module, whose header is whole. What the module has no name for
/// is called by its id: `_12`. Throws `Failure` if the module is damaged.
ProgramReflection reflectSpirv(std::span<const uint32_t> words);

}  // namespace shaderkiln
