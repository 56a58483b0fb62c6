#pragma once

#include "plugin/pipeline/assemble.hpp"
#include "plugin/pipeline/cook.hpp"

namespace shaderkiln {

/// Translates each variant to the recipe's languages, through the cache, and adds the slots to its reflection. Returns
/// whether no error was added to `messages`.
bool translateProgram(const Recipe& recipe, BuiltProgram& built, Kitchen& kitchen, std::vector<Message>& messages);

}  // namespace shaderkiln
