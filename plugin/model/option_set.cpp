#include "plugin/model/option_set.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "compiler/base/text.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/base/option_values.hpp"
#include "plugin/base/text.hpp"
#include "plugin/emit/embed/spelling.hpp"

namespace shaderkiln {
namespace {

/// A comma within brackets separates nothing, unless the brackets do not pair up.
std::vector<std::string_view> splitOutsideBrackets(std::string_view text) {
    std::vector<std::string_view> pieces;
    size_t start = 0;
    int depth = 0;
    for (size_t at = 0; at < text.size() && depth >= 0; ++at) {
        if (text[at] == '(' || text[at] == '[' || text[at] == '{') ++depth;
        if (text[at] == ')' || text[at] == ']' || text[at] == '}') --depth;
        if (text[at] != ',' || depth != 0) continue;
        pieces.push_back(text.substr(start, at - start));
        start = at + 1;
    }
    pieces.push_back(text.substr(start));
    return depth == 0 ? pieces : split(text, ',');
}

Axis parseAxis(std::string text) {
    if (text.find('=') == std::string::npos) text += text.ends_with('?') ? "=1" : "?=1";
    const size_t equals = text.find('=');
    const bool mayBeUndefined = equals > 0 && text[equals - 1] == '?';
    if (mayBeUndefined) text.erase(equals - 1, 1);

    const MacroOption definition = parseDefinition(text, "");
    const std::string values = definition.value.value_or("");
    if (values.empty()) fail("the permutation '{}' needs values, as in {}=0,1", text, definition.name);
    Axis axis{definition.name};
    if (mayBeUndefined) axis.values.emplace_back();
    for (const std::string_view value : splitOutsideBrackets(values)) axis.values.emplace_back(value);
    return axis;
}

MinorVersion parseSpirvVersion(const std::string& text) {
    for (const std::string_view prefix : {"spv", "spirv", ""}) {
        if (const auto version = parseMinorVersion(text, prefix, Target::newestSpirv)) return *version;
    }
    fail("'{}' is no version of SPIR-V; choose spv1.0 to spv1.{}", text, Target::newestSpirv.minor);
}

Target parseTarget(const std::string& text) {
    if (text == "glsl") return {Api::Glsl};
    const std::optional<Target> target = parseTargetEnvironment(text);
    if (!target) fail("'{}' is no target environment; choose vulkan1.0 to vulkan1.4, opengl, or glsl", text);
    return *target;
}

Optimization parseOptimization(const std::string& text) {
    const std::string level = toLower(text);
    if (level == "none") return Optimization::None;
    if (level == "performance") return Optimization::Performance;
    if (level == "size") return Optimization::Size;
    fail("'{}' is no way to optimize; choose none, performance or size", text);
}

NamedVariant parseVariant(const VariantOptions& options) {
    NamedVariant variant{options.name, parseDefines(options.defines)};
    if (options.targetEnvironment) variant.target = parseTarget(*options.targetEnvironment);
    if (variant.target && !variant.target->isSpirv())
        fail("the variant '{}' cannot have the target environment 'glsl'", options.name);
    if (options.targetSpirv) variant.spirvVersion = parseSpirvVersion(*options.targetSpirv);
    if (options.optimize) variant.optimization = parseOptimization(*options.optimize);
    return variant;
}

void applyLists(const OptionSet& options, Settings& settings) {
    for (const std::string& path : options.includeDirectories)
        settings.includeDirectories.push_back(joinPath(options.folder, path));
    for (Define& definition : parseDefines(options.defines)) settings.defines.push_back(std::move(definition));
    for (const std::string& text : options.permutations) settings.permutations.push_back(parseAxis(text));
    settings.exclusions.insert(settings.exclusions.end(), options.exclusions.begin(), options.exclusions.end());
    for (const VariantOptions& variant : options.variants) settings.namedVariants.push_back(parseVariant(variant));
    for (const std::string& name : options.disabledPasses) settings.disabledPasses.add(parsePass(name));
    for (const std::string& text : options.severities) settings.severities.set(text);
    for (const std::string& text : options.translations) {
        for (const std::string_view word : split(text, ',')) {
            const Language language = Language::parse(word);
            const auto place = std::ranges::lower_bound(settings.translations, language);
            if (place == settings.translations.end() || *place != language)
                settings.translations.insert(place, language);
        }
    }
}

void applyValues(const OptionSet& options, Settings& settings) {
    if (options.targetEnvironment) settings.target = parseTarget(*options.targetEnvironment);
    if (options.targetSpirv) settings.spirvVersion = parseSpirvVersion(*options.targetSpirv);
    if (options.optimize) settings.optimization = parseOptimization(*options.optimize);
    if (options.optimizer) settings.optimizesWithTools = namesSpirvTools(*options.optimizer);
    if (const std::optional<std::string>& program = options.validator) {
        // A bare name is looked for on the path.
        settings.validator = folderOf(*program).empty() ? *program : joinPath(options.folder, *program);
    }
    if (options.embedNamespace) checkEmbedNamespace(*options.embedNamespace);
    settings.embedNamespace = options.embedNamespace.value_or(settings.embedNamespace);
    settings.optimizesAcrossStages = options.acrossStages.value_or(settings.optimizesAcrossStages);
    settings.keepsNames = options.keepNames.value_or(settings.keepsNames);
    settings.defaultVersion = options.defaultVersion.value_or(settings.defaultVersion);
    settings.debugInfo = options.debugInfo.value_or(settings.debugInfo);
    settings.warningsAsErrors = options.warningsAsErrors.value_or(settings.warningsAsErrors);
    settings.pedantic = options.pedantic.value_or(settings.pedantic);
    settings.relaxedRules = options.relaxedRules.value_or(settings.relaxedRules);
    settings.validate = options.validate.value_or(settings.validate);
    settings.validatesAll = options.validate.value_or(settings.validatesAll);
    settings.requireValidation = options.requireValidation.value_or(settings.requireValidation);
    settings.embed = options.embed.value_or(settings.embed);
    settings.embedC = options.embedC.value_or(settings.embedC);
    settings.flat = options.flat.value_or(settings.flat);
}

}  // namespace

Settings applyOptions(const std::vector<const OptionSet*>& sets, Settings settings) {
    for (const OptionSet* options : sets) {
        if (options->defaultOptimize) settings.optimization = parseOptimization(*options->defaultOptimize);
    }
    for (const OptionSet* options : sets) {
        applyLists(*options, settings);
        applyValues(*options, settings);
    }
    return settings;
}

std::optional<DebugLevel> debugLevelNamed(std::string_view name) {
    const auto found = std::ranges::find(debugLevelNames, toLower(name));
    if (found == debugLevelNames.end()) return std::nullopt;
    return static_cast<DebugLevel>(found - debugLevelNames.begin());
}

Defines parseDefines(const std::vector<std::string>& texts) {
    Defines defines;
    for (const std::string& text : texts) {
        MacroOption definition = parseDefinition(text, "1");
        defines.push_back(
            {std::move(definition.name), definition.value.value_or(""), text.find('=') == std::string::npos});
    }
    return defines;
}

Exclusion parseExclusion(const std::string& text) {
    Exclusion exclusion;
    for (std::string_view item : splitOutsideBrackets(text)) {
        item.remove_prefix(std::min(item.find_first_not_of(' '), item.size()));
        const size_t equals = item.find('=');
        const bool isNegated = item.starts_with('!') && equals == std::string_view::npos;
        MacroTest test{std::string(item.substr(0, equals).substr(isNegated ? 1 : 0)), !isNegated};
        if (equals != std::string_view::npos) test.value = item.substr(equals + 1);
        if (!isIdentifier(withoutParameters(test.name))) {
            fail("the exclusion '{}' must be a list of NAME=VALUE, NAME and !NAME, as in FOG=1,!UV", text);
        }
        exclusion.push_back(std::move(test));
    }
    return exclusion;
}

}  // namespace shaderkiln
