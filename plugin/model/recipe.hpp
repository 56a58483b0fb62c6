#pragma once

#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/context/options.hpp"
#include "depscan/permutations.hpp"
#include "depscan/program.hpp"
#include "plugin/build/spirv/job.hpp"
#include "plugin/model/check.hpp"
#include "plugin/model/language.hpp"

namespace shaderkiln {

/// What it does not set is the program's.
struct NamedVariant {
    std::string name;
    Defines defines;
    std::optional<Target> target;
    std::optional<MinorVersion> spirvVersion;
    std::optional<Optimization> optimization;

    static auto fields(auto& self) {
        auto& [title, macros, environment, version, level] = self;
        return std::tie(title, macros, environment, version, level);
    }
};

enum class DebugLevel : uint8_t {
    None,
    Lines,   ///< `OpLine` and the source text.
    Source,  ///< NonSemantic.Shader.DebugInfo.100 with the source text.
    Split,   ///< That in a second module, and the shipped one stripped.
};
inline constexpr std::array<std::string_view, 4> debugLevelNames = {"none", "lines", "source", "split"};

/// The options of `add_shader_program()`.
struct Settings {
    std::vector<std::string> includeDirectories;
    Defines defines;
    std::vector<Axis> permutations;
    std::vector<Exclusion> exclusions;
    std::vector<NamedVariant> namedVariants;
    Target target;
    /// In place of the one that the target guarantees.
    std::optional<MinorVersion> spirvVersion;
    /// For a source without `#version`: 100 is GLSL ES, and 110 is desktop GLSL.
    int32_t defaultVersion = 110;
    Optimization optimization = Optimization::None;
    bool optimizesWithTools = false;
    /// Of our own optimizer.
    Passes disabledPasses;
    /// Only where a variant is optimized at all.
    bool optimizesAcrossStages = false;
    DebugLevel debugInfo = DebugLevel::None;
    /// Where optimizing or splitting would strip them.
    bool keepsNames = false;
    bool warningsAsErrors = false;
    /// What the specification forbids is an error, even if glslang accepts it.
    bool pedantic = false;
    /// glslang's `-R`: source for OpenGL is made to fit Vulkan.
    bool relaxedRules = false;
    Severities severities;
    bool validate = true;
    /// Large modules too.
    bool validatesAll = false;
    /// A module that could not be validated is an error.
    bool requireValidation = false;
    /// A `spirv-val`; empty for the linked validator.
    std::string validator;
    /// Sorted, and each once.
    std::vector<Language> translations;
    bool embed = false;
    bool embedC = false;
    std::string embedNamespace = "shaders";
    /// The modules' stable names lie beside the program's folder, and not in it.
    bool flat = false;

    static auto fields(auto& self) {
        auto& [folders, macros, axes, excluded, named, environment, spirv, language, level, tools, passes, across,
               debug, names, strict, literal, relaxed, levels, validated, thorough, required, judge, translated, asCpp,
               asC, space, beside] = self;
        return std::tie(folders, macros, axes, excluded, named, environment, spirv, language, level, tools, passes,
                        across, debug, names, strict, literal, relaxed, levels, validated, thorough, required, judge,
                        translated, asCpp, asC, space, beside);
    }
};

struct Destination {
    /// The program's own folder.
    std::string folder;
    /// Where its C++ and its C go, but for the extensions.
    std::string embedStem;
};

struct Recipe {
    /// These two and the files' contents decide the outputs.
    Program program;
    Settings settings;

    Destination destination;
    /// Nobody has said that the sources go together: they only have the same stem.
    bool isGuessed = false;
};

/// Throws `Failure` if a target is plain GLSL.
void requireSpirv(const Recipe& recipe);

/// Throws `Failure` for a name that cannot be a folder, or for variants that cannot be made.
void checkRecipe(const Recipe& recipe);

}  // namespace shaderkiln
