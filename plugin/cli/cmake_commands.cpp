#include <algorithm>

#include "plugin/base/system/console.hpp"
#include "plugin/base/text.hpp"
#include "plugin/build/engine/cmake_target.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/cli/reporter.hpp"

namespace shaderkiln {
namespace {

std::string summaryOf(const std::vector<std::string>& built) {
    constexpr size_t mostNames = 8;
    std::string names = listOf(std::span(built).first(std::min(built.size(), mostNames)));
    if (built.size() > mostNames) names += formatText(" and {} more", built.size() - mostNames);
    return formatText("Built {}: {}\n", counted(built.size(), "shader program"), names);
}

}  // namespace

ExitStatus CMakeBuildCommand::run() const {
    const bool restores = !restore.empty();
    const auto isMissing = [](const std::string& path) { return !path.empty() && !exists(path); };
    if (restores && std::ranges::none_of(splitCMakeList(readRequiredFile(restore)), isMissing)) {
        OutputWriter().writeNamedFile(batch.rule.stamp, "");
        return ExitStatus::Done;
    }
    Services services(CacheSettings::fromEnvironment(), 0);
    CMakeBatchResult result = runCMakeBatch(batch, services);
    if (!restores) Reporter({.quiet = true}, {}).buildDone({.rest = {.messages = std::move(result.messages)}}, 0);
    if (!result.built.empty()) printOutput(summaryOf(result.built));
    if (!result.built.empty() && services.cache.isShared())
        printOutput(formatText("Modules: {}\n", describeCacheUse(result.counts)));
    return ExitStatus::Done;
}

ExitStatus CMakeStatusCommand::run() const {
    if (const std::string error = errorInStatus(readRequiredFile(status)); !error.empty()) {
        printError(error + '\n');
        return ExitStatus::WrongShader;
    }
    OutputWriter().writeNamedFile(stamp, "");
    return ExitStatus::Done;
}

ExitStatus CMakeProjectCommand::run() const {
    removeGoneBatches(index);
    std::vector<SourceGroup> groups;
    for (const std::string& path : readCallIndex(index)) {
        for (CMakeCall& call : parseCMakeCalls(readRequiredFile(path))) {
            for (const std::string& warning : call.warnings)
                printError(formatText("shaderkiln: warning: {}\n", warning));
            if (!call.pack.empty()) call.group.options.push_back(optionValue("pack", call.pack));
            // The call's own target fails with the problem.
            if (call.problem.empty()) groups.push_back(std::move(call.group));
        }
    }
    OutputWriter().writeNamedFile(output, projectText(groups));
    return ExitStatus::Done;
}

}  // namespace shaderkiln
