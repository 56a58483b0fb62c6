#include "plugin/build/module_files.hpp"

#include <map>

#include "plugin/base/failure.hpp"
#include "plugin/base/module_text.hpp"
#include "plugin/base/text.hpp"
#include "plugin/build/spirv/job.hpp"
#include "plugin/emit/outputs/manifest.hpp"
#include "plugin/model/module_paths.hpp"

namespace shaderkiln {
namespace {

std::string inShape(std::string_view bytes, const ModuleOfProgram& module, const std::string& path) {
    const std::string& shape = *module.recipe.settings.moduleTemplate;
    const std::vector<uint32_t> words = wordsOf(bytes);
    if (shape == "c") return moduleAsInitializer(words);
    if (shape == "num") return moduleAsNumbers(words);
    if (shape == "vn") return moduleAsVariable(words, asIdentifier(withoutExtension(fileNameOf(path))));

    const auto valueOf = [&](std::string_view name) -> std::optional<std::string> {
        if (name == "words") return wordList(words, 8, "");
        if (name == "bytes") return byteList(bytes);
        if (name == "word_count") return std::to_string(words.size());
        if (name == "byte_count") return std::to_string(bytes.size());
        // The text must not depend on where the checkout is.
        return name == "source_dir" ? std::nullopt : module.valueOf(name);
    };
    return expandPlaceholders(shape, valueOf, "the module template");
}

}  // namespace

std::vector<ModuleFile> moduleFilesOf(const Recipe& recipe, const ProgramOutputs& program) {
    if (recipe.settings.moduleFile.empty()) return {};
    std::map<std::string_view, std::string_view> bytesByName;
    for (const OutputFile& file : program.files) bytesByName[file.name] = file.bytes;
    const Manifest manifest = readManifest(bytesByName.at(manifestName), manifestName);
    const std::vector<Variant> variants = variantsOf(recipe.settings);

    std::vector<ModuleFile> files;
    std::map<std::string, size_t> byPath;
    for (size_t variant = 0; variant < variants.size(); ++variant) {
        for (size_t source = 0; source < recipe.program.sources.size(); ++source) {
            const ModuleOfProgram module{recipe, recipe.program.sources[source], variants[variant]};
            const std::string_view bytes = bytesByName.at(manifest.variants.at(variant).modules.at(source).spirv);
            ModuleFile file{module.path(), module.installedName()};
            file.bytes = recipe.settings.moduleTemplate ? inShape(bytes, module, file.path) : std::string(bytes);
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
    }
    return files;
}

}  // namespace shaderkiln
