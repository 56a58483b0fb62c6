#include "plugin/build/engine/build.hpp"

#include <algorithm>
#include <map>

#include "plugin/base/stopwatch.hpp"
#include "plugin/base/text.hpp"
#include "plugin/build/engine/outdated.hpp"
#include "plugin/build/engine/shards.hpp"
#include "plugin/build/engine/shared_folder.hpp"
#include "plugin/build/finish.hpp"
#include "plugin/build/module_files.hpp"
#include "plugin/build/set_sharing.hpp"
#include "plugin/build/translations.hpp"
#include "plugin/emit/outputs/built_folder.hpp"
#include "plugin/emit/pack/pack.hpp"
#include "plugin/model/module_paths.hpp"

namespace shaderkiln {
namespace {

using Mode = BuildOptions::Mode;
using Status = Outcome::Status;

/// Runs one step for an outcome, and adds its time and its failure to that.
void attempt(Outcome& outcome, const auto& step) {
    const Stopwatch stopwatch;
    try {
        step();
    } catch (const Failure& failure) {
        outcome.abort(failure.what());
    }
    outcome.milliseconds += stopwatch.milliseconds();
}

Message outdatedMessage(const std::string& path, std::string text) {
    return Message::about(path, Severity::Error, "outdated", std::move(text));
}

/// Whether another program could have an output at the same path.
bool mayBeShared(OutputRole role, const std::string& name) {
    return (role == OutputRole::Module || role == OutputRole::Embedded || name.ends_with(".spv")) &&
           !isHashedName(name);
}

class Build {
public:
    Build(const Plan& plan, const BuildOptions& options, Services& services, MarkedFiles& files,
          const BuildState& state)
        : plan_(plan),
          options_(options),
          services_(services),
          files_(files),
          state_(state),
          built_(plan.recipes.size()) {
        for (const Recipe& recipe : plan.recipes) result_.programs.push_back({recipe.program.name});
    }

    BuildResult run(std::set<std::string> spared) {
        attempt(result_.rest, [this] { findSharers(); });
        result_.hasSharedCache = services_.cache.isShared();
        if (result_.hasSharedCache) services_.workers.forEach(built_.size(), [this](size_t index) { request(index); });
        services_.workers.forEach(built_.size(), [this](size_t index) { compile(index); });
        mergeSharedSets();
        makeWriter(std::move(spared));
        if (options_.mode == Mode::Discard) return std::move(result_);

        std::vector<SharedFolder> outputFolders;
        for (const auto& [output, programs] : plan_.outputFolders) outputFolders.emplace_back(output, programs);
        refuseConflicts();
        services_.workers.forEach(built_.size(), [this](size_t index) { write(index); });
        updateBundles();
        for (const SharedFolder& folder : outputFolders) attempt(result_.rest, [&] { handleGonePrograms(folder); });
        if (options_.mode == Mode::Write)
            attempt(result_.rest, [&] { updateShardNotes(plan_, result_, services_, files_); });
        return std::move(result_);
    }

private:
    /// A program between being built and being written.
    struct Built {
        /// Of `request`. A whole snapshot for each program would hold a copy of every header.
        std::vector<std::string> foreseen;
        ProgramOutputs outputs;
        std::vector<PlacedFile> placed;
    };

    bool sharesSets(size_t index) const { return !plan_.recipes[index].settings.sharedSets.empty(); }

    Digest keyAt(size_t index) const {
        const Digest own = outcomeKeyOf(plan_.recipes[index], services_);
        return sharesSets(index) ? Digest::of(encode(own, sharersKey_)) : own;
    }

    /// The outputs of programs with shared sets depend on one another, so either all are remembered or none is.
    void findSharers() {
        for (size_t index = 0; index < built_.size(); ++index) {
            if (sharesSets(index)) sharers_.push_back(index);
        }
        for (const size_t index : sharers_)
            sharersKey_ = Digest::of(encode(sharersKey_, outcomeKeyOf(plan_.recipes[index], services_)));
        remembersSharers_ =
            std::ranges::all_of(sharers_, [&](size_t index) { return state_.find(keyAt(index)) != nullptr; });
    }

