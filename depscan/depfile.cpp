#include "depscan/depfile.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"

namespace shaderkiln {

std::string escapeForDepfile(std::string_view path) {
    std::string escaped;
    size_t backslashes = 0;
    const bool hasDrive = !driveOf(path).empty();
    for (char character : path) {
        // Where a backslash separates folders, Make would take it for an escape of what follows.
        if (character == '\\' && isAbsolutePath("\\")) character = '/';
        switch (character) {
            // Backslashes stand for themselves except before a space, where they pair up.
            case ' ': escaped.append(backslashes + 1, '\\') += ' '; break;
            case '#': escaped += "\\#"; break;
            case '$': escaped += "$$"; break;
            case ':': escaped += hasDrive && escaped.size() == 1 ? ":" : "\\:"; break;
            case '|': escaped += "\\|"; break;
            // Make has no way to escape it, but takes a wildcard.
            case ';': escaped += '?'; break;
            case '\t':
            case '\n':
            case '\r': escaped += "-untrackable-"; break;
            default: escaped += character;
        }
        backslashes = character == '\\' ? backslashes + 1 : 0;
    }
    return escaped;
}

std::string depfileRule(std::string_view target, std::span<const std::string> prerequisites) {
    std::string rule = std::string(target) + ':';
    // With '=' in its first word, Make takes the line for an assignment. The root folder is there, and rarely changes.
    const auto hasEquals = [](const std::string& path) { return path.find('=') != std::string::npos; };
    const auto first = std::ranges::find_if_not(prerequisites, hasEquals);
    if (first != prerequisites.begin()) rule += ' ' + (first == prerequisites.end() ? "/" : escapeForDepfile(*first));
    for (const std::string& path : prerequisites) rule += ' ' + escapeForDepfile(path);
    return rule + '\n';
}

}  // namespace shaderkiln
