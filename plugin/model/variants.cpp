#include "plugin/model/variants.hpp"

#include <algorithm>
#include <set>

#include "plugin/base/text.hpp"
#include "plugin/model/option_parsers.hpp"
#include "plugin/model/output_files.hpp"

namespace shaderkiln {
namespace {

std::vector<std::string> namesOf(std::span<const Axis> axes) {
    std::vector<std::string> names;
    for (const Axis& axis : axes) names.emplace_back(withoutParameters(axis.name));
    return names;
}

bool isExcluded(const Defines& defines, const Settings& settings) {
    return std::ranges::any_of(settings.exclusions, [&](const Exclusion& exclusion) {
        return std::ranges::all_of(exclusion, [&](const MacroTest& test) { return test.passes(defines); });
    });
}

/// A variant that chooses its own environment does not inherit a SPIR-V version that was meant for another.
Target targetOf(const NamedVariant& named, const Settings& settings) {
    Target target = named.target.value_or(settings.target);
    if (!named.target) target.spirv = settings.spirvVersion.value_or(target.spirv);
    target.spirv = named.spirvVersion.value_or(target.spirv);
    // Plain GLSL is for checking, and then stands for the whole program.
    return settings.target.isSpirv() ? target : settings.target;
}

}  // namespace

std::vector<Variant> variantsOf(const Settings& settings) {
    const std::vector<Defines> combinations = combinationsOf(settings.permutations);
    const std::vector<NamedVariant> nameless(1);
    std::vector<Variant> variants;
    for (const NamedVariant& named : settings.namedVariants.empty() ? nameless : settings.namedVariants) {
        Variant start{named.name, {}, targetOf(named, settings), named.optimization.value_or(settings.optimization)};
        define(start.defines, named.defines);
        undefine(start.defines, namesOf(settings.permutations));
        for (const Defines& combination : combinations) {
            Variant variant = start;
            define(variant.defines, combination);
            if (!isExcluded(variant.defines, settings)) variants.push_back(std::move(variant));
        }
    }
    return variants;
}

std::vector<std::string> varyingMacrosOf(const Settings& settings) {
    std::vector<std::string> names = namesOf(settings.permutations);
    std::set<std::string> known(names.begin(), names.end());
    for (const NamedVariant& named : settings.namedVariants) {
        for (const Define& definition : named.defines) {
            const std::string_view name = withoutParameters(definition.name);
            if (known.emplace(name).second) names.emplace_back(name);
        }
    }
    return names;
}

std::string describe(const Variant& variant) {
    std::string text = variant.name;
    if (!variant.defines.empty()) appendItem(text, describe(variant.defines), " ");
    return text;
}

std::vector<ModuleForm> formsFor(const Settings& settings) {
    std::vector<ModuleForm> forms = {ModuleForm::Shipped};
    if (settings.debugInfo == DebugLevel::Split) forms.push_back(ModuleForm::Debug);
    if (!settings.translations.empty()) forms.push_back(ModuleForm::Named);
    return forms;
}

DebugInfo debugInfoFor(const Settings& settings, const Variant& variant, ModuleForm form) {
    if (form == ModuleForm::Named) return {};
    if (form == ModuleForm::Debug || settings.debugInfo == DebugLevel::Source)
        return {.nonSemantic = true, .nonSemanticSource = true, .recordsOptions = true, .omitsIdleOptions = true};
    if (settings.debugInfo == DebugLevel::Lines)
        return {.lines = true, .recordsOptions = true, .omitsIdleOptions = true};
    const bool wouldStrip = variant.optimization != Optimization::None || settings.debugInfo == DebugLevel::Split;
    return {.stripNames = wouldStrip && !settings.keepsNames};
}

bool stagesStandAlone(const Settings& settings, const Variant& variant) {
    // In OpenGL and with these options, the stages agree on their interfaces while they are linked.
    const CompileOptions& options = settings.compiler;
    return variant.target.isVulkan() && !options.relaxedRules.enabled && !options.autoMapBindings &&
           !options.autoMapLocations && !options.trimVaryings;
}

OptimizerOptions optimizerOptionsFor(const Settings& settings, Optimization level) {
    OptimizerOptions options = settings.compiler.optimizer;
    options.level = level;
    return options;
}

CompileOptions compileOptionsFor(const Settings& settings, const Variant& variant) {
    CompileOptions options = settings.compiler;
    options.target = variant.target;
    options.includeDirectories = settings.includeDirectories;
    if (settings.warningsAsErrors) options.warnings = WarningPolicy::AsErrors;
    if (settings.suppressesWarnings) options.warnings = WarningPolicy::Suppress;
    options.lints = true;
    options.warningsByKind = settings.severities.forCompiler();
    // Source for OpenGL leaves bindings and locations to the linker.
    if (options.relaxedRules.enabled) options.autoMapBindings = options.autoMapLocations = true;
    options.debugInfo = debugInfoFor(settings, variant, ModuleForm::Shipped);
    options.isOptimizedLater = variant.optimization != Optimization::None && !settings.optimizesWithTools;
    return options;
}

std::vector<MacroOption> macrosFor(const Settings& settings, const ProgramSource& source, const Variant& variant) {
    Defines defines;
    define(defines, settings.defines);
    undefine(defines, settings.undefines);
    define(defines, source.defines);
    undefine(defines, namesOf(settings.permutations));
    define(defines, variant.defines);

    std::vector<MacroOption> macros;
    for (const std::string& name : settings.undefines) macros.push_back({name});
    for (Define& definition : defines)
        macros.push_back({std::move(definition.name), std::move(definition.value), definition.valueIsDefault});
    return macros;
}

bool fitsWord(const Variant& variant, std::string_view word) {
    return word == variant.name || parseMacroTest(word).passes(variant.defines);
}

std::string labelOf(const Variant& variant, const Settings& settings) {
    std::string label = variant.name;
    for (const Define* own : definitionsOf(namesOf(settings.permutations), variant.defines)) {
        if (own) appendItem(label, asPartOfFileName(own->name + '-' + own->value), ".");
    }
    return label;
}

std::optional<std::string> stableNameOf(const Settings& settings, const ProgramSource& source, const Variant& variant) {
    if (!settings.flat && !settings.permutations.empty()) return std::nullopt;
    return std::string(settings.flat ? flatPrefix : "") + stableNameOf(source, labelOf(variant, settings));
}

std::vector<std::string> stableNamesOf(const Recipe& recipe) {
    std::vector<std::string> names;
    for (const Variant& variant : variantsOf(recipe.settings)) {
        for (const ProgramSource& source : recipe.program.sources) {
            if (auto name = stableNameOf(recipe.settings, source, variant)) names.push_back(std::move(*name));
        }
    }
    return names;
}

}  // namespace shaderkiln
