#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "compiler/options.hpp"
#include "depscan/permutations.hpp"
#include "depscan/program.hpp"
#include "plugin/spirv/job.hpp"

namespace shaderkiln {

/// The options of `add_shader_program()`.
struct Settings {
    std::vector<std::string> includeDirectories;
    std::vector<Define> defines;
    std::vector<Axis> permutations;
    Target target;
    /// For a source without `#version`: 100 is GLSL ES, and 110 is desktop GLSL.
    int32_t defaultVersion = 110;
    Optimization optimization = Optimization::None;
    bool debugInfo = false;
    bool warningsAsErrors = false;
    bool validate = true;
    /// A module that could not be validated is an error.
    bool requireValidation = false;
    /// A `spirv-val`; empty for the linked validator.
    std::string validator;
    bool embed = false;

    static auto fields(auto& self) {
        auto& [folders, macros, axes, environment, language, level, debug, strict, validated, required, judge,
               embedded] = self;
        return std::tie(folders, macros, axes, environment, language, level, debug, strict, validated, required, judge,
                        embedded);
    }
};

/// Everything but the files' contents that decides a program's outputs.
struct Recipe {
    Program program;
    Settings settings;
};

/// Throws `Failure` unless the file's name gives its stage.
ProgramSource sourceAt(const std::string& path);

/// Throws `Failure` if the target is plain GLSL.
void requireSpirv(const Recipe& recipe);

/// Throws `Failure` for a name that cannot be a folder, an axis that repeats itself, or too many variants.
void checkRecipe(const Recipe& recipe);

CompileOptions compileOptionsFor(const Settings& settings, const Variant& variant);

}  // namespace shaderkiln
