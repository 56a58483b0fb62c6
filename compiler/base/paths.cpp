#include "compiler/base/paths.hpp"

#include <algorithm>
#include <vector>

#include "compiler/base/format.hpp"

namespace shaderkiln {
namespace {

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
