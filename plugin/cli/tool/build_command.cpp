#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <thread>

#include "depscan/paths.hpp"
#include "plugin/cli/tool/commands.hpp"
#include "plugin/cli/tool/reporter.hpp"
#include "plugin/pipeline/compile.hpp"
#include "plugin/support/text.hpp"
#include "plugin/system/console.hpp"
#include "plugin/system/files.hpp"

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
    Build(const BuildCommand& command, Plan plan, const FilesOf& filesOf)
        : command_(command),
          plan_(std::move(plan)),
          filesOf_(filesOf),
          kitchen_(command.useCache ? CacheSettings::fromEnvironment() : CacheSettings(),
                   command.jobs != 0 ? command.jobs : std::thread::hardware_concurrency()),
          reporter_(command.presentation, plan_.recipes.size()),
          tracked_(plan_.recipes.size()) {
        for (const Recipe& recipe : plan_.recipes) outcomes_.push_back({recipe.program.name});
    }

    ExitStatus run() {
        const Stopwatch stopwatch;
        kitchen_.workers.forEach(outcomes_.size(), [this](size_t index) { attempt(index); });
        const ExitStatus status = exitStatus();
        if (status == ExitStatus::Done && writesRule()) writeRule();
        if (command_.printTrees) printTrees();

        std::vector<Message> others;
        if (std::optional<std::string> trouble = kitchen_.cache.finish()) {
            others.push_back(Message::about("", Severity::Warning, "cache", std::move(*trouble)));
        }
        reporter_.buildDone(outcomes_, others, stopwatch.milliseconds());
        if (!command_.reportFile.empty()) {
            createFolders(std::string(folderOf(command_.reportFile)));
            writeFile(command_.reportFile, buildReport(outcomes_, stopwatch.milliseconds()));
        }
        return status;
    }

private:
    /// What the build system's rule needs of a program.
    struct Tracked {
        std::unique_ptr<Snapshot> snapshot;
        std::vector<std::string> prerequisites;
    };

    void attempt(size_t index) {
        if (stopping_) return;
        const Stopwatch stopwatch;
        Outcome& outcome = outcomes_[index];
        try {
            buildProgram(plan_.recipes[index], outcome, tracked_[index]);
        } catch (const Failure& failure) {
            outcome.status = Status::Aborted;
            outcome.explanation = failure.what();
            outcome.messages.push_back(Message::about("", Severity::Error, "file", failure.what()));
        }
        if (outcome.status >= Status::Failed && !command_.keepGoing) stopping_ = true;
        outcome.milliseconds = stopwatch.milliseconds();
        reporter_.programDone(outcome);
    }

    void buildProgram(const Recipe& recipe, Outcome& outcome, Tracked& tracked) {
        auto snapshot = std::make_unique<Snapshot>(recipe, filesOf_(recipe.program.name));
        CookResult cooked = cook(*snapshot, kitchen_);
        outcome.status = cooked.program.succeeded ? Status::Unchanged : Status::Failed;
        outcome.explanation = std::move(cooked.explanation);
        outcome.counts = cooked.counts;
        outcome.messages = std::move(cooked.program.messages);
        if (!cooked.program.succeeded || command_.mode == Mode::Discard) return;

        for (const OutputFile& file : cooked.program.files) outcome.outputBytes += file.bytes.size();
        const Destination destination = destinationOf(recipe.program.name);
        const OutputChanges changes(cooked.program, destination);
        const size_t changeCount = changes.outdated().size() + changes.obsolete().size();
        if (changeCount != 0 && command_.mode == Mode::Compare) {
            outcome.status = Status::Outdated;
            outcome.messages.push_back(outdatedMessage(changes, destination));
        } else if (changeCount != 0) {
            changes.apply();
            outcome.status = Status::Written;
            outcome.explanation += "; " + counted(changeCount, "output") + " changed";
        }
        if (writesRule()) {
            tracked.prerequisites = command_.rule.track(*snapshot, changes);
            tracked.snapshot = std::move(snapshot);
        }
    }

    Destination destinationOf(const std::string& name) const {
        const std::string embed = command_.embedFolder.empty() ? joinPath(plan_.output, "embed") : command_.embedFolder;
        return {joinPath(plan_.output, name), joinPath(embed, "shaders/" + name)};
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
        if (!plan_.projectFile.empty()) prerequisites.insert(plan_.projectFile);
        command_.rule.write(prerequisites);
        // An edit that was saved during the build is older than the stamp, so no build system would notice it.
        const auto isCurrent = [](const Tracked& program) { return program.snapshot->isCurrent(); };
        if (!std::ranges::all_of(tracked_, isCurrent)) std::remove(command_.rule.stamp.c_str());
    }

    void printTrees() {
        for (size_t index = 0; index < outcomes_.size(); ++index) {
            const Recipe& recipe = plan_.recipes[index];
            if (outcomes_[index].counts.compiled == 0) continue;
            Snapshot snapshot(recipe, filesOf_(recipe.program.name));
            for (const Variant& variant : variantsOf(recipe.settings.permutations)) {
                printOutput(formatText("{}{}{}\n{}\n", recipe.program.name, variant.empty() ? "" : " ",
                                       describe(variant), compileVariant(snapshot, variant, Trees::Keep).trees));
            }
        }
    }

    ExitStatus exitStatus() const {
        if (std::ranges::count(outcomes_, Status::Aborted, &Outcome::status) != 0) return ExitStatus::WrongCall;
        return std::ranges::any_of(outcomes_, &Outcome::isBad) ? ExitStatus::WrongShader : ExitStatus::Done;
    }

    const BuildCommand& command_;
    const Plan plan_;
    const FilesOf& filesOf_;
    Kitchen kitchen_;
    Reporter reporter_;
    std::vector<Outcome> outcomes_;
    std::vector<Tracked> tracked_;
    std::atomic<bool> stopping_ = false;
};

}  // namespace

ExitStatus BuildCommand::run() const {
    if (watch) watchAndBuild(*this);
    DiskFiles disk;
    return build(plan(), [&](const std::string&) -> SourceFiles& { return disk; });
}

Plan BuildCommand::plan() const {
    Plan plan = makePlan(selection);
    if (mode != Mode::Discard) requireSpirv(plan);
    return plan;
}

ExitStatus BuildCommand::build(Plan plan, const FilesOf& filesOf) const {
    return Build(*this, std::move(plan), filesOf).run();
}

}  // namespace shaderkiln
