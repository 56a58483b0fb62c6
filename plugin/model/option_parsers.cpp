#include "plugin/model/option_parsers.hpp"

#include <algorithm>

#include "compiler/lang/language_version.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/base/option_values.hpp"
#include "plugin/base/text.hpp"

namespace shaderkiln {
namespace {

/// The enumerator whose place among `names` the text has, in any letter case.
template <typename Enum>
Enum parseChoice(std::string_view text, std::string_view what, std::initializer_list<std::string_view> names) {
    const auto found = std::ranges::find(names, toLower(text));
    if (found != names.end()) return static_cast<Enum>(found - names.begin());
    std::string choices;
    for (const std::string_view name : names) appendItem(choices, name, name == *std::rbegin(names) ? " or " : ", ");
    fail("'{}' is no {}; choose {}", text, what, choices);
}

/// What stands before and after the `=`.
std::pair<std::string, std::string> parseAssignment(const std::string& text, std::string_view example) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) fail("'{}' must be written like {}", text, example);
    return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace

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

Define parseDefine(const std::string& text) {
    MacroOption definition = parseDefinition(text, "1");
    return {std::move(definition.name), definition.value.value_or(""), text.find('=') == std::string::npos};
}

Axis parseAxis(std::string text) {
    if (text.find('=') == std::string::npos) text += text.ends_with('?') ? "=1" : "?=1";
    const size_t equals = text.find('=');
    const bool mayBeUndefined = equals > 0 && text[equals - 1] == '?';
    if (mayBeUndefined) text.erase(equals - 1, 1);

    const Define definition = parseDefine(text);
    if (definition.value.empty()) fail("the permutation '{}' needs values, as in {}=0,1", text, definition.name);
    Axis axis{definition.name};
    if (mayBeUndefined) axis.values.emplace_back();
    for (const std::string_view value : splitOutsideBrackets(definition.value)) axis.values.emplace_back(value);
    return axis;
}

MacroTest parseMacroTest(std::string_view text) {
    const size_t equals = text.find('=');
    const bool isNegated = text.starts_with('!') && equals == std::string_view::npos;
    MacroTest test{std::string(text.substr(0, equals).substr(isNegated ? 1 : 0)), !isNegated};
    if (equals != std::string_view::npos) test.value = text.substr(equals + 1);
    return test;
}

Exclusion parseExclusion(const OptionValue& exclusion) {
    Exclusion tests;
    for (const OptionValue& test : exclusion.inner) {
        if (!isIdentifier(withoutParameters(tests.emplace_back(parseMacroTest(test.text)).name)))
            fail("an exclusion has '{}', but must be a list of NAME=VALUE, NAME and !NAME, as in FOG=1,!UV", test.text);
    }
    return tests;
}

NamedVariant parseVariant(const OptionValue& variant) {
    NamedVariant named{variant.text};
    for (const auto& [option, text, inner] : variant.inner) {
        if (option->name == "defines") named.defines.push_back(parseDefine(text));
        if (option->name == "target_env") named.target = parseTarget(text);
        if (option->name == "target_spv") named.spirvVersion = parseSpirvVersion(text);
        if (option->name == "optimize") named.optimization = parseOptimization(text);
    }
    if (named.target && !named.target->isSpirv())
        fail("the variant '{}' cannot have the target environment 'glsl'", named.name);
    return named;
}

Stage parseStage(std::string_view text) {
    if (const std::optional<Stage> stage = stageNamed(toLower(text))) return *stage;
    std::string suffixes;
    for (const StageNames& names : stageNames) appendItem(suffixes, names.suffix);
    fail("'{}' is no stage; choose one of {}", text, suffixes);
}

Target parseTarget(const std::string& text) {
    if (text == "glsl") return {Api::Glsl};
    const std::optional<Target> target = parseTargetEnvironment(text);
    if (!target) fail("'{}' is no target environment; choose vulkan1.0 to vulkan1.4, opengl, or glsl", text);
    return *target;
}

MinorVersion parseSpirvVersion(const std::string& text) {
    for (const std::string_view prefix : {"spv", "spirv", ""}) {
        if (const auto version = parseMinorVersion(text, prefix, Target::newestSpirv)) return *version;
    }
    fail("'{}' is no version of SPIR-V; choose spv1.0 to spv1.{}", text, Target::newestSpirv.minor);
}

LanguageVersion parseLanguageVersion(const std::string& text) {
    if (const std::optional<LanguageVersion> version = languageVersionNamed(text)) return *version;
    fail("'{}' is no version of GLSL; write it like 450, 310es or 460core", text);
}

Optimization parseOptimization(const std::string& text) {
    return parseChoice<Optimization>(text, "way to optimize", {"none", "performance", "size"});
}

DebugLevel parseDebugLevel(const std::string& text) {
    if (text == "true" || text == "false") return text == "true" ? DebugLevel::Lines : DebugLevel::None;
    return parseChoice<DebugLevel>(text, "level of debug information", {"none", "lines", "source", "split"});
}

uint32_t parseCount(std::string_view text) {
    if (const std::optional<uint32_t> number = parseInteger<uint32_t>(text)) return *number;
    fail("'{}' is no whole number from 0 to {}", text, UINT32_MAX);
}

std::string parseEntryPoint(const std::string& text) {
    if (!isIdentifier(text)) fail("'{}' cannot name an entry point; use letters, digits and '_'", text);
    return text;
}

BindingShift parseBindingShift(const std::string& text) {
    const auto [scope, base] = parseAssignment(text, "texture=16, frag:texture=16 or frag:1:texture=16");
    const std::vector<std::string_view> parts = split(scope, ':');
    BindingShift shift{.resources = parseChoice<ResourceClass>(
                           parts.back(), "class of resource",
                           {"sampler", "texture", "image", "ubo", "ssbo", "combined", "accel", "uav"}),
                       .base = parseCount(base)};
    for (const std::string_view part : std::span(parts).first(parts.size() - 1)) {
        if (parseInteger<uint32_t>(part)) {
            shift.set = parseCount(part);
        } else {
            shift.stage = parseStage(part);
        }
    }
    return shift;
}

GatheredBlock parseGatheredBlock(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, ':');
    if (!isIdentifier(parts.front()) || parts.size() > 3) fail("'{}' must be written like Globals:0:2", text);
    GatheredBlock block{std::string(parts.front())};
    if (parts.size() > 1) block.set = parseCount(parts[1]);
    if (parts.size() > 2) block.binding = parseCount(parts[2]);
    return block;
}

