#include "compiler/base/paths.hpp"
#include "plugin/base/text.hpp"
#include "plugin/cli/commands.hpp"

namespace shaderkiln {

ExitStatus ProjectCommand::run() const {
    std::vector<SourceGroup> groups;
    for (const std::string& path : callFiles) {
        const std::string text = readRequiredFile(path) + "\n\n";
        std::vector<std::string> words;
        for (std::string_view line : split(text, '\n')) {
            if (line.ends_with('\r')) line.remove_suffix(1);
            if (!line.empty()) {
                words.emplace_back(line);
            } else if (!words.empty()) {
                groups.push_back(parseBuildCommand(std::exchange(words, {})).selection.arguments);
            }
        }
    }
    createFolders(std::string(folderOf(output)));
    writeFile(output, projectText(groups));
    return ExitStatus::Done;
}

}  // namespace shaderkiln
