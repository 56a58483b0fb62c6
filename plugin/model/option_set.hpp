#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugin/model/recipe.hpp"

namespace shaderkiln {

struct VariantOptions {
    std::string name;
    std::vector<std::string> defines;
    std::optional<std::string> targetEnvironment;
    std::optional<std::string> targetSpirv;
    std::optional<std::string> optimize;
};

/// Settings as the command line, a project file or the plugin's host spells them. Several sets may be applied in turn:
/// lists add up, and other values replace.
struct OptionSet {
    /// Relative paths start here.
    std::string folder;

    std::vector<std::string> includeDirectories;
    std::vector<std::string> defines;       ///< `NAME=VALUE`, or `NAME` for `NAME=1`.
    std::vector<std::string> permutations;  ///< `NAME=A,B`; `NAME?=A,B` may also be undefined; `NAME` is `NAME?=1`.
    std::vector<Exclusion> exclusions;
    std::vector<VariantOptions> variants;
    std::optional<std::string> targetEnvironment;
    std::optional<std::string> targetSpirv;
    std::optional<std::string> optimize;
    /// Holds unless some set has `optimize`. A build system passes its configuration's level.
    std::optional<std::string> defaultOptimize;
    std::optional<std::string> optimizer;
    std::vector<std::string> disabledPasses;
    std::optional<bool> acrossStages;
    std::optional<int> defaultVersion;
    std::optional<DebugLevel> debugInfo;
    std::optional<bool> keepNames;
    std::optional<bool> warningsAsErrors;
    std::optional<bool> pedantic;
    std::optional<bool> relaxedRules;
    std::vector<std::string> severities;  ///< `ID=error`.
    std::optional<bool> validate;
    std::optional<bool> requireValidation;
    std::optional<std::string> validator;
    std::vector<std::string> translations;  ///< `essl`, or several: `essl,msl21`.
    std::optional<bool> embed;
    std::optional<bool> embedC;
    std::optional<std::string> embedNamespace;
    std::optional<bool> flat;

    // These two choose the programs, and are no settings of one.
    std::optional<bool> single;
    std::optional<std::string> stage;
};

/// Applies each in turn. Throws `Failure` for a wrong value.
Settings applyOptions(const std::vector<const OptionSet*>& sets, Settings settings = {});

/// One of `debugLevelNames`, in any letter case.
std::optional<DebugLevel> debugLevelNamed(std::string_view name);

/// Each is `NAME=VALUE` or `NAME`. Throws `Failure` for anything else.
Defines parseDefines(const std::vector<std::string>& texts);

/// `FOG=1,!UV,SKIN`: one has that value, one is undefined, and one has any value. Throws `Failure`.
Exclusion parseExclusion(const std::string& text);

}  // namespace shaderkiln
