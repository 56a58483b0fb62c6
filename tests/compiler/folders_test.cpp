// The folders of the product build on one another.

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>

#include "compiler/base/paths.hpp"
#include "plugin/base/system/files.hpp"

namespace shaderkiln::tests {
namespace {

/// For a folder and one that it includes from, a file that does so.
using Inclusions = std::map<std::pair<std::string, std::string>, std::string>;

void addInclusionsOf(const std::string& file, Inclusions& inclusions) {
    constexpr std::string_view directive = "#include \"";
    std::istringstream text(readRequiredFile(SOURCE_FOLDER "/" + file));
    for (std::string line; std::getline(text, line);) {
        if (!line.starts_with(directive)) continue;
        const std::string header = line.substr(directive.size(), line.find('"', directive.size()) - directive.size());
        if (folderOf(header) != folderOf(file)) inclusions.emplace(std::pair(folderOf(file), folderOf(header)), file);
    }
}

Inclusions findInclusions() {
    const std::filesystem::path root = SOURCE_FOLDER;
    Inclusions inclusions;
    for (const char* part : {"compiler", "depscan", "plugin"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(root / part)) {
            const std::string file = entry.path().lexically_relative(root).generic_string();
            if (file.ends_with(".cpp") || file.ends_with(".hpp")) addInclusionsOf(file, inclusions);
        }
    }
    return inclusions;
}

TEST(Folders, DoNotIncludeEachOther) {
    const Inclusions inclusions = findInclusions();
    EXPECT_TRUE(inclusions.contains({"compiler/parse", "compiler/preprocess"}));
    for (const auto& [folders, file] : inclusions) {
        const auto& [including, included] = folders;
        EXPECT_FALSE(inclusions.contains({included, including})) << file << " includes from " << included;
    }
}

TEST(Folders, IncludeOnlyFromTheRoomsBelow) {
    const std::vector<std::string_view> rooms = {"compiler",      "depscan",      "plugin/base", "plugin/model",
                                                 "plugin/emit",   "plugin/build", "plugin/api",  "plugin/compat",
                                                 "plugin/editor", "plugin/cli"};
    const auto roomOf = [&](const std::string& folder) {
        return std::ranges::find_if(rooms, [&](std::string_view room) { return folder.starts_with(room); });
    };
    for (const auto& [folders, file] : findInclusions()) {
        const auto& [including, included] = folders;
        if (roomOf(included) == rooms.end()) continue;
        EXPECT_TRUE(roomOf(included) <= roomOf(including)) << file << " includes from " << included;
    }
}

}  // namespace
}  // namespace shaderkiln::tests