    void mergeSharedSets() {
        if (remembersSharers_) return;
        std::vector<SetSharer> programs;
        for (const size_t index : sharers_) programs.push_back({&plan_.recipes[index], &built_[index].outputs});
        const bool isWhole = std::ranges::none_of(
            sharers_, [&](size_t index) { return result_.programs[index].status == Status::Skipped; });
        if (isWhole) attempt(result_.rest, [&] { shareSets(programs, files_, services_); });
        for (const size_t index : sharers_) {
            Outcome& outcome = result_.programs[index];
            if (outcome.isGood() && (!isWhole || result_.rest.isBad())) outcome.status = Status::Skipped;
            attempt(outcome, [&] { adoptOutputs(index); });
            if (options_.onCompiled) options_.onCompiled(outcome);
        }
    }

    /// All programs are asked for before any is needed, so that the shared cache's answers overlap.
    void request(size_t index) {
        const Stopwatch stopwatch;
        try {
            if (sharesSets(index) ? remembersSharers_ : state_.find(keyAt(index)) != nullptr) return;
            Snapshot snapshot(plan_.recipes[index], files_);
            services_.cache.request(findKey(snapshot, services_));
            built_[index].foreseen = snapshot.orderOfLookups();
        } catch (const Failure&) {
            // Compiling will report it.
        }
        Outcome& outcome = result_.programs[index];
        outcome.milliseconds = outcome.times[indexOf(Phase::Cache)] = stopwatch.milliseconds();
    }

    void compile(size_t index) {
        if (stopping_) return;
        const Recipe& recipe = plan_.recipes[index];
        Outcome& outcome = result_.programs[index];
        const bool waitsForOthers = sharesSets(index) && !remembersSharers_;
        attempt(outcome, [&] {
            outcome.key = keyAt(index);
            if (waitsForOthers || !recall(outcome)) {
                compileAnew(recipe, outcome, built_[index]);
                if (!waitsForOthers) adoptOutputs(index);
                return;
            }
            outcome.explanation = "found in the cache";
            outcome.counts = {.localHits = variantsOf(recipe.settings).size() * recipe.program.sources.size(),
                              .notValidated = outcome.counts.notValidated,
                              .skippedValidation = outcome.counts.skippedValidation};
        });
        if (outcome.isBad() && !options_.keepGoing) stopping_ = true;
        if (options_.onCompiled && !waitsForOthers) options_.onCompiled(outcome);
    }

    bool recall(Outcome& outcome) const {
        const Outcome* known = state_.find(outcome.key);
        if (known == nullptr) return false;
        std::string name = std::move(outcome.name);
        outcome = *known;
        outcome.name = std::move(name);
        if (outcome.isGood()) outcome.status = Status::Unchanged;
        outcome.milliseconds = 0;
        outcome.times = {};
        return outcome.isRemembered = true;
    }

    void compileAnew(const Recipe& recipe, Outcome& outcome, Built& built) {
        // These count even if one of them cannot be read.
        for (const ProgramSource& source : recipe.program.sources) outcome.inputs.push_back(files_.markOf(source.path));
        Snapshot snapshot(recipe, files_);
        ProgramResult result = buildProgram(snapshot, services_, built.foreseen);
        outcome.inputs.clear();
        for (const std::string& name : snapshot.orderOfLookups())
            outcome.inputs.push_back(files_.markOf(snapshot.pathOf(name)));
        outcome.status = result.program.succeeded ? Status::Unchanged : Status::Failed;
        outcome.explanation = std::move(result.explanation);
        outcome.counts = result.counts;
        std::ranges::transform(outcome.times, result.times, outcome.times.begin(), std::plus());
        outcome.isReproducible = result.isReproducible;
        built.outputs = std::move(result.program);
    }

