#include "plugin/pipeline/assemble.hpp"

#include <set>

#include "plugin/reflect/reflection_json.hpp"

namespace shaderkiln {

Json variantJson(const Variant& variant) {
    Json json = Json::object();
    if (!variant.name.empty()) json["name"] = variant.name;
    json["defines"] = Json::object();
    for (const Define& definition : variant.defines) json["defines"][definition.name] = definition.value;
    return json;
}

std::vector<OutputFile> assembleFiles(const Recipe& recipe, const BuiltProgram& built) {
    const std::vector<ProgramSource>& sources = recipe.program.sources;
    std::vector<OutputFile> files;
    std::set<std::string> stored;
    const auto store = [&](std::string_view bytes, std::string_view extension) {
        std::string name = hashedName(bytes, extension);
        if (stored.insert(name).second) files.push_back({name, std::string(bytes)});
        return name;
    };

    Json variants = Json::array();
    std::vector<OutputFile> aliases;
    for (const BuiltVariant& variant : built.variants) {
        Json modules = Json::array();
        for (size_t index = 0; index < sources.size(); ++index) {
            const std::string_view bytes = bytesOf(built.modules[variant.modules[index]]);
            Json module = {{"stage", suffixOf(sources[index].stage)},
                           {"source", sources[index].path},
                           {"spirv", store(bytes, "spv")}};
            if (std::optional<std::string> alias = stableNameOf(recipe.settings, sources[index], variant.variant)) {
                // Among other programs' files, nothing else would tell a later build that this one is ours.
                if (recipe.settings.flat) module["flat"] = *alias;
                aliases.push_back({std::move(*alias), std::string(bytes)});
            }
            modules.push_back(std::move(module));
        }
        Json entry = variantJson(variant.variant);
        entry["reflection"] = store(reflectionJson(variant.reflection), "json");
        entry["modules"] = std::move(modules);
        variants.push_back(std::move(entry));
    }

    files.insert(files.end(), std::move_iterator(aliases.begin()), std::move_iterator(aliases.end()));
    const Json manifest = {
        {"format", manifestFormat}, {"name", recipe.program.name}, {"variants", std::move(variants)}};
    files.push_back({std::string(manifestName), jsonText(manifest)});
    return files;
}

}  // namespace shaderkiln
