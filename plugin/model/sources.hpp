#pragma once

#include "plugin/model/item_words.hpp"
#include "plugin/model/recipe.hpp"

namespace shaderkiln {

/// The stage is the source's own, or else that of the settings, or else that of the file's name, or else that of its
/// `#pragma shader_stage`. Only the last reads from `files`. Throws `Failure` if there is none.
ProgramSource resolveSource(const SourceOptions& options, const Settings& settings, SourceFiles& files);

}  // namespace shaderkiln
