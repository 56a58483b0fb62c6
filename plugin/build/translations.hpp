#pragma once

#include "plugin/build/assemble.hpp"
#include "plugin/build/build_program.hpp"

namespace shaderkiln {

/// Translates each variant to the recipe's languages, through the cache, and adds the slots to its reflection. Returns
/// whether no error was added to `messages`.
bool translateProgram(const Recipe& recipe, BuiltProgram& built, Services& services, std::vector<Message>& messages);

}  // namespace shaderkiln
