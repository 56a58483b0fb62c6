#include "plugin/build/engine/cmake_prerequisites.hpp"

namespace shaderkiln {
namespace {

bool isAtOrBelow(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace

BatchPrerequisites::BatchPrerequisites(std::string sourceRoot, std::string buildRoot)
    : sourceRoot_(std::move(sourceRoot)), buildRoot_(std::move(buildRoot)) {}

void BatchPrerequisites::addInput(const std::string& path) {
    const std::string prerequisite = prerequisiteFor(path);
    paths.insert(prerequisite);
    if (exists(path)) {
        addHolderOf(path);
    } else if (const std::string target = followLinks(path); target != path) {
        paths.insert(prerequisiteFor(target));
    }
    addWayTo(path);
}

void BatchPrerequisites::addFolder(const std::string& path) {
    paths.insert(trackablePath(path));
    addWayTo(path);
}

/// The build itself keeps changing the folders of a separate build tree, and generates its files anew.
void BatchPrerequisites::addHolderOf(const std::string& path) {
    const std::string folder = trackablePath(std::string(folderOf(path)));
    if (isAtOrBelow(sourceRoot_, buildRoot_) || !isAtOrBelow(folder, buildRoot_)) paths.insert(folder);
}

void BatchPrerequisites::addWayTo(const std::string& path) {
    const std::string folder(folderOf(path));
    if (path == sourceRoot_ || path == buildRoot_ || folder == path || folder.empty() || !passed_.insert(path).second)
        return;
    if (const std::optional<std::string> link = os::linkTarget(path)) {
        const std::string target = joinPath(folder, *link);
        addHolderOf(path);
        if (exists(target) && !isFolder(target)) addHolderOf(target);
        addWayTo(target);
    } else if (isAtOrBelow(folder, sourceRoot_) && folder != buildRoot_ && isFolder(path)) {
        addHolderOf(path);
    }
    addWayTo(folder);
}

}  // namespace shaderkiln
