#include "plugin/emit/outputs/built_folder.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "depscan/program.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/base/system/files.hpp"

namespace shaderkiln {
namespace {

std::string programOfManifest(std::string_view text) {
    return manifestOfBuild(text).value_or(Manifest()).name;
}

/// Empty unless `text` starts like a manifest.
std::string programNameIn(std::string_view text) {
    const std::string start = formatText("{{\n  \"format\": {},\n  \"name\": \"", manifestFormat);
    const size_t end = text.find("\",\n  \"variants\": [", start.size());
    if (text.starts_with(start) && end != std::string_view::npos) {
        const std::string_view name = text.substr(start.size(), end - start.size());
        if (isProgramName(name)) return std::string(name);
    }
    return programOfManifest(text);
}

/// Whether `holds` for the name of any folder below `output` that has that file.
bool anyFolderWith(const std::string& output, std::string_view fileName, const auto& holds) {
    for (std::vector<std::string> pending = {""}; !pending.empty();) {
        const std::string name = std::move(pending.back());
        pending.pop_back();
        for (const os::FolderEntry& entry : entriesOf(joinPath(output, name))) {
            if (entry.kind == os::FileKind::Folder) pending.push_back(joinPath(name, entry.name));
            if (entry.name == fileName && entry.kind == os::FileKind::Regular && holds(name)) return true;
        }
    }
    return false;
}

/// A program under another name than its folder's belongs to an output folder further down.
std::optional<std::string> programAt(const std::string& output, const std::string& name, std::string_view fileName,
                                     const ProgramOfFile& programOf) {
    const std::string folder = joinPath(output, name);
    std::string own = programOf(readFile(joinPath(folder, fileName)).bytes);
    if (own.empty() || (own != name && !isRespelling(joinPath(output, own), folder))) return std::nullopt;
    return own;
}

}  // namespace

std::string pathOfOutput(std::string_view folder, std::string_view name) {
    if (!name.starts_with(flatPrefix)) return joinPath(folder, name);
    return joinPath(folderOf(folder), name.substr(flatPrefix.size()));
}

std::optional<Manifest> manifestOfBuild(std::string_view text) {
    try {
        Manifest manifest = readManifest(text, manifestName);
        const auto isOutput = [](const auto& file) { return isOutputName(file.first) && isHashedName(file.second); };
        if (!manifest.variants.empty() && std::ranges::all_of(filesNamedBy(manifest), isOutput)) return manifest;
    } catch (const Failure&) {
        // It is another tool's, then.
    }
    return std::nullopt;
}

std::map<std::string, std::string> filesNamedBy(const Manifest& manifest) {
    std::map<std::string, std::string> files;
    for (const Manifest::Variant& variant : manifest.variants) {
        files[variant.reflection] = variant.reflection;
        for (const Manifest::Module& module : variant.modules) {
            files[module.spirv] = module.spirv;
            if (!module.debug.empty()) files[module.debug] = module.debug;
            for (const Manifest::Translation& translation : module.translations)
                files[translation.file] = translation.file;
            for (const Manifest::Translation& bytecode : module.bytecode) files[bytecode.file] = bytecode.file;
            const std::string stable = stableNameOf({module.source, module.stage}, variant.name);
            files[module.flat.empty() ? stable : module.flat] = module.spirv;
        }
    }
    return files;
}

std::vector<std::string> findProgramFolders(const std::string& output, std::string_view fileName,
                                            const ProgramOfFile& programOf) {
    std::vector<std::string> names;
    anyFolderWith(output, fileName, [&](const std::string& name) {
        if (std::optional<std::string> own = programAt(output, name, fileName, programOf))
            names.push_back(std::move(*own));
        return false;
    });
    std::ranges::sort(names);
    return names;
}

std::vector<std::string> findBuiltPrograms(const std::string& output) {
    return findProgramFolders(output, manifestName, programOfManifest);
}

bool hasProgramsBesides(const std::string& output, const std::function<bool(const std::string& name)>& isKnown) {
    return anyFolderWith(output, manifestName, [&](const std::string& name) {
        if (isKnown(name)) return false;
        const std::optional<std::string> own = programAt(output, name, manifestName, programOfManifest);
        return own && !isKnown(*own);
    });
}

std::map<std::string, std::string> readManifestsBelow(const std::string& output) {
    std::multimap<std::string, std::string> candidates;
    const auto programOf = [&](std::string_view text) {
        std::string name = programNameIn(text);
        candidates.emplace(name, text);
        return name;
    };
    std::map<std::string, std::string> manifests;
    for (const std::string& name : findProgramFolders(output, manifestName, programOf)) {
        // An output folder further down may have a program of the same name.
        manifests[name] = candidates.count(name) == 1 ? std::move(candidates.find(name)->second)
                                                      : readFile(joinPath(joinPath(output, name), manifestName)).bytes;
    }
    return manifests;
}

OutputFiles readBuiltProgram(const std::string& folder) {
    const os::FolderLock lock(folder);
    const std::string path = joinPath(folder, manifestName);
    std::string manifest = readRequiredFile(path);

    std::map<std::string, Blob> contents;
    const auto readAs = [&](const std::string& source, const std::string& hashed) {
        const auto [known, isNew] = contents.try_emplace(source);
        if (isNew) known->second = Blob(readRequiredFile(source));
        if (hashedName(known->second.digest(), extensionOf(hashed)) != hashed)
            fail("'{}' has been changed since it was built", source);
        return known->second;
    };
    OutputFiles files;
    for (const auto& [name, twin] : filesNamedBy(readManifest(manifest, path))) {
        if (!isOutputName(name) || !isHashedName(twin)) fail("'{}' names '{}', which no build writes", path, name);
        const std::string place = pathOfOutput(folder, name);
        // The manifest does not say whether the modules have their stable names within the folder.
        const bool isOptional = name != twin && !name.starts_with(flatPrefix);
        if (isDebugName(name) || (isOptional && !exists(place))) continue;
        // Whatever has become of a stable name's file, it stands for its twin.
        files.push_back({name, readAs(isOptional ? pathOfOutput(folder, twin) : place, twin)});
    }
    files.push_back({std::string(manifestName), Blob(std::move(manifest))});
    return files;
}

}  // namespace shaderkiln
