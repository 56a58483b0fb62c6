#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugin/base/system/files.hpp"
#include "plugin/model/recipe.hpp"

namespace shaderkiln {

/// A file or a folder, as the user names it.
struct SourceOptions {
    std::string path;
    std::optional<std::string> stage;
    std::vector<std::string> defines;
};

/// The stage is the one given, or else that of the file's name, or else that of its `#pragma shader_stage`. Only the
/// last reads from `files`. Throws `Failure` if there is none.
ProgramSource resolveSource(const SourceOptions& options, const Settings& settings, SourceFiles& files);

}  // namespace shaderkiln
