#include "plugin/pipeline/recipe.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "depscan/paths.hpp"
#include "plugin/support/failure.hpp"
#include "plugin/support/text.hpp"

namespace shaderkiln {
namespace {

/// So that `./lit.vert` and `lit.frag` share a folder. ".." stays, since it may follow a symbolic link.
std::string tidyPath(const std::string& path) {
    if (path.find("..") != std::string::npos) return path;
    return std::filesystem::path(path).lexically_normal().generic_string();
}

void checkName(const std::string& name) {
    for (const std::string_view part : split(name, '/')) {
        if (part.empty() || part == "." || part == ".." || part.find_first_of("\\:\"\r\n") != std::string_view::npos) {
            fail("'{}' cannot name a program, because a program's name is also that of its folder", name);
        }
    }
}

void checkAxes(const Recipe& recipe) {
    const std::vector<Axis>& axes = recipe.settings.permutations;
    std::string sizes;
    for (const Axis& axis : axes) {
        if (std::ranges::count(axes, axis.name, &Axis::name) > 1) fail("'{}' is permuted twice", axis.name);
        if (std::set(axis.values.begin(), axis.values.end()).size() != axis.values.size()) {
            fail("the permutation of '{}' lists a value twice", axis.name);
        }
        appendItem(sizes, std::to_string(axis.values.size()), " x ");
    }
    if (const double count = countVariants(axes); count > variantLimit) {
        fail("the program '{}' would have {:.0f} variants ({}), and the limit is {}", recipe.program.name, count, sizes,
             variantLimit);
    }
}

}  // namespace

ProgramSource sourceAt(const std::string& path) {
    if (const std::optional<ShaderName> name = parseShaderName(path)) return {tidyPath(path), name->stage};
    if (extensionOf(path) == "hlsl") fail("'{}' is HLSL, and Shaderkiln compiles only GLSL", path);
    fail("the name '{}' gives no stage; end it in .vert, .frag, .comp, ... or in .vert.glsl", path);
}

void requireSpirv(const Recipe& recipe) {
    if (!recipe.settings.target.isSpirv()) fail("the target environment 'glsl' has no SPIR-V; it is for 'check'");
}

void checkRecipe(const Recipe& recipe) {
    checkName(recipe.program.name);
    checkAxes(recipe);
}

CompileOptions compileOptionsFor(const Settings& settings, const Variant& variant) {
    CompileOptions options;
    options.target = settings.target;
    options.defaultVersion = {settings.defaultVersion, settings.defaultVersion == 100 ? Profile::Es : Profile::None};
    options.includeDirectories = settings.includeDirectories;
    options.warnings = settings.warningsAsErrors ? WarningPolicy::AsErrors : WarningPolicy::Report;
    options.debugInfo.lines = settings.debugInfo;
    options.debugInfo.stripNames = settings.optimization != Optimization::None && !settings.debugInfo;

    // The last definition of a name wins, so a program can override a default, and an axis either.
    for (const std::vector<Define>* defines : {&settings.defines, &variant}) {
        for (const Define& define : *defines) {
            std::erase_if(options.macros, [&](const MacroOption& macro) { return macro.name == define.name; });
            options.macros.push_back({define.name, define.value});
        }
    }
    return options;
}

}  // namespace shaderkiln
