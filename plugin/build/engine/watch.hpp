#pragma once

#include <functional>

#include "plugin/build/engine/build.hpp"

namespace shaderkiln {

struct WatchSteps {
    /// Planning anew is what notices a new shader, and an edit to the project file.
    std::function<Plan(MarkedFiles&)> plan;
    std::function<void(const Plan&, MarkedFiles&, BuildState&)> build;
    /// Is told once of each `Failure` in a row.
    std::function<void(const std::string&)> complain;
};

/// Builds, and then again whatever an edit reaches, until the process is ended. It asks for the status of files, and
/// not for the operating system's events, so it works alike on every system and on network drives.
[[noreturn]] void watchAndBuild(const WatchSteps& steps);

}  // namespace shaderkiln
