#include "plugin/pipeline/option_set.hpp"

#include "depscan/paths.hpp"
#include "plugin/support/failure.hpp"
#include "plugin/support/option_values.hpp"
#include "plugin/support/text.hpp"

namespace shaderkiln {
namespace {

Axis parseAxis(const std::string& text) {
    const MacroOption definition = parseDefinition(text, "");
    const std::string values = definition.value.value_or("");
    if (values.empty()) fail("the permutation '{}' needs values, as in {}=0,1", text, definition.name);
    Axis axis{definition.name};
    for (const std::string_view value : split(values, ',')) axis.values.emplace_back(value);
    return axis;
}

Target parseTarget(const std::string& text) {
    if (text == "glsl") return {Api::Glsl};
    const std::optional<Target> target = parseTargetEnvironment(text);
    if (!target) fail("'{}' is no target environment; choose vulkan1.0 to vulkan1.4, opengl, or glsl", text);
    return *target;
}

Optimization parseOptimization(const std::string& text) {
    const std::string level = lowerCase(text);
    if (level == "none") return Optimization::None;
    if (level == "performance") return Optimization::Performance;
    if (level == "size") return Optimization::Size;
    fail("'{}' is no way to optimize; choose none, performance or size", text);
}

}  // namespace

void OptionSet::applyTo(Settings& settings) const {
    for (const std::string& path : includeDirectories) settings.includeDirectories.push_back(joinPath(folder, path));
    for (const std::string& text : defines) {
        MacroOption definition = parseDefinition(text, "1");
        settings.defines.push_back({std::move(definition.name), definition.value.value_or("")});
    }
    for (const std::string& text : permutations) settings.permutations.push_back(parseAxis(text));
    if (targetEnvironment) settings.target = parseTarget(*targetEnvironment);
    if (optimize) settings.optimization = parseOptimization(*optimize);
    settings.defaultVersion = defaultVersion.value_or(settings.defaultVersion);
    settings.debugInfo = debugInfo.value_or(settings.debugInfo);
    settings.warningsAsErrors = warningsAsErrors.value_or(settings.warningsAsErrors);
    settings.validate = validate.value_or(settings.validate);
    settings.requireValidation = requireValidation.value_or(settings.requireValidation);
    // A bare name is looked for on the path.
    if (validator) settings.validator = folderOf(*validator).empty() ? *validator : joinPath(folder, *validator);
    settings.embed = embed.value_or(settings.embed);
}

}  // namespace shaderkiln
