#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "plugin/model/variants.hpp"

/// The placeholders of `--module-file` and `--module-template`. cmake/installed/ShaderkilnFiles.cmake foresees the
/// plainest of these paths, since Ninja wants to know outputs before a build.
namespace shaderkiln {

using PlaceholderValues = std::function<std::optional<std::string>(std::string_view name)>;

/// Replaces each `@name@`, or `@name:upper@` and the like. Any other `@` stays. Throws `Failure` for a name without a
/// value, and says that it stands in `where`.
std::string expandPlaceholders(std::string_view text, const PlaceholderValues& valueOf, std::string_view where);

/// The source's folder from `root`, or empty if it is not below it.
std::string folderBelow(const std::string& root, const ProgramSource& source);

/// One source in one variant.
struct ModuleOfProgram {
    const Recipe& recipe;
    const ProgramSource& source;
    const Variant& variant;

    /// Of a placeholder that a path may have too.
    std::optional<std::string> valueOf(std::string_view name) const;
    /// The recipe must have a module file.
    std::string path() const;
    /// That path, less the folders that the modules of all programs have in common.
    std::string installedName() const;
};

}  // namespace shaderkiln
