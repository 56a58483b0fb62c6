#include "plugin/build/build_program.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/base/paths.hpp"
#include "compiler/base/text.hpp"
#include "plugin/base/stopwatch.hpp"
#include "plugin/build/assemble.hpp"
#include "plugin/build/axis_checks.hpp"
#include "plugin/build/compile.hpp"
#include "plugin/build/fingerprint.hpp"
#include "plugin/build/finish.hpp"
#include "plugin/build/known_inputs.hpp"
#include "plugin/build/module_collector.hpp"
#include "plugin/build/translations.hpp"
#include "plugin/build/variant_engine.hpp"
#include "plugin/emit/embed/spelling.hpp"

namespace shaderkiln {
namespace {

/// Gives each stretch of time to the phase that ends it.
class PhaseClock {
public:
    explicit PhaseClock(PhaseTimes& times) : times_(times) {}

    void end(Phase phase) { times_[indexOf(phase)] += std::exchange(stopwatch_, {}).milliseconds(); }

private:
    PhaseTimes& times_;
    Stopwatch stopwatch_;
};

/// A program's way from its sources to its outputs, when the cache does not have them.
class ProgramBuilder {
public:
    ProgramBuilder(const Recipe& recipe, VariantEngine& engine, Services& services, ProgramResult& result,
                   PhaseClock& clock)
        : recipe_(recipe), engine_(engine), services_(services), result_(result), clock_(clock) {}

    void run(const std::vector<Variant>& variants) {
        const bool hasOutputs = recipe_.settings.target.isSpirv();
        ModuleCollector collector(recipe_);
        BuiltProgram built{.variants = std::vector<BuiltVariant>(variants.size())};
        std::vector<std::vector<Message>> messages(variants.size());
        std::mutex mutex;
        MacroReads reads;
        bool succeeded = true;
        services_.workers.forEach(variants.size(), [&](size_t at) {
            CompiledVariant compiled = engine_.compile(variants[at]);
            if (compiled.succeeded && hasOutputs) built.variants[at] = collector.add(variants[at], compiled);
            messages[at] = std::move(compiled.messages);
            const std::scoped_lock lock(mutex);
            reads.add(compiled.reads);
            succeeded &= compiled.succeeded;
        });
        result_.counts.compiled = engine_.compiledCount();
        mergeMessages(variants, messages);
        clock_.end(Phase::Compile);
        if (!succeeded || !checkVaryingMacros(recipe_, variants, reads, result_.program.messages)) return;
        result_.program.succeeded = !hasOutputs || makeOutputs(collector.take(built.variants), built);
        clock_.end(Phase::Emit);
    }

private:
    /// Says each thing once, and names a variant only where the variants differ.
    void mergeMessages(const std::vector<Variant>& variants, std::vector<std::vector<Message>>& messages) {
        std::map<std::string, std::set<size_t>> saidBy;
        for (size_t at = 0; at < messages.size(); ++at) {
            for (const Message& message : messages[at]) saidBy[message.rendered].insert(at);
        }
        for (size_t at = 0; at < messages.size(); ++at) {
            for (Message& message : messages[at]) {
                const auto speakers = saidBy.extract(message.rendered);
                if (!speakers) continue;
                if (const size_t count = speakers.mapped().size(); count != variants.size()) {
                    const std::string first = describe(variants[at]);
                    message.addNote(formatText("in {} of {} variants, first with {}", count, variants.size(),
                                               first.empty() ? "no axis defined" : first));
                }
                result_.program.messages.push_back(std::move(message));
            }
        }
    }

    bool makeOutputs(std::vector<RawModule> modules, BuiltProgram& built) {
        FinishedModules finished = finishModules(std::move(modules), recipe_.settings, services_, result_);
        clock_.end(Phase::Finish);
        if (!finished.succeeded) return false;
        result_.isReproducible = finished.reproducible;
        built.modules = std::move(finished.modules);

        ProgramOutputs& program = result_.program;
        if (!translateProgram(engine_.snapshot(), built, services_, program.messages)) return false;
        clock_.end(Phase::Translate);
        ProgramFolder folder = assembleFolder(recipe_, built, services_.workers);
        built.modules = std::vector<std::vector<uint32_t>>();
        if (!services_.profiles.run(engine_.snapshot(), folder, program.messages)) return false;
        setOutputs(program, std::move(folder), recipe_.settings);
        return true;
    }

