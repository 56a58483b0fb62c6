#include "plugin/build/assemble.hpp"

#include <algorithm>
#include <set>

#include "plugin/build/spirv/job.hpp"
#include "plugin/emit/device/needs.hpp"
#include "plugin/emit/embed/embed.hpp"

namespace shaderkiln {
namespace {

/// What the modules need of a device. Most need the same, so each is told by a position among the distinct results.
class ModuleRequirements {
public:
    ModuleRequirements(const BuiltProgram& built, Workers& workers) : positions_(built.modules.size()) {
        // Variants share a module only if they have one target.
        std::vector<std::optional<Requirements>> found(built.modules.size());
        for (const BuiltVariant& variant : built.variants) {
            for (const size_t module : variant.modules) {
                if (variant.reflection->requirements && !found[module])
                    found[module] = requirementsOf(variant.variant->target);
            }
        }
        workers.forEach(found.size(), [&](size_t module) {
            if (!found[module]) return;
            Needs needs(*found[module]);
            addModuleNeeds(built.modules[module], needs);
        });
        for (size_t module = 0; module < found.size(); ++module) {
            positions_[module] = static_cast<size_t>(std::ranges::find(distinct_, found[module]) - distinct_.begin());
            if (positions_[module] == distinct_.size()) distinct_.push_back(std::move(found[module]));
        }
    }

    /// Equal for variants whose modules need the same.
    std::set<size_t> keyOf(const BuiltVariant& variant) const {
        std::set<size_t> key;
        for (const size_t module : variant.modules) key.insert(positions_[module]);
        return key;
    }

    ProgramReflection wholeReflectionOf(const BuiltVariant& variant) const {
        ProgramReflection reflection = *variant.reflection;
        if (!reflection.requirements) return reflection;
        Needs needs(*reflection.requirements);
        for (const size_t position : keyOf(variant)) needs.addAll(distinct_[position].value());
        return reflection;
    }

private:
    std::vector<size_t> positions_;
    std::vector<std::optional<Requirements>> distinct_;
};

}  // namespace

ProgramFolder assembleFolder(const Recipe& recipe, const BuiltProgram& built, Workers& workers) {
    const std::vector<ProgramSource>& sources = recipe.program.sources;
    ProgramFolder folder;
    folder.manifest.name = recipe.program.name;
    std::vector<Blob> modules;
    for (const std::vector<uint32_t>& words : built.modules) modules.emplace_back(std::string(bytesOf(words)));

    const ModuleRequirements requirements(built, workers);
    std::map<std::pair<const ProgramReflection*, std::set<size_t>>, std::string> reflectionFiles;
    OutputFiles aliases;
    for (const BuiltVariant& variant : built.variants) {
        Manifest::Variant entry{variant.variant->name, variant.variant->defines};
        for (size_t index = 0; index < sources.size(); ++index) {
            const Blob& spirv = modules[variant.modules[index]];
            Manifest::Module module{sources[index].stage, sources[index].path,
                                    folder.add(hashedName(spirv.digest(), "spv"), spirv)};
            if (std::optional<std::string> alias = stableNameOf(recipe.settings, sources[index], *variant.variant)) {
                // Among other programs' files, nothing else would tell a later build that this one is ours.
                if (recipe.settings.flat) module.flat = *alias;
                aliases.push_back({std::move(*alias), spirv});
            }
            // Where variants differ only in their debug information, the first speaks for all.
            if (!variant.debugModules.empty())
                module.debug = folder.add(debugNameFor(module.spirv), modules[variant.debugModules[index]]);
            for (const Language language : recipe.settings.translations) {
                const auto& [text, bytecode] = *variant.translations.at(index)[module.translations.size()];
                module.translations.push_back({language.word(), folder.addHashed(text, language.extension())});
                if (!bytecode.format.empty())
                    module.bytecode.push_back({language.word(), folder.addHashed(bytecode.bytes, bytecode.format)});
            }
            entry.modules.push_back(std::move(module));
        }
        std::string& file = reflectionFiles[{variant.reflection.get(), requirements.keyOf(variant)}];
        if (file.empty()) file = folder.add(requirements.wholeReflectionOf(variant));
        entry.reflection = file;
        folder.manifest.variants.push_back(std::move(entry));
    }
    for (auto& [alias, spirv] : aliases) folder.add(std::move(alias), spirv);
    folder.add(std::string(manifestName), Blob(manifestJson(folder.manifest)));
    return folder;
}

void setOutputs(ProgramOutputs& outputs, ProgramFolder folder, const Settings& settings) {
    for (const HostLanguage language : {HostLanguage::Cpp, HostLanguage::C}) {
        if (!(language == HostLanguage::C ? settings.embedC : settings.embed)) continue;
        const Spelling spelling(language, settings.embedNamespace, settings.embedTypes, settings.embedIncludes);
        outputs.embedded.push_back({std::string(spelling.headerExtension()), Blob(embedHeader(folder, spelling))});
        outputs.embedded.push_back({std::string(spelling.sourceExtension()), Blob(embedSource(folder, spelling))});
    }
    outputs.files = std::move(folder).takeFiles();
}

}  // namespace shaderkiln
