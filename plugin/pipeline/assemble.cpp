#include "plugin/pipeline/assemble.hpp"

#include <set>

#include "plugin/reflect/reflection_json.hpp"
#include "plugin/support/json.hpp"

namespace shaderkiln {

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
    for (const BuiltVariant& variant : built.variants) {
        Json defines = Json::object();
        for (const Define& define : variant.defines) defines[define.name] = define.value;
        Json modules = Json::array();
        for (size_t index = 0; index < sources.size(); ++index) {
            modules.push_back({{"stage", suffixOf(sources[index].stage)},
                               {"source", sources[index].path},
                               {"spirv", store(bytesOf(built.modules[variant.modules[index]]), "spv")}});
        }
        variants.push_back({{"defines", std::move(defines)},
                            {"reflection", store(reflectionJson(variant.reflection), "json")},
                            {"modules", std::move(modules)}});
    }

    if (recipe.settings.permutations.empty()) {
        for (size_t index = 0; index < sources.size(); ++index) {
            const std::vector<uint32_t>& module = built.modules[built.variants.front().modules[index]];
            files.push_back({aliasName(sources[index].path), std::string(bytesOf(module))});
        }
    }
    const Json manifest = {
        {"format", manifestFormat}, {"name", recipe.program.name}, {"variants", std::move(variants)}};
    files.push_back({std::string(manifestName), jsonText(manifest)});
    return files;
}

}  // namespace shaderkiln
