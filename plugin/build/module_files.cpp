#include "plugin/build/module_files.hpp"

#include <map>
#include <set>

#include "plugin/base/failure.hpp"
#include "plugin/base/module_text.hpp"
#include "plugin/base/text.hpp"
#include "plugin/build/spirv/job.hpp"
#include "plugin/emit/outputs/manifest.hpp"
#include "plugin/model/module_paths.hpp"

namespace shaderkiln {
namespace {

struct BuiltModule : ModuleOfProgram {
    std::string_view bytes;

    /// Of a placeholder in a template.
    std::optional<std::string> textOf(std::string_view name) const {
        if (name == "words") return wordList(wordsOf(bytes), 8, "");
        if (name == "bytes") return byteList(bytes);
        if (name == "word_count") return std::to_string(bytes.size() / sizeof(uint32_t));
        if (name == "byte_count") return std::to_string(bytes.size());
        if (name == "output") return recipe.settings.moduleFile.empty() ? std::nullopt : std::optional(installedName());
        // The text must not depend on where the checkout is.
        return name == "source_dir" ? std::nullopt : valueOf(name);
    }
};

/// They point into all three arguments.
std::vector<BuiltModule> modulesOf(const Recipe& recipe, std::span<const Variant> variants, const OutputFiles& files) {
    std::map<std::string_view, std::string_view> bytesByName;
    for (const OutputFile& file : files) bytesByName[file.name] = file.bytes();
    const Manifest manifest = readManifest(bytesByName.at(manifestName), manifestName);
    std::vector<BuiltModule> modules;
    for (size_t variant = 0; variant < variants.size(); ++variant) {
        for (size_t source = 0; source < recipe.program.sources.size(); ++source) {
            modules.push_back({{recipe, recipe.program.sources[source], variants[variant]},
                               bytesByName.at(manifest.variants.at(variant).modules.at(source).spirv)});
        }
    }
    return modules;
}

std::string inShape(const BuiltModule& module, const std::string& path) {
    const std::optional<std::string>& shape = module.recipe.settings.moduleTemplate;
    if (!shape) return std::string(module.bytes);
    if (shape == "c") return moduleAsInitializer(wordsOf(module.bytes));
    if (shape == "num") return moduleAsNumbers(wordsOf(module.bytes));
    if (shape == "vn") return moduleAsVariable(wordsOf(module.bytes), asIdentifier(withoutExtension(fileNameOf(path))));
    return expandPlaceholders(
        *shape, [&](std::string_view name) { return module.textOf(name); }, "the module template");
}

/// Removes the text up to `tag`, and returns it. The tag goes too, and so does its line if nothing else is on it.
std::optional<std::string_view> takeUntil(std::string_view& text, std::string_view tag) {
    const size_t start = text.find(tag);
    if (start == std::string_view::npos) return std::nullopt;
    const std::string_view before = text.substr(0, start);
    text.remove_prefix(start + tag.size());
    const size_t lineStart = before.find_last_not_of(" \t") + 1;
    const size_t lineEnd = text.find_first_not_of(" \t\r");
    const bool startsLine = lineStart == 0 || before[lineStart - 1] == '\n';
    if (!startsLine || lineEnd == std::string_view::npos || text[lineEnd] != '\n') return before;
    text.remove_prefix(lineEnd + 1);
    return before.substr(0, lineStart);
}

}  // namespace

std::vector<ModuleFile> moduleFilesOf(const Recipe& recipe, const ProgramOutputs& program) {
    if (recipe.settings.moduleFile.empty()) return {};
    std::vector<ModuleFile> files;
    std::map<std::string, size_t> byPath;
    const std::vector<Variant> variants = variantsOf(recipe.settings);
    for (const BuiltModule& module : modulesOf(recipe, variants, program.files)) {
        ModuleFile file{module.path(), module.installedName()};
        file.bytes = inShape(module, file.path);
        const auto [known, isNew] = byPath.emplace(toLower(file.path), files.size());
        if (isNew) {
            files.push_back(std::move(file));
        } else if (files[known->second].bytes != file.bytes) {
            fail(
                "two modules of the program '{}' would both be written to '{}'; tell them apart with @variant@, "
                "@stage@ or @file@",
                recipe.program.name, file.path);
        }
    }
    return files;
}

std::string gatherModules(std::string_view textTemplate, std::span<const GatheredProgram> programs) {
    std::vector<std::vector<Variant>> variants;
    std::vector<BuiltModule> modules;
    std::set<std::string> paths;
    for (const auto& [recipe, files] : programs) {
        for (const BuiltModule& module :
             modulesOf(*recipe, variants.emplace_back(variantsOf(recipe->settings)), files)) {
            // Programs may share a module file.
            if (recipe->settings.moduleFile.empty() || paths.insert(module.path()).second) modules.push_back(module);
        }
    }
    const auto commonValue = [&](std::string_view name) {
        return name == "count" ? std::optional(std::to_string(modules.size())) : std::nullopt;
    };

    constexpr std::string_view outside = "the gather template, outside @each@ and @end@,";
    std::string text;
    while (const std::optional<std::string_view> before = takeUntil(textTemplate, "@each@")) {
        text += expandPlaceholders(*before, commonValue, outside);
        const std::optional<std::string_view> section = takeUntil(textTemplate, "@end@");
        if (!section) fail("the gather template has an @each@ without an @end@");
        for (size_t index = 0; index < modules.size(); ++index) {
            const auto valueOf = [&](std::string_view name) {
                if (name == "index") return std::optional(std::to_string(index));
                return name == "count" ? commonValue(name) : modules[index].textOf(name);
            };
            text += expandPlaceholders(*section, valueOf, "the gather template");
        }
    }
    return text + expandPlaceholders(textTemplate, commonValue, outside);
}

}  // namespace shaderkiln
