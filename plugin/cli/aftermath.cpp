#include "plugin/cli/aftermath.hpp"

#include "compiler/base/paths.hpp"
#include "plugin/base/system/os.hpp"

namespace shaderkiln {

using Mode = BuildCommand::Mode;

Aftermath::Aftermath(const BuildCommand& command, const Plan& plan) : command_(command), plan_(plan) {
    // CMake runs thousands of builds into one folder, and knows all their programs itself.
    const bool isForCMake = command.isForCMake;
    if (command.mode == Mode::Discard || (isForCMake && command.mode == Mode::Write && !command.prune)) return;
    for (const auto& [output, programs] : plan.outputFolders) outputFolders_.emplace_back(output, programs);
}

void Aftermath::updatePacks(Workers& workers, std::vector<Message>& errors) const {
    if (command_.mode == Mode::Discard) return;
    const PackMode mode = command_.mode == Mode::Write ? PackMode::Write : PackMode::Compare;
    for (const auto& [path, folders] : plan_.packs) {
        if (!updatePack(path, folders, mode, workers) || mode == PackMode::Write) continue;
        errors.push_back(Message::about(path, Severity::Error, "outdated",
                                        "the pack does not match the sources; build without --check"));
    }
}

void Aftermath::handleLeftovers(std::vector<Message>& errors) const {
    for (const Ownership& output : outputFolders_) {
        if (command_.prune) {
            for (const std::string& folder : output.findGone()) removeProgram(folder);
        }
        if (command_.mode == Mode::Write) output.record();
        if (command_.mode != Mode::Compare || !plan_.namesAllPrograms) continue;
        for (const std::string& folder : output.findGone()) {
            errors.push_back(Message::about(joinPath(folder, manifestName), Severity::Error, "outdated",
                                            "these are the outputs of a program that is gone; build with --prune"));
        }
    }
}

void Aftermath::removeProgram(const std::string& folder) const {
    {
        const os::FolderLock lock(folder);
        OutputChanges(ProgramOutputs(), {folder}, plan_.flatFiles).apply();
    }
    // This fails if the user keeps other files there.
    os::remove(folder);
}

}  // namespace shaderkiln
