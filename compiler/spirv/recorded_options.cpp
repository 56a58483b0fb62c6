#include "compiler/spirv/recorded_options.hpp"

#include "compiler/base/text.hpp"

namespace shaderkiln::spirv {
namespace {

/// One of glslang's long options, without its dashes, and then its values.
using Option = std::vector<std::string>;

void addShifts(std::vector<Option>& list, const CompileOptions& options, Stage stage) {
    using enum ResourceClass;
    constexpr auto words =
        std::to_array<std::pair<ResourceClass, std::string_view>>({{Sampler, "sampler"},
                                                                   {Texture, "texture"},
                                                                   {Image, "image"},
                                                                   {UniformBuffer, "ubo"},
                                                                   {StorageBuffer, "ssbo"},
                                                                   {UnorderedAccess, "uav"},
                                                                   {CombinedSampler, "combined-sampler"},
                                                                   {AccelerationStructure, "as"}});
    for (const auto& [resources, word] : words) {
        for (const BindingShift& shift : options.bindingShifts) {
            if (shift.resources != resources || shift.stage.value_or(stage) != stage) continue;
            list.push_back({formatText("shift-{}-binding", word), std::to_string(shift.base)});
            if (shift.set) list.back().push_back(std::to_string(*shift.set));
        }
    }
}

Option optionFor(const MacroOption& macro) {
    if (!macro.value) return {"undef-macro", macro.name};
    return {"define-macro", macro.value->empty() ? macro.name : macro.name + '=' + *macro.value};
}

/// Those about the source.
std::vector<Option> sourceOptions(const CompileOptions& options, const Shader& shader) {
    std::vector<Option> list;
    if (options.entryPointName != "main") list.push_back({"entry-point", options.entryPointName});
    std::ranges::transform(shader.recordedMacros, std::back_inserter(list), optionFor);
    for (std::string_view rest = options.preamble; !rest.empty();) {
        const size_t length = std::min(rest.find('\n'), rest.size());
        list.push_back({"preamble-text", std::string(rest.substr(0, length))});
        rest.remove_prefix(std::min(length + 1, rest.size()));
    }
    return list;
}

/// Those about the module.
std::vector<Option> moduleOptions(const CompileOptions& options, Stage stage) {
    std::vector<Option> list;
    const auto note = [&](bool applies, Option option) {
        if (applies) list.push_back(std::move(option));
    };
    const Target& target = options.target;
    addShifts(list, options, stage);
    if (const auto set = options.defaultSets.find(stage); set != options.defaultSets.end())
        list.push_back({"resource-set-binding", std::to_string(set->second)});
    note(options.autoMapBindings, {"auto-map-bindings"});
    note(options.autoMapLocations, {"auto-map-locations"});
    note(options.hlslResourceClasses, {"hlsl-iomap"});
    note(options.invertY, {"invert-y"});
    list.push_back({"client", target.isVulkan() ? "vulkan100" : "opengl100"});
    note(target.hasSpirv(1), {"target-env", formatText("spirv1.{}", target.spirv.minor)});
    list.push_back({"target-env", target.isVulkan() ? formatText("vulkan1.{}", target.vulkan.minor) : "opengl"});
    note(options.downgradesErrors, {"relaxed-errors"});
    note(options.warnings == WarningPolicy::Suppress && !options.debugInfo.omitsIdleOptions, {"suppress-warnings"});
    note(options.keepUncalledFunctions, {"keep-uncalled"});
    list.push_back({options.entryPointName == "main" ? "entry-point" : "source-entrypoint", "main"});
    note(options.hlslOffsets, {"hlsl-offsets"});
    return list;
}

std::string asShellWord(std::string_view text) {
    const auto isPlain = [](char character) {
        return isIdentifierPart(character) || std::string_view("=.,+-/:").find(character) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) return std::string(text);
    std::string word = "\"";
    for (const char character : text) {
        if (std::string_view("\"\\$`").find(character) != std::string_view::npos) word += '\\';
        word += character;
    }
    return word + '"';
}

}  // namespace

std::vector<std::string> describeProcesses(const CompileOptions& options, const Shader& shader) {
    std::vector<std::string> processes;
    const auto add = [&](const Option& option) {
        std::string& text = processes.emplace_back();
        // glslang has no space after that name.
        for (const std::string& word : option) appendItem(text, word, option[0] == "preamble-text" ? "" : " ");
    };
    std::ranges::for_each(sourceOptions(options, shader), add);
    std::ranges::copy(options.debugInfo.processes, std::back_inserter(processes));
    std::ranges::for_each(moduleOptions(options, shader.stage()), add);
    return processes;
}

std::string describeArguments(const CompileOptions& options, const Shader& shader) {
    std::string text =
        formatText("-S {} -gV{}", suffixOf(shader.stage()), options.debugInfo.nonSemanticSource ? "S" : "");
    const auto add = [&](const Option& option) {
        text += " --" + option[0];
        for (const std::string& value : std::span(option).subspan(1)) text += ' ' + asShellWord(value);
    };
    std::ranges::for_each(sourceOptions(options, shader), add);
    std::ranges::for_each(moduleOptions(options, shader.stage()), add);
    // These are not among glslang's processes.
    if (options.relaxedRules.enabled) text += " -R";
    if (options.nanClamp) text += " --nan-clamp";
    if (options.discardTerminates) text += " --discard-is-terminate";
    if (options.combineSamplers) text += " --auto-sampled-textures";
    if (const std::optional<LanguageVersion>& forced = options.forcedVersion)
        text += formatText(" --glsl-version {}{}", forced->number, forced->isEs() ? "es" : "");
    return text;
}

}  // namespace shaderkiln::spirv