void parseLanguages(const std::string& text, std::vector<Language>& languages) {
    for (const std::string_view word : split(text, ',')) {
        const Language language = Language::parse(word);
        const auto place = std::ranges::lower_bound(languages, language);
        if (place == languages.end() || *place != language) languages.insert(place, language);
    }
}

void parseLimits(const std::string& text, ResourceLimits& limits) {
    if (const std::optional<std::string> problem = limits.parse(text)) throw Failure(*problem);
}

void parseBlockStorage(const std::string& text, RelaxedRules& rules) {
    const auto [block, storage] = parseAssignment(text, "Globals=push_constant");
    rules.storageByBlock[block] = parseChoice<BlockStorage>(storage, "storage", {"uniform", "buffer", "push_constant"});
}

void parseDefaultSet(const std::string& text, std::map<Stage, uint32_t>& sets) {
    if (text.find('=') != std::string::npos) {
        const auto [stage, set] = parseAssignment(text, "frag=1");
        sets[parseStage(stage)] = parseCount(set);
        return;
    }
    for (size_t stage = 0; stage < stageCount; ++stage) sets[static_cast<Stage>(stage)] = parseCount(text);
}

void parseUniformLocation(const std::string& text, std::map<std::string, uint32_t>& locations) {
    const auto [name, location] = parseAssignment(text, "tint=3");
    locations[name] = parseCount(location);
}

}  // namespace shaderkiln
