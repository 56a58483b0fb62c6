#include "plugin/pipeline/output_folder.hpp"

#include <algorithm>
#include <filesystem>

#include "depscan/paths.hpp"
#include "plugin/support/json.hpp"
#include "plugin/system/files.hpp"

namespace shaderkiln {

namespace fs = std::filesystem;

std::string pathOfOutput(const Destination& destination, std::string_view name) {
    if (!name.starts_with(flatPrefix)) return joinPath(destination.folder, name);
    return joinPath(folderOf(destination.folder), name.substr(flatPrefix.size()));
}

std::vector<std::string> findBuiltPrograms(const std::string& output) {
    std::vector<std::string> folders;
    std::error_code error;
    fs::recursive_directory_iterator entry(output, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        if (entry->path().filename() != manifestName) continue;
        const Json manifest = Json::parse(readFile(entry->path().string()).bytes, nullptr, false);
        // A manifest under another name is another tool's, or belongs to an output folder further down.
        const std::string name = entry->path().parent_path().lexically_relative(output).generic_string();
        if (manifest.contains("variants") && manifest.value("name", Json()) == name)
            folders.push_back(joinPath(output, name));
    }
    std::ranges::sort(folders);
    return folders;
}

OutputChanges::OutputChanges(const CookedProgram& program, const Destination& destination,
                             const std::set<std::string>& spared) {
    if (!program.embedHeader.empty()) {
        expect(destination.embedStem + ".hpp", program.embedHeader);
        expect(destination.embedStem + ".cpp", program.embedSource);
    }
    for (const OutputFile& file : program.files) expect(pathOfOutput(destination, file.name), file.bytes);
    findObsolete(program, destination.folder);
    findObsoleteFlatFiles(program, destination);
    std::erase_if(obsolete_, [&](const std::string& path) { return spared.contains(path); });
}

void OutputChanges::findObsoleteFlatFiles(const CookedProgram& program, const Destination& destination) {
    const std::string path = joinPath(destination.folder, manifestName);
    const bool manifestStays = !program.files.empty() && std::ranges::count(writes_, path, &Write::path) == 0;
    if (manifestStays) return;
    const std::string earlier = readFile(path).bytes;
    if (earlier.find("\"flat\"") == std::string::npos) return;

    const Json leaves = Json::parse(earlier, nullptr, false).flatten();
    for (const auto& leaf : leaves.items()) {
        if (!leaf.key().ends_with("/flat") || !leaf.value().is_string()) continue;
        const auto name = leaf.value().get<std::string>();
        const bool isFlatModule = name == formatText("{}{}", flatPrefix, fileNameOf(name)) && name.ends_with(".spv");
        const bool isWanted = std::ranges::count(program.files, name, &OutputFile::name) != 0;
        if (isFlatModule && !isWanted) obsolete_.push_back(pathOfOutput(destination, name));
    }
}

void OutputChanges::expect(std::string path, std::string_view bytes) {
    if (readFile(path).bytes != bytes) writes_.push_back({path, bytes});
    outputs_.push_back(std::move(path));
}

void OutputChanges::findObsolete(const CookedProgram& program, const std::string& folder) {
    std::set<std::string_view> wanted;
    for (const OutputFile& file : program.files) wanted.insert(file.name);

    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (wanted.contains(name) || !entry.is_regular_file(ignored)) continue;
        std::string path = joinPath(folder, name);
        // A module under a plain name is ours only if its hashed twin is here too.
        const auto isAlias = [&] {
            return name.ends_with(".spv") && parseShaderName(withoutExtension(name)) &&
                   fs::exists(joinPath(folder, hashedName(readFile(path).bytes, "spv")), ignored);
        };
        if (name == manifestName || isHashedName(name) || isAlias() || StagedFile::isAbandoned(path))
            obsolete_.push_back(std::move(path));
    }
}

std::vector<std::string> OutputChanges::outdated() const {
    std::vector<std::string> paths;
    paths.reserve(writes_.size());
    for (const Write& write : writes_) paths.push_back(write.path);
    return paths;
}

void OutputChanges::apply() const {
    std::vector<StagedFile> staged;
    std::string_view created;
    for (const Write& write : writes_) {
        if (folderOf(write.path) != created) createFolders(std::string(created = folderOf(write.path)));
        staged.emplace_back(write.path, write.bytes);
    }
    for (StagedFile& file : staged) file.commit();

    std::error_code ignored;  // A file that a running game holds open can go next time.
    for (const std::string& path : obsolete_) fs::remove(path, ignored);
}

}  // namespace shaderkiln
