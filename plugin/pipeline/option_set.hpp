#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugin/pipeline/recipe.hpp"

namespace shaderkiln {

/// Settings as the command line, a project file or the plugin's host spells them. Several sets may be applied in turn:
/// lists add up, and other values replace.
struct OptionSet {
    /// Relative paths start here.
    std::string folder;

    std::vector<std::string> includeDirectories;
    std::vector<std::string> defines;       ///< `NAME=VALUE`, or `NAME` for `NAME=1`.
    std::vector<std::string> permutations;  ///< `NAME=A,B`.
    std::optional<std::string> targetEnvironment;
    std::optional<std::string> optimize;
    std::optional<int> defaultVersion;
    std::optional<bool> debugInfo;
    std::optional<bool> warningsAsErrors;
    std::optional<bool> validate;
    std::optional<bool> requireValidation;
    std::optional<std::string> validator;
    std::optional<bool> embed;

    /// Throws `Failure` for a wrong value.
    void applyTo(Settings& settings) const;
};

}  // namespace shaderkiln
