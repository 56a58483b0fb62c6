#include "plugin/build/assemble.hpp"

#include <set>

#include "plugin/build/spirv/job.hpp"
#include "plugin/emit/embed/cpp_text.hpp"
#include "plugin/emit/embed/embed.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"

namespace shaderkiln {

Json variantJson(const Variant& variant) {
    Json json = Json::object();
    if (!variant.name.empty()) json["name"] = variant.name;
    json["defines"] = Json::object();
    for (const Define& definition : variant.defines) json["defines"][definition.name] = definition.value;
    return json;
}

OutputFiles assembleFiles(const Recipe& recipe, const BuiltProgram& built) {
    const std::vector<ProgramSource>& sources = recipe.program.sources;
    OutputFiles files;
    std::set<std::string> stored;
    const auto store = [&](std::string_view bytes, std::string_view extension) {
        std::string name = hashedName(bytes, extension);
        if (stored.insert(name).second) files.push_back({name, std::string(bytes)});
        return name;
    };

    // As a tree, the manifest of thousands of variants would take ten times the memory of its text.
    std::string variants;
    OutputFiles aliases;
    for (const BuiltVariant& variant : built.variants) {
        Json modules = Json::array();
        for (size_t index = 0; index < sources.size(); ++index) {
            const std::string_view bytes = bytesOf(built.modules[variant.modules[index]]);
            Json module = {{"stage", suffixOf(sources[index].stage)},
                           {"source", sources[index].path},
                           {"spirv", store(bytes, "spv")}};
            if (std::optional<std::string> alias = stableNameOf(recipe.settings, sources[index], *variant.variant)) {
                // Among other programs' files, nothing else would tell a later build that this one is ours.
                if (recipe.settings.flat) module["flat"] = *alias;
                aliases.push_back({std::move(*alias), std::string(bytes)});
            }
            if (!variant.debugModules.empty()) {
                // Where variants differ only in their debug information, the first speaks for all.
                const std::string name = debugNameFor(module["spirv"].get<std::string>());
                const std::string_view full = bytesOf(built.modules[variant.debugModules[index]]);
                if (stored.insert(name).second) files.push_back({name, std::string(full)});
                module["debug"] = name;
            }
            for (size_t at = 0; at < recipe.settings.translations.size(); ++at) {
                const Language language = recipe.settings.translations[at];
                module["translations"][language.word()] =
                    store(variant.translations.at(index)[at], language.extension());
            }
            modules.push_back(std::move(module));
        }
        Json entry = variantJson(*variant.variant);
        entry["reflection"] = store(variant.described->json, "json");
        entry["modules"] = std::move(modules);
        std::string text = indented(jsonText(entry));
        text.pop_back();
        appendItem(variants, text, ",\n");
    }

    files.insert(files.end(), std::move_iterator(aliases.begin()), std::move_iterator(aliases.end()));
    std::string manifest =
        jsonText({{"format", manifestFormat}, {"name", recipe.program.name}, {"variants", Json::array()}});
    variants.insert(0, "\n").append("\n  ");
    manifest.insert(manifest.rfind(']'), variants);
    files.push_back({std::string(manifestName), std::move(manifest)});
    return files;
}

OutputFiles assembleEmbedded(const Recipe& recipe, const BuiltProgram& built, const OutputFiles& files) {
    const Settings& settings = recipe.settings;
    if (!settings.embed && !settings.embedC) return {};
    ShippedProgram shipped = shippedProgramOf(files, recipe.program.name);
    std::vector<const ProgramReflection*> reflections;
    // Unlike JSON, C can hold text that is not UTF-8.
    shipped.name = recipe.program.name;
    for (size_t index = 0; index < built.variants.size(); ++index) {
        ShippedVariant& variant = shipped.variants[index];
        variant.defines = built.variants[index].variant->defines;
        for (size_t source = 0; source < variant.modules.size(); ++source)
            variant.modules[source].source = recipe.program.sources[source].path;
        reflections.push_back(&built.variants[index].described->reflection);
    }

    OutputFiles embedded;
    for (const HostLanguage language : {HostLanguage::Cpp, HostLanguage::C}) {
        if (!(language == HostLanguage::C ? settings.embedC : settings.embed)) continue;
        const Spelling spelling(language, settings.embedNamespace);
        embedded.push_back({std::string(spelling.headerExtension()), embedHeader(shipped, reflections, spelling)});
        embedded.push_back({std::string(spelling.sourceExtension()), embedSource(shipped, spelling)});
    }
    return embedded;
}

}  // namespace shaderkiln
