#include "depscan/paths.hpp"

namespace shaderkiln {
namespace {

#ifdef _WIN32
constexpr std::string_view separators = "/\\";
constexpr bool hasDriveLetters = true;
#else
constexpr std::string_view separators = "/";
constexpr bool hasDriveLetters = false;
#endif

}  // namespace

std::string_view folderOf(std::string_view path) {
    const size_t last = path.find_last_of(separators);
    if (last == std::string_view::npos) return {};
    return path.substr(0, last == 0 ? 1 : last);
}

std::string_view fileNameOf(std::string_view path) {
    return path.substr(path.find_last_of(separators) + 1);
}

std::string_view withoutExtension(std::string_view path) {
    return fileNameOf(path).find('.') == std::string_view::npos ? path : path.substr(0, path.rfind('.'));
}

std::string extensionOf(std::string_view path) {
    const size_t dot = withoutExtension(path).size();
    return dot == path.size() ? "" : lowerCase(path.substr(dot + 1));
}

bool isAbsolutePath(std::string_view path) {
    return path.find_first_of(separators) == 0 || (hasDriveLetters && path.find(':') == 1);
}

std::string joinPath(std::string_view folder, std::string_view path) {
    if (folder.empty() || isAbsolutePath(path)) return std::string(path);
    std::string joined(folder);
    if (!fileNameOf(folder).empty()) joined += '/';
    return joined.append(path);
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& character : lower) {
        if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
    }
    return lower;
}

std::optional<ShaderName> parseShaderName(std::string_view path) {
    std::string_view name = fileNameOf(path);
    if (extensionOf(name) == "glsl") name = withoutExtension(name);
    const std::string extension = extensionOf(name);
    const std::optional<Stage> stage = stageNamed(extension);
    if (!stage || suffixOf(*stage) != extension) return std::nullopt;
    return ShaderName{std::string(withoutExtension(name)), *stage};
}

}  // namespace shaderkiln
