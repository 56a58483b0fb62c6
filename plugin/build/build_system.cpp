#include "plugin/build/build_system.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "depscan/depfile.hpp"
#include "plugin/base/system/files.hpp"

namespace shaderkiln {
namespace {

std::string nearestFolder(const std::string& missing) {
    std::string_view folder = folderOf(missing);
    while (folder != folderOf(folder) && !isFolder(std::string(folder))) folder = folderOf(folder);
    return folder.empty() ? "." : std::string(folder);
}

std::string withWildcards(std::string path) {
    const auto afterDrive = static_cast<std::ptrdiff_t>(driveOf(path).size());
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
std::string trackablePath(const std::string& path) {
    const std::string normal = normalPath(path);
    const bool leadsElsewhere = path.find("..") != std::string::npos && exists(path) && !isSameFile(normal, path);
    return leadsElsewhere ? canonicalPath(path) : normal;
}

std::vector<std::string> prerequisitesOf(const Snapshot& snapshot) {
    std::set<std::string> paths;
    for (const auto& [name, content] : snapshot.lookups()) {
        const std::string path = snapshot.pathOf(name);
        paths.insert(trackablePath(content.status == FileContent::Status::Missing ? nearestFolder(path) : path));
    }
    return {paths.begin(), paths.end()};
}

std::set<std::string> BuildRule::track(const Snapshot& snapshot, const OutputChanges& changes) const {
    // From 1.12 on, Ninja takes a prerequisite that is younger than the command's start for an edit. A hashed file's
    // time means nothing else, so it can be that of a source.
    const os::FileStatus source = os::statusOf(snapshot.pathOf(snapshot.recipe().program.sources.front().path));
    for (const std::string& path : changes.outdated()) {
        if (source.exists() && isHashedName(fileNameOf(path))) os::setModified(path, source.modified);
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