    const Recipe& recipe_;
    VariantEngine& engine_;
    Services& services_;
    ProgramResult& result_;
    PhaseClock& clock_;
};

/// A checksum shows that an entry arrived whole, not who made it. It must at least stay within the program's folder.
bool isPlausible(const ProgramOutputs& program, const Recipe& recipe) {
    const std::vector<std::string> names = stableNamesOf(recipe);
    const std::set<std::string_view> aliases(names.begin(), names.end());
    const auto isOurs = [&](const OutputFile& file) {
        if (!isHashedName(file.name)) return file.name == manifestName || aliases.contains(file.name);
        return isDebugName(file.name) || file.name == hashedName(file.content.digest(), extensionOf(file.name));
    };
    const auto isCode = [](const OutputFile& file) {
        return file.name == "hpp" || file.name == "cpp" || file.name == "h" || file.name == "c";
    };
    return program.succeeded && !program.files.empty() && std::ranges::all_of(program.files, isOurs) &&
           std::ranges::all_of(program.embedded, isCode);
}

Fingerprint fingerprintOf(const Snapshot& snapshot, Services& services) {
    const Settings& settings = snapshot.recipe().settings;
    return {snapshot, validatorFor(settings, services), translationToolsOf(settings, services)};
}

/// Only the preprocessor can find the key of what another machine has built.
void scanInputs(Snapshot& snapshot, Workers& workers) {
    const std::vector<Variant> variants = variantsOf(snapshot.recipe().settings);
    VariantEngine engine(snapshot);
    workers.forEach(variants.size(), [&](size_t at) { engine.lookUpInputs(variants[at]); });
}

void buildThroughCache(Snapshot& snapshot, Services& services, std::span<const std::string> foreseen,
                       ProgramResult& result) {
    PhaseClock clock(result.times);
    const std::vector<Variant> variants = variantsOf(snapshot.recipe().settings);
    const Recipe& recipe = snapshot.recipe();
    VariantEngine engine(snapshot);
    ProgramBuilder builder(recipe, engine, services, result, clock);
    Cache& cache = services.cache;
    if (!cache.enabled()) {
        result.explanation = "compiled, because the cache is off";
        builder.run(variants);
        return;
    }

    const auto fingerprint = [&] { return fingerprintOf(snapshot, services); };
    KnownInputs known(cache.local(), fingerprint());
    const bool isRetraced = known.retrace(snapshot);
    const bool scans = !isRetraced && (cache.isShared() || known.hasForgotten());
    for (const std::string& name : foreseen) snapshot.read(name);
    if (scans && foreseen.empty()) scanInputs(snapshot, services.workers);
    CacheLevel level = CacheLevel::None;
    std::optional<ProgramOutputs> cached =
        isRetraced || scans ? cache.fetch<ProgramOutputs>(fingerprint().key(), level) : std::nullopt;
    const size_t modules = variants.size() * recipe.program.sources.size();
    if (cached && isPlausible(*cached, recipe)) {
        result.program = std::move(*cached);
        result.counts.addHits(modules, level);
        result.explanation = level == CacheLevel::Shared ? "found in the shared cache" : "found in the cache";
        if (scans) known.add(snapshot);
        clock.end(Phase::Cache);
        return;
    }
    result.counts.cacheMisses = modules;
    clock.end(Phase::Cache);

    builder.run(variants);
    const Fingerprint inputs = fingerprint();
    const Digest key = inputs.key();
    result.explanation =
        "compiled, because " + (cache.wasLate(key) ? "that was quicker than waiting for the shared cache"
                                                   : inputs.explainMiss(cache, snapshot));
    if (!result.program.succeeded || !result.isReproducible) return;
    cache.publish(key, result.program);
    inputs.remember(cache, snapshot);
    known.add(snapshot);
    clock.end(Phase::Cache);
}

void explainFailedIncludes(const Snapshot& snapshot, std::vector<Message>& messages) {
    const auto failure = std::ranges::find(messages, nameOf(Diag::Include), &Message::id);
    if (failure == messages.end()) return;
    for (const auto& [name, file] : snapshot.lookups()) {
        if (file.content->status != FileContent::Status::Missing) continue;
        const std::string path = snapshot.pathOf(name);
        if (const auto reason = snapshot.files().explainMissing(path))
            failure->addNote(formatText("cannot read '{}': {}", path, *reason));
    }
}

std::optional<std::string> findSharedAlias(const Recipe& recipe) {
    std::set<std::string> aliases;
    for (const std::string& alias : stableNamesOf(recipe)) {
        if (!aliases.insert(toLower(alias)).second) {
            return formatText("two modules of the program '{}' would both be written as '{}'; rename one",
                              recipe.program.name, fileNameOf(alias));
        }
    }
    return std::nullopt;
}

void explainGrouping(const Recipe& recipe, std::vector<Message>& messages) {
    const auto mismatch = std::ranges::find_if(messages, [](const Message& message) {
        return message.severity == Severity::Error &&
               (message.id == nameOf(Diag::StageMismatch) || message.id == "program");
    });
    if (!recipe.isGuessed || recipe.program.sources.size() < 2 || mismatch == messages.end()) return;
    mismatch->addNote(formatText(
        "the sources of '{}' are one program only because they share a stem; --single makes each file a program, and "
        "--name or a project file groups them otherwise",
        recipe.program.name));
}

}  // namespace

std::optional<Message> findFaultInProgram(const Recipe& recipe) {
    std::optional<std::string> problem = findImpossibleStages(recipe.program);
    if (!problem) problem = findSharedAlias(recipe);
    if (!problem) return std::nullopt;
    return Message::about(recipe.program.sources.front().path, Severity::Error, "program", *problem);
}

void completeMessages(const Snapshot& snapshot, std::vector<Message>& messages) {
    for (Message& message : messages) snapshot.localize(message);
    explainFailedIncludes(snapshot, messages);
    explainGrouping(snapshot.recipe(), messages);
}

Digest findKey(Snapshot& snapshot, Services& services) {
    if (!KnownInputs(services.cache.local(), fingerprintOf(snapshot, services)).retrace(snapshot))
        scanInputs(snapshot, services.workers);
    return fingerprintOf(snapshot, services).key();
}

ProgramResult buildProgram(Snapshot& snapshot, Services& services, std::span<const std::string> foreseen) {
    checkEmbedNamespace(snapshot.recipe().settings.embedNamespace);
    ProgramResult result;
    if (std::optional<Message> fault = findFaultInProgram(snapshot.recipe())) {
        result.program.messages.push_back(std::move(*fault));
        result.explanation = "not compiled, because its sources do not go together";
    } else {
        buildThroughCache(snapshot, services, foreseen, result);
    }
    result.counts.notValidated = result.program.notValidated;
    result.counts.skippedValidation = result.program.skippedValidation;
    completeMessages(snapshot, result.program.messages);
    return result;
}

}  // namespace shaderkiln
