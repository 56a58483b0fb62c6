#include "compiler/base/paths.hpp"

#include <algorithm>
#include <vector>

#include "compiler/base/format.hpp"
#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

#ifdef _WIN32
constexpr std::string_view folderSeparators = "/\\";
constexpr bool hasDriveLetters = true;
#else
constexpr std::string_view folderSeparators = "/";
constexpr bool hasDriveLetters = false;
#endif

/// The first step of an absolute path is empty, or a drive.
std::vector<std::string_view> stepsOf(std::string_view path) {
    std::vector<std::string_view> steps;
    for (bool first = true; !path.empty(); first = false) {
        const std::string_view step = path.substr(0, path.find_first_of("/\\"));
        path.remove_prefix(std::min(step.size() + 1, path.size()));
        if (step == ".." && !steps.empty() && steps.back() != ".." && !steps.back().empty()) {
            steps.pop_back();
        } else if (step != "." && (first || !step.empty())) {
            steps.push_back(step);
        }
    }
    return steps;
}

}  // namespace

std::string_view folderOf(std::string_view path) {
    const size_t last = path.find_last_of(folderSeparators);
    if (last == std::string_view::npos) return {};
    return path.substr(0, last == 0 ? 1 : last);
}

std::string_view fileNameOf(std::string_view path) {
    return path.substr(path.find_last_of(folderSeparators) + 1);
}

std::string_view withoutExtension(std::string_view path) {
    return fileNameOf(path).find('.') == std::string_view::npos ? path : path.substr(0, path.rfind('.'));
}

std::string extensionOf(std::string_view path) {
    const size_t dot = withoutExtension(path).size();
    return dot == path.size() ? "" : toLower(path.substr(dot + 1));
}

bool isAbsolutePath(std::string_view path) {
    return path.find_first_of(folderSeparators) == 0 || (hasDriveLetters && path.find(':') == 1);
}

std::string joinPath(std::string_view folder, std::string_view path) {
    if (folder.empty() || isAbsolutePath(path)) return std::string(path);
    std::string joined(folder);
    if (!fileNameOf(folder).empty()) joined += '/';
    return joined.append(path);
}

// Not std::filesystem: its conversions bring the locale's start-up cost into every compile.
std::string relativeTo(std::string_view folder, std::string_view path) {
    const std::vector<std::string_view> base = stepsOf(folder);
    const std::vector<std::string_view> steps = stepsOf(path);
    const auto [baseRest, rest] = std::ranges::mismatch(base, steps);
    std::string result;
    if (rest != steps.begin()) {
        for (auto step = baseRest; step != base.end(); ++step) result += "../";
    }
    for (auto step = rest; step != steps.end(); ++step) result += formatText("{}{}", step == rest ? "" : "/", *step);
    return result;
}

}  // namespace shaderkiln
