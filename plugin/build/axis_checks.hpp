#pragma once

#include <span>
#include <vector>

#include "plugin/build/compile.hpp"

namespace shaderkiln {

/// Finds the macros whose values the sources cannot tell apart, so that a variant is not what its name says. `reads` is
/// that of all `variants` together. Returns whether no error was added to `messages`.
bool checkVaryingMacros(const Recipe& recipe, std::span<const Variant> variants, const MacroReads& reads,
                        std::vector<Message>& messages);

}  // namespace shaderkiln
