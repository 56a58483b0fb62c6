#include "plugin/pipeline/output_folder.hpp"

#include <filesystem>
#include <set>

#include "depscan/paths.hpp"
#include "plugin/system/files.hpp"

namespace shaderkiln {

namespace fs = std::filesystem;

OutputChanges::OutputChanges(const CookedProgram& program, const Destination& destination) {
    if (!program.embedHeader.empty()) {
        expect(destination.embedStem + ".hpp", program.embedHeader);
        expect(destination.embedStem + ".cpp", program.embedSource);
    }
    for (const OutputFile& file : program.files) expect(joinPath(destination.folder, file.name), file.bytes);
    findObsolete(program, destination.folder);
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
        if (isHashedName(name) || isAlias() || StagedFile::isAbandoned(path)) obsolete_.push_back(std::move(path));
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
