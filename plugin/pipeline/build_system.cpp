#include "plugin/pipeline/build_system.hpp"

#include <algorithm>
#include <filesystem>

#include "compiler/base/paths.hpp"
#include "depscan/depfile.hpp"
#include "plugin/system/files.hpp"

namespace shaderkiln {
namespace {

namespace fs = std::filesystem;

fs::path nearestFolder(const fs::path& missing) {
    std::error_code ignored;
    fs::path folder = missing.parent_path();
    while (folder.has_relative_path() && !fs::is_directory(folder, ignored)) folder = folder.parent_path();
    return folder.empty() ? "." : folder;
}

std::string withWildcards(std::string path) {
    const auto afterDrive = static_cast<std::ptrdiff_t>(fs::path(path).root_name().string().size());
    const auto needsEscape = [](char character) { return character == ':' || character == '|' || character == '='; };
    std::replace_if(path.begin() + afterDrive, path.end(), needsEscape, '?');
    return path;
}

void writeCreatingFolders(const std::string& path, std::string_view bytes) {
    createFolders(std::string(folderOf(path)));
    writeFile(path, bytes);
}

}  // namespace

// Ninja drops "folder/.." from a path, which leads elsewhere if the folder is a symbolic link.
std::string trackablePath(const fs::path& path) {
    std::error_code ignored;
    fs::path normal = path.lexically_normal();
    if (normal != path && !fs::equivalent(normal, path, ignored)) normal = fs::weakly_canonical(path, ignored);
    return (normal.has_filename() ? normal : normal.parent_path()).generic_string();
}

std::vector<std::string> prerequisitesOf(const Snapshot& snapshot) {
    std::set<std::string> paths;
    for (const auto& [name, content] : snapshot.lookups()) {
        const fs::path path = snapshot.pathOf(name);
        paths.insert(trackablePath(content.status == FileContent::Status::Missing ? nearestFolder(path) : path));
    }
    return {paths.begin(), paths.end()};
}

std::set<std::string> BuildRule::track(const Snapshot& snapshot, const OutputChanges& changes) const {
    // From 1.12 on, Ninja takes a prerequisite that is younger than the command's start for an edit. A hashed file's
    // time means nothing else, so it can be that of a source.
    std::error_code error;
    const std::string source = snapshot.pathOf(snapshot.recipe().program.sources.front().path);
    const fs::file_time_type sourceTime = fs::last_write_time(source, error);
    for (const std::string& path : changes.outdated()) {
        if (!error && isHashedName(fileNameOf(path))) fs::last_write_time(path, sourceTime, error);
    }

    const std::vector<std::string> inputs = prerequisitesOf(snapshot);
    std::set<std::string> paths(inputs.begin(), inputs.end());
    for (const std::string& output : changes.outputs()) trackOutput(output, paths);
    return paths;
}

void BuildRule::trackOutput(const std::string& path, std::set<std::string>& prerequisites) const {
    if (std::ranges::count(declaredOutputs, fileNameOf(path)) == 0) prerequisites.insert(trackablePath(path));
}

void BuildRule::write(const std::set<std::string>& prerequisites) const {
    std::vector<std::string> paths(prerequisites.begin(), prerequisites.end());
    if (usesWildcards) std::ranges::transform(paths, paths.begin(), withWildcards);
    writeCreatingFolders(depfile, depfileRule(escapeForDepfile(target.empty() ? stamp : target), paths));
    writeCreatingFolders(stamp, "");
}

}  // namespace shaderkiln
