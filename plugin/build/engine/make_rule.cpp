#include "plugin/build/engine/make_rule.hpp"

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

}  // namespace

// Ninja drops "folder/.." from a path, which leads elsewhere if the folder is a symbolic link.
std::string trackablePath(const std::string& path) {
    const std::string normal = normalPath(path);
    const bool leadsElsewhere = path.find("..") != std::string::npos && exists(path) && !isSameFile(normal, path);
    return leadsElsewhere ? canonicalPath(path) : normal;
}

std::string prerequisiteFor(const std::string& path) {
    const os::FileKind kind = os::statusOf(path).kind;
    return trackablePath(kind == os::FileKind::Missing || kind == os::FileKind::Folder ? nearestFolder(path) : path);
}

std::vector<std::string> outputsOf(const BuildResult& result) {
    std::vector<std::string> paths;
    const auto add = [&](const Outcome& outcome) {
        for (const WrittenFile& file : outcome.outputs) {
            if (file.role != OutputRole::Folder) paths.push_back(file.mark.path);
        }
    };
    std::ranges::for_each(result.programs, add);
    std::ranges::for_each(result.bundles, add);
    add(result.rest);
    return paths;
}

void MakeRule::write(const Prerequisites& prerequisites, const OutputWriter& writer) const {
    std::vector<std::string> paths(prerequisites.begin(), prerequisites.end());
    if (usesWildcards) std::ranges::transform(paths, paths.begin(), withWildcards);
    writer.writeNamedFile(depfile, depfileRule(escapeForDepfile(stamp), paths));
    writer.writeNamedFile(stamp, "");
}

void MakeRule::write(const Plan& plan, const MarkedFiles& files, const BuildResult& result) const {
    const std::vector<SharedMark> inputs = inputsOf(files, result);
    Prerequisites prerequisites;
    for (const SharedMark& input : inputs) prerequisites.insert(prerequisiteFor(input->path));
    for (const std::string& output : outputsOf(result)) prerequisites.insert(trackablePath(output));
    for (const FileMark& folder : plan.searchedFolders) {
        // Writing the stamp would make its own folder newer than itself.
        if (!isSameFile(folder.path, joinPath(folderOf(stamp), "."))) prerequisites.insert(trackablePath(folder.path));
    }
    write(prerequisites, result.writer);
    // An edit that was saved during the build is older than the stamp, so no build system would notice it.
    if (!std::ranges::all_of(inputs, &FileMark::holds)) os::remove(stamp);
}

}  // namespace shaderkiln
