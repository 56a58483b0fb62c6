#include "plugin/emit/outputs/built_folder.hpp"

#include <algorithm>
#include <set>

#include "compiler/base/paths.hpp"
#include "depscan/shader_name.hpp"
#include "plugin/base/json.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/system/os.hpp"

namespace shaderkiln {
namespace {

std::set<std::string> namesIn(const Json& manifest) {
    std::set<std::string> names;
    for (const Json& variant : manifest.at("variants")) {
        names.insert(variant.at("reflection").get<std::string>());
        for (const Json& module : variant.at("modules")) {
            names.insert(module.at("spirv").get<std::string>());
            if (module.contains("flat")) names.insert(module["flat"].get<std::string>());
            for (const Json& name : module.value("translations", Json::object())) names.insert(name.get<std::string>());
        }
    }
    return names;
}

}  // namespace

std::string pathOfOutput(std::string_view folder, std::string_view name) {
    if (!name.starts_with(flatPrefix)) return joinPath(folder, name);
    return joinPath(folderOf(folder), name.substr(flatPrefix.size()));
}

std::vector<std::string> findBuiltPrograms(const std::string& output, size_t most) {
    std::vector<std::string> names;
    for (std::vector<std::string> pending = {""}; !pending.empty() && names.size() < most;) {
        const std::string name = std::move(pending.back());
        pending.pop_back();
        const std::string folder = joinPath(output, name);
        for (const os::FolderEntry& entry : entriesOf(folder)) {
            if (entry.kind == os::FileKind::Folder) pending.push_back(joinPath(name, entry.name));
            if (entry.name != manifestName) continue;
            const Json manifest = Json::parse(readFile(joinPath(folder, manifestName)).bytes, nullptr, false);
            if (!manifest.contains("variants") || !manifest.value("name", Json()).is_string()) continue;
            // A manifest under another name is another tool's, or belongs to an output folder further down.
            const auto own = manifest["name"].get<std::string>();
            if (own == name || isRespelling(joinPath(output, own), folder)) names.push_back(own);
        }
    }
    std::ranges::sort(names);
    return names;
}

OutputFiles readBuiltProgram(const std::string& folder) {
    const os::FolderLock lock(folder);
    const std::string path = joinPath(folder, manifestName);
    std::string manifest = readRequiredFile(path);
    std::set<std::string> names;
    try {
        names = namesIn(parseVersionedJson(manifest, manifestFormat, path));
    } catch (const Json::exception&) {
        fail("'{}' is not the manifest of a program", path);
    }

    OutputFiles files;
    for (const std::string& name : names) {
        if (!isOutputName(name)) fail("'{}' names '{}', which no build writes", path, name);
        const std::string place = joinPath(folder, name);
        const OutputFile& file = files.emplace_back(OutputFile{name, readRequiredFile(place)});
        if (isHashedName(name) && name != hashedName(file.bytes, extensionOf(name)))
            fail("'{}' has been changed since it was built", place);
    }
    // The manifest does not list the stable names within the folder. Each has a hashed twin.
    for (auto& [name, kind] : entriesOf(folder)) {
        if (!name.ends_with(".spv") || !parseShaderName(withoutExtension(name))) continue;
        std::string bytes = readFile(joinPath(folder, name)).bytes;
        if (names.contains(hashedName(bytes, "spv"))) files.push_back({std::move(name), std::move(bytes)});
    }
    files.push_back({std::string(manifestName), std::move(manifest)});
    return files;
}

}  // namespace shaderkiln
