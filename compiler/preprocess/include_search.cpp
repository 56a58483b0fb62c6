#include "compiler/preprocess/include_search.hpp"

#include <algorithm>

namespace shaderkiln {
namespace {

bool isAbsolute(std::string_view path) {
    return path.starts_with('/') || (path.size() > 2 && path.substr(1, 2) == ":/");
}

std::string_view includerPrefix(std::string_view path) {
    return path.substr(0, path.find_last_of("/\\") + 1);
}

}  // namespace

IncludeSearch::Found IncludeSearch::probe(std::string_view folder, const std::string& name) {
    std::string path(folder);
    if (!path.empty() && !path.ends_with('/') && !path.ends_with('\\')) path += '/';
    path += name;

    const auto [entry, isNew] = seen_.try_emplace(path);
    if (isNew) entry->second = files_.share(path);
    const bool missing = entry->second->status == FileContent::Status::Missing;
    if (isNew) (missing ? dependencies_.missing : dependencies_.included).push_back(path);
    return {std::move(path), missing ? nullptr : entry->second};
}

IncludeSearch::Found IncludeSearch::keep(IncludedFile file) {
    if (file.content.status == FileContent::Status::Missing) return {};
    const bool isRead = file.content.status == FileContent::Status::Read;
    if (isRead && std::ranges::count(dependencies_.included, file.path) == 0)
        dependencies_.included.push_back(file.path);
    return {std::move(file.path), std::make_shared<const FileContent>(std::move(file.content))};
}

IncludeSearch::Found IncludeSearch::find(std::string name, bool quoted, std::span<const std::string_view> includers) {
    if (std::optional<IncludedFile> file = files_.resolve({name, includers.front(), quoted, includers.size()})) {
        return keep(std::move(*file));
    }
    // Sources written on Windows must build everywhere.
    std::ranges::replace(name, '\\', '/');
    if (isAbsolute(name)) return probe({}, name);

    const size_t beside = !quoted ? 0 : options_.searchBesideAllIncluders ? includers.size() : 1;
    for (const std::string_view includer : includers.first(beside)) {
        if (Found found = probe(includerPrefix(includer), name); found.content) return found;
    }
    for (const std::string& folder : options_.includeDirectories) {
        if (Found found = probe(folder, name); found.content) return found;
    }
    return {};
}

}  // namespace shaderkiln