    void adoptOutputs(size_t index) {
        const Recipe& recipe = plan_.recipes[index];
        Outcome& outcome = result_.programs[index];
        Built& built = built_[index];
        std::ranges::move(built.outputs.messages, std::back_inserter(outcome.messages));
        if (outcome.isGood() && !built.outputs.succeeded) outcome.status = Status::Failed;
        if (!outcome.isGood() || options_.mode == Mode::Discard || recipe.isBuiltElsewhere) {
            built.outputs = {};
            return;
        }
        for (const OutputFile& file : built.outputs.files) outcome.outputBytes += file.bytes().size();
        for (const OutputFile& file : built.outputs.embedded)
            built.placed.push_back(
                {OutputRole::Embedded, file.name, recipe.destination.embedStem + '.' + file.name, file.content});
        for (ModuleFile& file : moduleFilesOf(recipe, built.outputs))
            built.placed.push_back({OutputRole::Module, file.installedName, file.path, Blob(std::move(file.bytes))});
        for (PlacedFile& file : placeInFolder(built.outputs.files, recipe.destination.folder))
            built.placed.push_back(std::move(file));
    }

    void makeWriter(std::set<std::string> wanted) {
        for (const std::vector<Recipe>* recipes : {&plan_.recipes, &plan_.otherShards}) {
            for (const Recipe& recipe : *recipes) {
                for (SharedOutput& output : sharedOutputsOf(recipe)) wanted.insert(std::move(output.entry));
            }
        }
        const auto mode = options_.mode == Mode::Write ? OutputWriter::Mode::Write : OutputWriter::Mode::Compare;
        result_.writer = OutputWriter(mode, inputsOf(files_, result_), std::move(wanted));
    }

    /// Programs may share a file, as long as they agree on the bytes. Letter case is ignored, as the disk may ignore
    /// it.
    void refuseConflicts() {
        if (std::ranges::all_of(result_.programs, &Outcome::isRemembered)) return;
        std::map<std::string, std::string> realFolders;
        std::map<std::string, std::pair<const Outcome*, Digest>> claims;
        const auto claim = [&](const Outcome& outcome, const std::string& path, Digest content) {
            const auto [folder, isNew] = realFolders.try_emplace(std::string(folderOf(path)));
            if (isNew) folder->second = folderOf(entryOf(path));
            const auto& [first, firstContent] =
                claims.try_emplace(toLower(joinPath(folder->second, fileNameOf(path))), &outcome, content)
                    .first->second;
            if (firstContent == content) return;
            fail(
                "the programs '{}' and '{}' would write different modules to '{}'; give one a named variant, or "
                "another path",
                first->name, outcome.name, path);
        };
        // Resolving a folder takes a system call for each step, and only a file with a new one's name can be in its
        // way.
        const auto nameOf = [](const std::string& path) { return toLower(fileNameOf(path)); };
        std::set<std::string> newNames;
        for (const Built& built : built_) {
            for (const PlacedFile& file : built.placed) {
                if (mayBeShared(file.role, file.name)) newNames.insert(nameOf(file.path));
            }
        }
        for (const Outcome& outcome : result_.programs) {
            for (const WrittenFile& file : outcome.outputs) {
                if (outcome.isGood() && mayBeShared(file.role, file.name) && newNames.contains(nameOf(file.mark.path)))
                    attempt(result_.rest, [&] { claim(outcome, file.mark.path, file.content); });
            }
        }
        for (size_t index = 0; index < built_.size(); ++index) {
            Outcome& outcome = result_.programs[index];
            attempt(outcome, [&] {
                for (const PlacedFile& file : built_[index].placed) {
                    if (mayBeShared(file.role, file.name)) claim(outcome, file.path, file.content.digest());
                }
            });
        }
    }

    void write(size_t index) {
        const Recipe& recipe = plan_.recipes[index];
        Outcome& outcome = result_.programs[index];
        if (!outcome.isGood() || outcome.isRemembered || recipe.isBuiltElsewhere) return;
        attempt(outcome, [&] {
            const std::string& folder = recipe.destination.folder;
            OutputWriter::Changes changes = result_.writer.updateProgram(outcome.name, folder, built_[index].placed);
            outcome.outputs = std::move(changes.outputs);
            const size_t count = changes.outdated.size() + changes.obsolete.size();
            if (count == 0) return;
            outcome.status = options_.mode == Mode::Write ? Status::Written : Status::Outdated;
            if (options_.mode == Mode::Write) {
                outcome.explanation += "; " + counted(count, "output") + " changed";
                return;
            }
            Message& message = outcome.messages.emplace_back(outdatedMessage(
                joinPath(folder, manifestName), "the outputs do not match the sources; build without --check"));
            for (std::string& note : explainOutdated(folder, built_[index].outputs.files, changes))
                message.addNote(std::move(note));
        });
    }

