#include "plugin/build/assemble.hpp"

#include "plugin/build/spirv/job.hpp"
#include "plugin/emit/embed/embed.hpp"

namespace shaderkiln {

ProgramFolder assembleFolder(const Recipe& recipe, const BuiltProgram& built) {
    const std::vector<ProgramSource>& sources = recipe.program.sources;
    ProgramFolder folder;
    folder.manifest.name = recipe.program.name;
    const auto store = [&](std::string_view bytes, std::string_view extension) {
        return folder.add(hashedName(bytes, extension), bytes);
    };

    std::vector<std::pair<std::string, std::string_view>> aliases;
    for (const BuiltVariant& variant : built.variants) {
        Manifest::Variant entry{variant.variant->name, variant.variant->defines};
        for (size_t index = 0; index < sources.size(); ++index) {
            const std::string_view bytes = bytesOf(built.modules[variant.modules[index]]);
            Manifest::Module module{sources[index].stage, sources[index].path, store(bytes, "spv")};
            if (std::optional<std::string> alias = stableNameOf(recipe.settings, sources[index], *variant.variant)) {
                // Among other programs' files, nothing else would tell a later build that this one is ours.
                if (recipe.settings.flat) module.flat = *alias;
                aliases.emplace_back(std::move(*alias), bytes);
            }
            // Where variants differ only in their debug information, the first speaks for all.
            if (!variant.debugModules.empty())
                module.debug =
                    folder.add(debugNameFor(module.spirv), bytesOf(built.modules[variant.debugModules[index]]));
            for (const Language language : recipe.settings.translations) {
                const std::string& text = variant.translations.at(index)[module.translations.size()];
                module.translations.push_back({language.word(), store(text, language.extension())});
            }
            entry.modules.push_back(std::move(module));
        }
        entry.reflection = store(variant.described->json, "json");
        folder.reflections.try_emplace(entry.reflection, variant.described, &variant.described->reflection);
        folder.manifest.variants.push_back(std::move(entry));
    }
    for (auto& [alias, bytes] : aliases) folder.add(std::move(alias), bytes);
    folder.add(std::string(manifestName), manifestJson(folder.manifest));
    return folder;
}

void setOutputs(ProgramOutputs& outputs, ProgramFolder folder, const Settings& settings) {
    for (const HostLanguage language : {HostLanguage::Cpp, HostLanguage::C}) {
        if (!(language == HostLanguage::C ? settings.embedC : settings.embed)) continue;
        const Spelling spelling(language, settings.embedNamespace);
        outputs.embedded.push_back({std::string(spelling.headerExtension()), embedHeader(folder, spelling)});
        outputs.embedded.push_back({std::string(spelling.sourceExtension()), embedSource(folder, spelling)});
    }
    outputs.files = std::move(folder).takeFiles();
}

}  // namespace shaderkiln
