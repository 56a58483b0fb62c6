#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "compiler/base/paths.hpp"
#include "plugin/base/encoding.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/build/recorded_files.hpp"
#include "plugin/cli/commands.hpp"

// Watching compares contents instead of asking the operating system for events or times. So it works alike on every
// system and on network drives, and misses no edit, however an editor saves and however coarse the clock is.
namespace shaderkiln {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration shortestPause = std::chrono::milliseconds(50);
/// A pause lasts at least this many looks, so that watching a large project stays cheap.
constexpr int looksPerPause = 20;
/// Editors empty or move a file before they write it. That takes less time than this.
constexpr Clock::duration savingTime = std::chrono::milliseconds(15);

/// The disk at one moment. A header that many programs share is read once.
class DiskStates {
public:
    const FileState& of(const std::string& path) {
        const auto [known, isNew] = states_.try_emplace(path);
        if (isNew) known->second = FileState::of(readFile(path));
        return known->second;
    }

private:
    std::map<std::string, FileState> states_;
};

class Watcher {
public:
    explicit Watcher(const BuildCommand& command) : command_(command) {}

    [[noreturn]] void run() {
        // A call that is wrong from the start ends like any other.
        build(findChanges());
        for (Clock::duration pause = shortestPause;;) {
            std::this_thread::sleep_for(pause);
            try {
                const Clock::time_point start = Clock::now();
                const bool changed = hasWork(findChanges());
                pause = std::max(shortestPause, (Clock::now() - start) * looksPerPause);
                if (changed) {
                    std::this_thread::sleep_for(savingTime);
                    build(findChanges());
                }
                complaint_.clear();
            } catch (const Failure& failure) {
                complainOnce(failure.what());
            }
        }
    }

private:
    /// The latest build of a program, failed or not.
    struct Attempt {
        Attempt(std::string orders, SourceFiles& disk) : orders(std::move(orders)), files(disk) {}

        std::string orders;
        RecordedFiles files;
        Outcome outcome;
    };

    static std::string ordersFor(const Recipe& recipe) { return encode(recipe.program, recipe.settings.key); }

    /// Under another manifest, the files have given way to another build's. Restoring them would start a tug of war.
    static bool hasLostOutput(const Recipe& recipe, const Outcome& outcome) {
        if (outcome.isBad() || std::ranges::all_of(outcome.outputs, exists)) return false;
        const FileState manifest = FileState::of(readFile(joinPath(recipe.destination.folder, manifestName)));
        return manifest.status == FileContent::Status::Missing || manifest.content == outcome.manifest;
    }

    /// Planning anew is what notices a new shader, and an edit to the project file.
    Plan findChanges() const {
        Plan plan = command_.plan();
        DiskStates disk;
        std::erase_if(plan.recipes, [&](const Recipe& recipe) {
            const auto found = attempts_.find(recipe.destination.folder);
            if (found == attempts_.end()) return false;
            const Attempt& attempt = found->second;
            const auto isSame = [&](const auto& lookup) { return disk.of(lookup.first) == lookup.second; };
            return attempt.orders == ordersFor(recipe) && std::ranges::all_of(attempt.files.lookups(), isSame) &&
                   !hasLostOutput(recipe, attempt.outcome);
        });
        return plan;
    }

    /// A pack also changes when it loses a program.
    bool hasWork(const Plan& changes) const {
        return !changes.recipes.empty() || changes.packs != packs_ || !std::ranges::all_of(writtenPacks_, exists);
    }

    void build(const Plan& plan) {
        if (!hasWork(plan)) return;
        packs_ = plan.packs;
        writtenPacks_.clear();
        for (const Recipe& recipe : plan.recipes) {
            attempts_.erase(recipe.destination.folder);
            attempts_.try_emplace(recipe.destination.folder, ordersFor(recipe), disk_);
        }
        const auto attemptAt = [this](const Recipe& recipe) -> Attempt& {
            return attempts_.at(recipe.destination.folder);
        };
        BuildCommand::Result result =
            command_.build(plan, [&](const Recipe& recipe) -> SourceFiles& { return attemptAt(recipe).files; });
        for (size_t index = 0; index < plan.recipes.size(); ++index) {
            attemptAt(plan.recipes[index]).outcome = std::move(result.outcomes[index]);
        }
        for (const auto& [path, folders] : plan.packs) {
            if (result.status == ExitStatus::Done) writtenPacks_.push_back(path);
        }
    }

    void complainOnce(const std::string& complaint) {
        if (std::exchange(complaint_, complaint) != complaint) {
            printError(formatText("shaderkiln: error: {}\n", complaint));
        }
    }

    const BuildCommand& command_;
    DiskFiles disk_;
    std::map<std::string, Attempt> attempts_;  ///< By the program's folder.
    decltype(Plan::packs) packs_;
    std::vector<std::string> writtenPacks_;
    std::string complaint_;
};

}  // namespace

void watchAndBuild(const BuildCommand& command) {
    Watcher(command).run();
}

}  // namespace shaderkiln
