#include "depscan/depfile.hpp"

namespace shaderkiln {

std::string escapeForDepfile(std::string_view path) {
    std::string escaped;
    size_t backslashes = 0;
    for (const char character : path) {
        switch (character) {
            // Backslashes stand for themselves except before a space, where they pair up.
            case ' ': escaped.append(backslashes + 1, '\\') += ' '; break;
            case '#': escaped += "\\#"; break;
            case '$': escaped += "$$"; break;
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
    for (const std::string& path : prerequisites) rule += ' ' + escapeForDepfile(path);
    return rule + '\n';
}

}  // namespace shaderkiln
