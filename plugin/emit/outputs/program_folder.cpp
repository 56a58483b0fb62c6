#include "plugin/emit/outputs/program_folder.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/emit/reflect/layout_hash.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"

namespace shaderkiln {

ProgramDescription readDescription(const std::function<std::string(const std::string& name)>& read,
                                   std::string_view folder) {
    ProgramDescription program{readManifest(read(std::string(manifestName)), joinPath(folder, manifestName))};
    const auto agree = [](const Manifest::Module& listed, const ProgramModule& described) {
        return std::ranges::equal(listed.translations, described.translations, {}, &Manifest::Translation::language,
                                  &ReflectedTranslation::language);
    };
    for (const Manifest::Variant& variant : program.manifest.variants) {
        const std::string path = joinPath(folder, variant.reflection);
        std::shared_ptr<const ProgramReflection>& known = program.reflections[variant.reflection];
        if (!known) known = std::make_shared<ProgramReflection>(readReflection(read(variant.reflection), path));
        if (!std::ranges::equal(variant.modules, known->modules, agree))
            fail("'{}' does not describe the modules that the manifest lists", path);
    }
    return program;
}

ProgramFolder::ProgramFolder(OutputFiles files, std::string_view origin) : files_(std::move(files)) {
    for (size_t position = 0; position < files_.size(); ++position) positions_[files_[position].name] = position;
    try {
        ProgramDescription::operator=(readDescription([&](const std::string& name) { return file(name).bytes(); }, ""));
        for (const Manifest::Variant& variant : manifest.variants) {
            for (const Manifest::Module& module : variant.modules) {
                file(module.spirv);
                for (const Manifest::Translation& translation : module.translations) file(translation.file);
                for (const Manifest::Translation& bytecode : module.bytecode) file(bytecode.file);
            }
        }
    } catch (const Failure& failure) {
        fail("'{}' is not a whole built program: {}", origin, failure.what());
    }
}

std::string ProgramFolder::add(std::string name, Blob content) {
    if (positions_.try_emplace(name, files_.size()).second) files_.push_back({name, std::move(content)});
    return name;
}

std::string ProgramFolder::addHashed(std::string bytes, std::string_view extension) {
    const Blob content(std::move(bytes));
    return add(hashedName(content.digest(), extension), content);
}

std::string ProgramFolder::add(ProgramReflection reflection) {
    reflection.layoutHash = layoutHashOf(reflection);
    std::string name = addHashed(reflectionJson(reflection), "json");
    reflections.try_emplace(name, std::make_shared<const ProgramReflection>(std::move(reflection)));
    return name;
}

bool ProgramFolder::changeReflections(const std::function<void(ProgramReflection&)>& change) {
    ProgramFolder changed;
    std::map<std::string, std::string> newNames;
    for (const auto& [name, reflection] : reflections) {
        ProgramReflection copy = *reflection;
        change(copy);
        newNames[name] = changed.add(std::move(copy));
    }
    if (std::ranges::all_of(newNames, [](const auto& names) { return names.first == names.second; })) return false;

    for (const OutputFile& kept : files_) {
        if (kept.name != manifestName && !reflections.contains(kept.name)) changed.add(kept.name, kept.content);
    }
    changed.manifest = std::move(manifest);
    for (Manifest::Variant& variant : changed.manifest.variants) variant.reflection = newNames.at(variant.reflection);
    changed.add(std::string(manifestName), Blob(manifestJson(changed.manifest)));
    *this = std::move(changed);
    return true;
}

const OutputFile& ProgramFolder::file(const std::string& name) const {
    const auto found = positions_.find(name);
    if (found == positions_.end()) fail("\"{}\" is missing", name);
    return files_[found->second];
}

}  // namespace shaderkiln
