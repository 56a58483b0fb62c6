#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "compiler/base/paths.hpp"
#include "compiler/base/text.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/system/os.hpp"
#include "plugin/base/text.hpp"
#include "plugin/build/compile.hpp"
#include "plugin/cli/aftermath.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/cli/ledger.hpp"
#include "plugin/cli/reporter.hpp"
#include "plugin/emit/outputs/built_folder.hpp"

namespace shaderkiln {
namespace {

using FilesOf = BuildCommand::FilesOf;
using Mode = BuildCommand::Mode;
using Status = Outcome::Status;

class Stopwatch {
public:
    double milliseconds() const { return std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

class Build {
public:
    Build(const BuildCommand& command, const Plan& plan, const FilesOf& filesOf)
        : command_(command),
          plan_(plan),
          filesOf_(filesOf),
          services_(command.useCache ? CacheSettings::fromEnvironment() : CacheSettings(),
                    command.jobs != 0 ? command.jobs : std::thread::hardware_concurrency()),
          reporter_(command.presentation, plan_),
          // A watch and a rule have to see each file that is read.
          ledger_(command.watch || writesRule() || command.mode == Mode::Discard ? nullptr : services_.cache.local(),
                  plan_, services_),
          tracked_(plan_.recipes.size()) {
        for (const Recipe& recipe : plan_.recipes) outcomes_.push_back({recipe.program.name});
    }

    BuildCommand::Result run() {
        const Stopwatch stopwatch;
        const Aftermath aftermath(command_, plan_);
        services_.workers.forEach(outcomes_.size(), [this](size_t index) { attempt(index); });
        ledger_.save();

        std::vector<Message> others;
        ExitStatus status = exitStatus();
        try {
            if (status == ExitStatus::Done) aftermath.updatePacks(services_.workers, others);
            aftermath.handleLeftovers(others);
            if (!others.empty()) status = std::max(status, ExitStatus::WrongShader);
        } catch (const Failure& failure) {
            others.push_back(Message::about("", Severity::Error, "file", failure.what()));
            status = ExitStatus::WrongCall;
        }
        if (status == ExitStatus::Done && writesRule()) writeRule();
        if (command_.printTrees) printTrees();

        if (std::optional<std::string> trouble = services_.cache.finish()) {
            others.push_back(Message::about("", Severity::Warning, "cache", std::move(*trouble)));
        }
        reporter_.buildDone(outcomes_, others, stopwatch.milliseconds());
        if (!command_.reportFile.empty()) {
            createFolders(std::string(folderOf(command_.reportFile)));
            writeFile(command_.reportFile, buildReport(outcomes_, stopwatch.milliseconds()));
        }
        return {status, std::move(outcomes_)};
    }

private:
    /// What the build system's rule needs of a program.
    struct Tracked {
        std::unique_ptr<Snapshot> snapshot;
        std::set<std::string> prerequisites;
    };

    struct Claim {
        std::string program;
        Digest content;
    };

    void attempt(size_t index) {
        if (stopping_) return;
        const Stopwatch stopwatch;
        Outcome& outcome = outcomes_[index];
        try {
            if (!ledger_.recall(index, outcome)) buildProgram(index);
        } catch (const Failure& failure) {
            outcome.status = Status::Aborted;
            outcome.explanation = failure.what();
            outcome.messages.push_back(Message::about("", Severity::Error, "file", failure.what()));
        }
        if (outcome.status >= Status::Failed && !command_.keepGoing) stopping_ = true;
        outcome.milliseconds = stopwatch.milliseconds();
        reporter_.programDone(outcome);
    }

    void buildProgram(size_t index) {
        const Recipe& recipe = plan_.recipes[index];
        Outcome& outcome = outcomes_[index];
        const os::FileTime started = currentTime();
        auto snapshot = std::make_unique<Snapshot>(recipe, filesOf_(recipe));
        ProgramResult cooked = shaderkiln::buildProgram(*snapshot, services_);
        outcome.status = cooked.program.succeeded ? Status::Unchanged : Status::Failed;
        outcome.explanation = std::move(cooked.explanation);
        outcome.counts = cooked.counts;
        outcome.messages = std::move(cooked.program.messages);
        if (!cooked.program.succeeded || command_.mode == Mode::Discard) return;

        for (const OutputFile& file : cooked.program.files) outcome.outputBytes += file.bytes.size();
        const Destination& destination = recipe.destination;
        if (recipe.settings.flat) claimFlatFiles(recipe, cooked.program);
        std::optional<os::FolderLock> lock;
        if (command_.mode == Mode::Write) {
            createFolders(destination.folder);
            lock.emplace(destination.folder);
        }
        const OutputChanges changes(cooked.program, destination, plan_.flatFiles);
        outcome.outputs = changes.outputs();
        outcome.manifest = Digest::of(cooked.program.files.back().bytes);
        const size_t changeCount = changes.outdated().size() + changes.obsolete().size();
        if (changeCount != 0 && command_.mode == Mode::Compare) {
            outcome.status = Status::Outdated;
            outcome.messages.push_back(outdatedMessage(changes, destination));
        } else if (changeCount != 0) {
            changes.apply();
            outcome.status = Status::Written;
            outcome.explanation += "; " + counted(changeCount, "output") + " changed";
        }
        if (!outcome.isBad() && cooked.isReproducible) ledger_.note(index, *snapshot, outcome, started);
        if (writesRule()) {
            tracked_[index].prerequisites = command_.rule.track(*snapshot, changes);
            tracked_[index].snapshot = std::move(snapshot);
        }
    }

    /// Programs may share a source, and then its flat file, as long as they agree on the bytes.
    void claimFlatFiles(const Recipe& recipe, const ProgramOutputs& program) {
        const std::scoped_lock lock(mutex_);
        for (const OutputFile& file : program.files) {
            if (!file.name.starts_with(flatPrefix)) continue;
            const std::string path = pathOfOutput(recipe.destination.folder, file.name);
            const Digest content = Digest::of(file.bytes);
            const Claim& first =
                flatClaims_.try_emplace(toLower(path), Claim{recipe.program.name, content}).first->second;
            if (first.content == content) continue;
            fail("the programs '{}' and '{}' would write different modules to '{}'; give one a named variant",
                 first.program, recipe.program.name, path);
        }
    }

    static Message outdatedMessage(const OutputChanges& changes, const Destination& destination) {
        Message message = Message::about(joinPath(destination.folder, manifestName), Severity::Error, "outdated",
                                         "the outputs do not match the sources; build without --check");
        for (const std::string& path : changes.outdated()) message.addNote(path + " is missing or differs");
        for (const std::string& path : changes.obsolete()) message.addNote(path + " is no longer an output");
        return message;
    }

    bool writesRule() const { return command_.mode == Mode::Write && !command_.rule.stamp.empty(); }

    void writeRule() const {
        std::set<std::string> prerequisites;
        for (const Tracked& program : tracked_)
            prerequisites.insert(program.prerequisites.begin(), program.prerequisites.end());
        for (const auto& [path, folders] : plan_.packs) command_.rule.trackOutput(path, prerequisites);
        prerequisites.insert(plan_.projectFiles.begin(), plan_.projectFiles.end());
        for (const std::string& folder : plan_.searchedFolders) {
            // Writing the stamp would make its own folder newer than itself.
            const bool holdsStamp = isSameFile(folder, joinPath(folderOf(command_.rule.stamp), "."));
            if (!holdsStamp) prerequisites.insert(trackablePath(folder));
        }
        command_.rule.write(prerequisites);
        // An edit that was saved during the build is older than the stamp, so no build system would notice it.
        const auto isCurrent = [](const Tracked& program) { return program.snapshot->isCurrent(); };
        if (!std::ranges::all_of(tracked_, isCurrent)) os::remove(command_.rule.stamp);
    }

    void printTrees() {
        for (size_t index = 0; index < outcomes_.size(); ++index) {
            const Recipe& recipe = plan_.recipes[index];
            if (outcomes_[index].counts.compiled == 0) continue;
            Snapshot snapshot(recipe, filesOf_(recipe));
            for (const Variant& variant : variantsOf(recipe.settings)) {
                std::string heading = recipe.program.name;
                if (const std::string which = describe(variant); !which.empty()) heading += ' ' + which;
                printOutput(formatText("{}\n{}\n", heading, compileVariant(snapshot, variant, Trees::Keep).trees));
            }
        }
    }

    ExitStatus exitStatus() const {
        if (std::ranges::count(outcomes_, Status::Aborted, &Outcome::status) != 0) return ExitStatus::WrongCall;
        return std::ranges::any_of(outcomes_, &Outcome::isBad) ? ExitStatus::WrongShader : ExitStatus::Done;
    }

    const BuildCommand& command_;
    const Plan& plan_;
    const FilesOf& filesOf_;
    Services services_;
    Reporter reporter_;
    Ledger ledger_;
    std::vector<Outcome> outcomes_;
    std::vector<Tracked> tracked_;
    std::atomic<bool> stopping_ = false;
    std::mutex mutex_;
    std::map<std::string, Claim> flatClaims_;  ///< By path.
};

}  // namespace

ExitStatus BuildCommand::run() const {
    if (watch) watchAndBuild(*this);
    DiskFiles disk;
    return build(plan(), [&](const Recipe&) -> SourceFiles& { return disk; }).status;
}

Plan BuildCommand::plan() const {
    Plan plan = makePlan(selection);
    if (mode != Mode::Discard) requireSpirv(plan);
    if (prune && !plan.namesAllPrograms) fail("--prune needs a project or folders, to know all the programs");
    return plan;
}

BuildCommand::Result BuildCommand::build(const Plan& plan, const FilesOf& filesOf) const {
    return Build(*this, plan, filesOf).run();
}

}  // namespace shaderkiln