    /// A bundle stays as it is while any of its programs fails.
    void updateBundles() {
        std::map<std::string, size_t> byFolder;
        for (size_t index = 0; index < built_.size() && !plan_.bundles.empty(); ++index)
            byFolder[normalPath(plan_.recipes[index].destination.folder)] = index;
        for (const auto& item : plan_.bundles) {
            const Bundle& bundle = item.second;
            std::set<size_t> members;
            for (const std::string& folder : bundle.folders) members.insert(byFolder.at(normalPath(folder)));
            Outcome& outcome = result_.bundles.emplace_back(Outcome{item.first});
            const auto isGood = [&](size_t index) { return result_.programs[index].isGood(); };
            if (bundle.isComplete && std::ranges::all_of(members, isGood))
                attempt(outcome, [&] { updateBundle(outcome, bundle, members); });
        }
    }

    void updateBundle(Outcome& outcome, const Bundle& bundle, const std::set<size_t>& members) {
        const std::string path = outcome.name;
        std::string key = encode(path, bundle.textTemplate);
        for (const size_t index : members)
            key += encode(result_.programs[index].key, result_.programs[index].manifest()->content);
        outcome.key = Digest::of(key);
        if (recall(outcome)) return;

        result_.writer.checkNamedFile(path);
        const FileMark before = FileMark::of(path);
        const std::string present = readFile(path, largestPack).bytes;
        const std::optional<std::string> bytes =
            bundle.textTemplate ? textUnless(present, *bundle.textTemplate, members) : packUnless(present, members);
        outcome.status = !bytes ? Status::Unchanged : options_.mode == Mode::Write ? Status::Written : Status::Outdated;
        if (outcome.status == Status::Outdated) {
            outcome.messages.push_back(
                outdatedMessage(path, formatText("the {} does not match the sources; build without --check",
                                                 bundle.textTemplate ? "file" : "pack")));
        }
        if (bytes && options_.mode == Mode::Write) result_.writer.writeNamedFile(path, *bytes);
        // Another build may have replaced it just now, so only one that was found current is remembered as such.
        outcome.isReproducible = !bytes;
        outcome.outputs.push_back({OutputRole::Module, "", bytes ? FileMark::of(path) : before});
    }

    /// Nothing if `present` is that pack already. A comparison gets no bytes, since it has no use for compressing.
    std::optional<std::string> packUnless(std::string_view present, const std::set<size_t>& members) {
        PackWriter writer;
        for (const size_t index : members) writer.add(filesOf(index), plan_.recipes[index].destination.folder);
        if (writer.matches(present)) return std::nullopt;
        return options_.mode == Mode::Write ? writer.write(services_.workers, present) : std::string();
    }

    std::optional<std::string> textUnless(std::string_view present, std::string_view textTemplate,
                                          const std::set<size_t>& members) {
        std::vector<GatheredProgram> programs;
        for (const size_t index : members) programs.push_back({&plan_.recipes[index], filesOf(index)});
        std::string text = gatherModules(textTemplate, programs);
        return text == present ? std::nullopt : std::optional(std::move(text));
    }

    /// The program's folder as this build has it. One that was up to date is read, unless it has changed meanwhile.
    OutputFiles filesOf(size_t index) {
        const Outcome& outcome = result_.programs[index];
        if (!outcome.isRemembered) return built_[index].outputs.files;
        OutputFiles files;
        for (const WrittenFile& file : outcome.outputs) {
            if (file.role != OutputRole::InFolder) continue;
            files.push_back({file.name, Blob(readFile(file.mark.path).bytes)});
            if (files.back().content.digest() == file.content) continue;
            Snapshot snapshot(plan_.recipes[index], files_);
            ProgramOutputs again = buildProgram(snapshot, services_).program;
            if (!again.succeeded) fail("the sources of '{}' have changed during the build", outcome.name);
            return std::move(again.files);
        }
        return files;
    }

