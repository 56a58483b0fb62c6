#include "plugin/build/output_folder.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "depscan/shader_name.hpp"
#include "plugin/base/json.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/emit/outputs/built_folder.hpp"

namespace shaderkiln {

OutputChanges::OutputChanges(const ProgramOutputs& program, const Destination& destination,
                             const std::set<std::string>& spared) {
    for (const OutputFile& file : program.embedded) expect(destination.embedStem + '.' + file.name, file.bytes);
    for (const OutputFile& file : program.files) expect(pathOfOutput(destination.folder, file.name), file.bytes);
    findObsolete(program, destination.folder);
    findObsoleteFlatFiles(program, destination);
    const auto isRespelledOutput = [&](const std::string& path) {
        return !isHashedName(fileNameOf(path)) &&
               std::ranges::any_of(outputs_, [&](const std::string& output) { return isRespelling(output, path); });
    };
    std::erase_if(obsolete_, [&](const std::string& path) { return spared.contains(path) || isRespelledOutput(path); });
}

void OutputChanges::findObsoleteFlatFiles(const ProgramOutputs& program, const Destination& destination) {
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
        if (isFlatModule && !isWanted) obsolete_.push_back(pathOfOutput(destination.folder, name));
    }
}

void OutputChanges::expect(std::string path, std::string_view bytes) {
    if (readFile(path).bytes != bytes) writes_.push_back({path, bytes});
    outputs_.push_back(std::move(path));
}

void OutputChanges::findObsolete(const ProgramOutputs& program, const std::string& folder) {
    std::set<std::string_view> wanted;
    for (const OutputFile& file : program.files) wanted.insert(file.name);

    for (const auto& [name, kind] : entriesOf(folder)) {
        if (wanted.contains(name) || kind == os::FileKind::Folder) continue;
        std::string path = joinPath(folder, name);
        // A module under a plain name is ours only if its hashed twin is here too.
        const auto isAlias = [&] {
            return path.ends_with(".spv") && parseShaderName(withoutExtension(path)) &&
                   exists(joinPath(folder, hashedName(readFile(path).bytes, "spv")));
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

    // A file that a running game holds open can go next time.
    for (const std::string& path : obsolete_) os::remove(path);
}

}  // namespace shaderkiln
