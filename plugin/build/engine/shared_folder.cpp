#include "plugin/build/engine/shared_folder.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "plugin/base/encoding.hpp"
#include "plugin/base/json.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/emit/outputs/built_folder.hpp"

namespace shaderkiln {
namespace {

constexpr int listsFormat = 1;

bool anyHas(const ProgramsByOrigin& programs, const std::string& name) {
    return std::ranges::any_of(programs, [&](const auto& item) { return item.second.contains(name); });
}

}  // namespace

SharedFolder::SharedFolder(std::string output, const ProgramsByOrigin& programs) : output_(std::move(output)) {
    for (auto [origin, names] : programs) {
        const std::string place = canonicalPath(origin);
        const std::string key = origin.empty() ? "" : pathFrom(canonicalPath(output_), place).value_or(place);
        // A file that is named alone may well be one of a folder's.
        if (origin.empty()) std::erase_if(names, [&](const auto& name) { return hasRecord(joinPath(output_, name)); });
        programs_[key].merge(names);
    }
    const ProgramsByOrigin lists = readLists();
    for (const auto& [origin, names] : programs_) {
        if (!names.empty() && !lists.contains(origin) && !wasHereFirst(origin, lists)) newcomers_[origin] = names;
    }
}

bool SharedFolder::wasHereFirst(const std::string& origin, const ProgramsByOrigin& lists) const {
    if (origin.empty()) return false;
    const auto isFirstBuilds = [&](const std::string& name) {
        return !anyHas(lists, name) && hasRecord(joinPath(output_, name));
    };
    const auto firstBuildHasOthers = [&] {
        return std::ranges::any_of(findRecordedPrograms(output_), [&](const std::string& name) {
            return !anyHas(lists, name) && !anyHas(programs_, name);
        });
    };
    const bool sharesName = std::ranges::any_of(programs_.at(origin), isFirstBuilds);
    const std::vector<std::string> labelled = readLabel();
    // All of its programs may have been renamed.
    if (std::ranges::count(labelled, origin) != 0) return sharesName || firstBuildHasOthers();

    // If the first build's sources are gone, these may be the same ones in another place.
    const bool isAnothers = std::ranges::any_of(labelled, [&](const std::string& first) {
        return !first.empty() && exists(joinPath(canonicalPath(output_), first));
    });
    return sharesName && !(isAnothers && firstBuildHasOthers());
}

std::vector<std::string> SharedFolder::readLabel() const {
    return decode<std::vector<std::string>>(os::labelOf(output_)).value_or(std::vector<std::string>());
}

bool SharedFolder::isBuilt(const std::string& name) const {
    const std::string folder = joinPath(output_, name);
    return hasRecord(folder) || exists(joinPath(folder, manifestName));
}

ProgramsByOrigin SharedFolder::readLists() const {
    const std::string path = joinPath(output_, fileName);
    const FileContent content = readFile(path);
    if (content.status == FileContent::Status::Missing) return {};
    try {
        return parseVersionedJson(content.bytes, listsFormat, path).at("builds");
    } catch (const Json::exception&) {
        fail("'{}' is damaged; remove it and the programs beside it, and build again", path);
    }
}

void SharedFolder::record(const OutputWriter& writer) const {
    // Looking only now also finds a build that has started at the same time.
    const bool joinsOthers = !newcomers_.empty() && hasProgramsBesides(output_, [&](const std::string& name) {
        return anyHas(newcomers_, name);
    });

    const os::FolderLock lock(output_);
    const ProgramsByOrigin before = readLists();
    ProgramsByOrigin lists = before;
    std::vector<std::string> first;
    for (const auto& [origin, names] : programs_) {
        const bool joins = newcomers_.contains(origin) && (joinsOthers || !before.empty());
        if (!lists.contains(origin) && !joins) {
            if (!names.empty()) first.push_back(origin);
            continue;
        }
        std::erase_if(lists[origin], [&](const std::string& name) { return !isBuilt(name); });
        lists[origin].insert(names.begin(), names.end());
    }
    if (!first.empty() && first != readLabel()) os::setLabel(output_, encode(first));
    if (lists != before)
        writer.writeNamedFile(joinPath(output_, fileName), jsonText({{"format", listsFormat}, {"builds", lists}}));
}

std::vector<std::string> SharedFolder::findGone() const {
    ProgramsByOrigin ours;
    ProgramsByOrigin theirs;
    for (const auto& list : readLists()) (programs_.contains(list.first) ? ours : theirs).insert(list);
    const bool isFirstBuild = std::ranges::any_of(
        programs_, [&](const auto& item) { return !ours.contains(item.first) && !newcomers_.contains(item.first); });

    // A program without a record is from an earlier release, and may be anyone's unless a list says whose.
    std::set<std::string> names;
    if (isFirstBuild) {
        for (std::string& name : findRecordedPrograms(output_)) names.insert(std::move(name));
    }
    for (const auto& [origin, listed] : ours) {
        std::ranges::copy_if(listed, std::inserter(names, names.end()),
                             [&](const std::string& name) { return isProgramName(name) && isBuilt(name); });
    }
    std::vector<std::string> folders;
    for (const std::string& name : names) {
        if (!anyHas(programs_, name) && !anyHas(theirs, name)) folders.push_back(joinPath(output_, name));
    }
    return folders;
}

}  // namespace shaderkiln