    void handleGonePrograms(const SharedFolder& output) {
        if (options_.prune) {
            for (const std::string& folder : output.findGone()) result_.writer.removeProgram(folder, output.path());
        }
        if (options_.mode == Mode::Write) output.record(result_.writer);
        if (options_.mode != Mode::Compare || !plan_.namesAllPrograms) return;
        for (const std::string& folder : output.findGone()) {
            result_.rest.status = std::max(result_.rest.status, Status::Outdated);
            result_.rest.messages.push_back(outdatedMessage(
                joinPath(folder, manifestName), "these are the outputs of a program that is gone; build with --prune"));
        }
    }

    const Plan& plan_;
    const BuildOptions& options_;
    Services& services_;
    MarkedFiles& files_;
    const BuildState& state_;
    std::vector<Built> built_;
    BuildResult result_;
    std::vector<size_t> sharers_;
    Digest sharersKey_;
    bool remembersSharers_ = false;
    std::atomic<bool> stopping_ = false;
};

}  // namespace

Outcome::Status BuildResult::worstStatus() const {
    Status worst = rest.status;
    for (const Outcome& program : programs) worst = std::max(worst, program.status);
    for (const Outcome& bundle : bundles) worst = std::max(worst, bundle.status);
    return worst;
}

std::vector<SharedMark> inputsOf(const MarkedFiles& files, const BuildResult& result) {
    std::vector<SharedMark> inputs = files.marks();
    for (const Outcome& program : result.programs)
        inputs.insert(inputs.end(), program.inputs.begin(), program.inputs.end());
    std::ranges::sort(inputs);
    inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
    return inputs;
}

Digest outcomeKeyOf(const Recipe& recipe, Services& services) {
    const Settings& settings = recipe.settings;
    return Digest::of(encode(keyOf(recipe),
                             settings.validator.empty() ? "" : validatorFor(settings, services).identity(),
                             translationToolsOf(settings, services)));
}

std::vector<SharedOutput> sharedOutputsOf(const Recipe& recipe) {
    const Settings& settings = recipe.settings;
    std::vector<SharedOutput> outputs;
    if (!settings.flat && settings.moduleFile.empty()) return outputs;
    for (const Variant& variant : variantsOf(settings)) {
        for (const ProgramSource& source : recipe.program.sources) {
            const auto add = [&](const std::string& path) { outputs.push_back({entryOf(path), &source, variant}); };
            if (settings.flat) add(pathOfOutput(recipe.destination.folder, *stableNameOf(settings, source, variant)));
            if (!settings.moduleFile.empty()) add(ModuleOfProgram{recipe, source, variant}.path());
        }
    }
    return outputs;
}

void refuseSuffixOfSources(const std::string& path, const Plan& plan) {
    const std::string suffix = extensionOf(path);
    const auto hasSuffix = [&](const ProgramSource& source) { return extensionOf(source.path) == suffix; };
    for (const Recipe& recipe : plan.recipes) {
        if (!suffix.empty() && std::ranges::any_of(recipe.program.sources, hasSuffix))
            fail("will not write '{}', because that is the name of a shader; choose another", path);
    }
}

void removeOutputs(const Plan& plan, const MarkedFiles& files) {
    const OutputWriter writer(OutputWriter::Mode::Write, files.marks());
    for (const auto& [output, programs] : plan.outputFolders) {
        if (!plan.namesAllPrograms) continue;
        for (const std::string& folder : SharedFolder(output, programs).findGone())
            writer.removeProgram(folder, output);
    }
    for (const Recipe& recipe : plan.recipes)
        writer.removeProgram(recipe.destination.folder, recipe.settings.outputFolder);
    removeShardNotes(plan);
}

BuildResult runBuild(const Plan& plan, const BuildOptions& options, Services& services, MarkedFiles& files,
                     const BuildState& state, std::set<std::string> spared) {
    BuildResult result = Build(plan, options, services, files, state).run(std::move(spared));
    if (std::optional<std::string> trouble = services.cache.finish())
        result.rest.messages.push_back(Message::about("", Severity::Warning, "cache", std::move(*trouble)));
    return result;
}

BuildState stateAfter(const BuildResult& result) {
    BuildState state;
    for (const std::vector<Outcome>* outcomes : {&result.programs, &result.bundles}) {
        for (const Outcome& outcome : *outcomes) {
            if (outcome.status != Status::Skipped) state.add(outcome);
        }
    }
    return state;
}

}  // namespace shaderkiln
