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

constexpr bool isSeparator(char character) {
    return character == '/' || (hasDriveLetters && character == '\\');
}

/// Of "/", "C:/", "C:" or "//server/share/"; 0 for a relative path.
size_t rootLength(std::string_view path) {
    size_t length = driveOf(path).size();
    const bool isShare = hasDriveLetters && path.size() > 2 && isSeparator(path[0]) && isSeparator(path[1]);
    for (int part = 0; isShare && part < 2; ++part)
        length = std::min(path.find_first_of(folderSeparators, length + 2), path.size());
    return length + (length < path.size() && isSeparator(path[length]) ? 1 : 0);
}

/// Whether none of them is empty or starts with a dot, as in nearly all of a build's thousands of paths.
bool hasOnlyPlainSteps(std::string_view steps) {
    char before = '/';
    for (const char character : steps) {
        if (before == '/' && (character == '/' || character == '.')) return false;
        before = character;
    }
    return before != '/';
}

/// Removes the first step from `rest`, and returns it.
std::string_view takeStep(std::string_view& rest) {
    const std::string_view step(rest.begin(), std::ranges::find_if(rest, isSeparator));
    rest.remove_prefix(std::min(step.size() + 1, rest.size()));
    return step;
}

bool isSameName(std::string_view left, std::string_view right) {
    return hasDriveLetters ? toLower(left) == toLower(right) : left == right;
}

}  // namespace

std::string_view driveOf(std::string_view path) {
    return path.substr(0, hasDriveLetters && path.find(':') == 1 ? 2 : 0);
}

std::string_view folderOf(std::string_view path) {
    const size_t nameStart = path.size() - fileNameOf(path).size();
    return path.substr(0, nameStart <= driveOf(path).size() + 1 ? nameStart : nameStart - 1);
}

std::string_view fileNameOf(std::string_view path) {
    return {std::find_if(path.rbegin(), path.rend(), isSeparator).base(), path.end()};
}

std::string_view withoutExtension(std::string_view path) {
    return fileNameOf(path).find('.') == std::string_view::npos ? path : path.substr(0, path.rfind('.'));
}

std::string extensionOf(std::string_view path) {
    const size_t dot = withoutExtension(path).size();
    return dot == path.size() ? "" : toLower(path.substr(dot + 1));
}

bool isAbsolutePath(std::string_view path) {
    return rootLength(path) != 0;
}

std::string joinPath(std::string_view folder, std::string_view path) {
    if (folder.empty() || isAbsolutePath(path)) return std::string(path);
    std::string joined;
    joined.reserve(folder.size() + 1 + path.size());
    joined += folder;
    if (!isSeparator(folder.back())) joined += '/';
    joined += path;
    return joined;
}

std::string normalPath(std::string_view path) {
    if (path.empty()) return {};
    const size_t root = rootLength(path);
    if (!hasDriveLetters && hasOnlyPlainSteps(path.substr(root))) return std::string(path);
    std::string normal(path.substr(0, root));
    std::ranges::replace_if(normal, isSeparator, '/');
    for (std::string_view rest = path.substr(root); !rest.empty();) {
        const std::string_view step = takeStep(rest);
        const std::string_view last = fileNameOf(std::string_view(normal).substr(root));
        const bool isAboveRoot = step == ".." && last.empty() && normal.ends_with('/');
        if (step.empty() || step == "." || isAboveRoot) continue;
        if (step == ".." && !last.empty() && last != "..") {
            normal.resize(std::max(root + 1, normal.size() - last.size()) - 1);
        } else {
            normal.append(last.empty() ? "" : "/").append(step);
        }
    }
    return normal.empty() ? "." : normal;
}

std::optional<std::string> pathFrom(std::string_view folder, std::string_view path) {
    const size_t root = rootLength(path);
    if (!isSameName(folder.substr(0, rootLength(folder)), path.substr(0, root))) return std::nullopt;
    folder.remove_prefix(root);
    path.remove_prefix(root);
    for (std::string_view left = folder, right = path; !left.empty() && isSameName(takeStep(left), takeStep(right));) {
        folder = left;
        path = right;
    }
    std::string way;
    for (; !folder.empty(); takeStep(folder)) appendItem(way, "..", "/");
    if (!path.empty()) appendItem(way, path, "/");
    return way.empty() ? "." : way;
}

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
