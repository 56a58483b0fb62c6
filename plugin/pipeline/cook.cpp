#include "plugin/pipeline/cook.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "depscan/paths.hpp"
#include "plugin/embed/embed.hpp"
#include "plugin/pipeline/assemble.hpp"
#include "plugin/pipeline/compile.hpp"
#include "plugin/pipeline/fingerprint.hpp"
#include "plugin/pipeline/finish.hpp"

namespace shaderkiln {
namespace {

/// A program's way from its sources to its outputs, when the cache does not have them.
class Cook {
public:
    Cook(Snapshot& snapshot, Kitchen& kitchen, CookResult& result)
        : snapshot_(snapshot), recipe_(snapshot.recipe()), kitchen_(kitchen), result_(result) {}

    void run(const std::vector<Variant>& variants) {
        std::vector<CompiledVariant> compiled(variants.size());
        kitchen_.workers.forEach(variants.size(),
                                 [&](size_t at) { compiled[at] = compileVariant(snapshot_, variants[at]); });
        result_.counts.compiled = variants.size() * recipe_.program.sources.size();
        mergeMessages(variants, compiled);
        if (!std::ranges::all_of(compiled, &CompiledVariant::succeeded) || !checkAxes(compiled)) return;

        CookedProgram& program = result_.program;
        if (recipe_.settings.target.isSpirv()) {
            for (size_t at = 0; at < variants.size(); ++at) addVariant(variants[at], compiled[at]);
            FinishedModules finished = finishModules(std::move(rawModules_), recipe_.settings, kitchen_, result_);
            if (!finished.succeeded) return;
            reproducible_ = finished.reproducible;
            built_.modules = std::move(finished.modules);
            program.files = assembleFiles(recipe_, built_);
        }
        if (recipe_.settings.embed) {
            program.embedHeader = embedHeader(recipe_.program.name, built_);
            program.embedSource = embedSource(recipe_.program, built_);
        }
        program.succeeded = true;
    }

    bool isWorthKeeping() const { return result_.program.succeeded && reproducible_; }

private:
    /// Says each thing once, and names a variant only where the variants differ.
    void mergeMessages(const std::vector<Variant>& variants, std::vector<CompiledVariant>& compiled) {
        std::map<std::string, std::set<size_t>> saidBy;
        for (size_t at = 0; at < compiled.size(); ++at) {
            for (const Message& message : compiled[at].messages) saidBy[message.rendered].insert(at);
        }
        for (size_t at = 0; at < compiled.size(); ++at) {
            for (Message& message : compiled[at].messages) {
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

    /// Equal variants are wasted at best, and mostly not what was meant. Returns whether there is no error.
    bool checkAxes(const std::vector<CompiledVariant>& compiled) {
        bool succeeded = true;
        const auto report = [&](Check check, std::string text) {
            const std::optional<Severity> severity = recipe_.settings.severities.of(check);
            if (!severity) return;
            result_.program.messages.push_back(Message::about(recipe_.program.sources.front().path, *severity,
                                                              std::string(idOf(check)), std::move(text)));
            succeeded &= severity != Severity::Error;
        };
        for (size_t index = 0; index < recipe_.settings.permutations.size(); ++index) {
            const Axis& axis = recipe_.settings.permutations[index];
            const auto anyVariant = [&](bool MacroUse::*use) {
                return std::ranges::any_of(
                    compiled, [&](const CompiledVariant& variant) { return variant.axisUses[index].*use; });
            };
            if (anyVariant(&MacroUse::expanded)) continue;
            if (!anyVariant(&MacroUse::tested)) {
                report(Check::UnusedAxis, formatText("no source of the program '{}' reads the permuted macro '{}'",
                                                     recipe_.program.name, axis.name));
            } else if (std::ranges::count(axis.values, std::optional<std::string>()) == 0) {
                report(
                    Check::AlwaysDefinedAxis,
                    formatText(
                        "the program '{0}' only asks whether '{1}' is defined, and every variant defines it; permute "
                        "'{1}' without values to have it undefined and defined",
                        recipe_.program.name, axis.name));
            }
        }
        return succeeded;
    }

    void addVariant(const Variant& chosen, CompiledVariant& compiled) {
        const Settings& settings = recipe_.settings;
        BuiltVariant& variant = built_.variants.emplace_back(BuiltVariant{chosen});
        for (size_t source = 0; source < compiled.modules.size(); ++source) {
            CompiledModule& module = compiled.modules[source];
            SpirvJob job{.module = std::move(module.words),
                         .target = chosen.target,
                         .validate = settings.validate,
                         .optimization = chosen.optimization,
                         .scalarLayout = module.reflection.asksForScalarLayout};
            const auto [known, isNew] = moduleIndices_.emplace(Digest::of(encode(job)).hex(), rawModules_.size());
            if (isNew) rawModules_.push_back({std::move(job), recipe_.program.sources[source].path});
            variant.modules.push_back(known->second);
            variant.reflection.add(module.reflection);
        }
    }

    Snapshot& snapshot_;
    const Recipe& recipe_;
    Kitchen& kitchen_;
    CookResult& result_;

    BuiltProgram built_;
    std::map<std::string, size_t> moduleIndices_;  ///< By the hash of the job.
    std::vector<RawModule> rawModules_;
    bool reproducible_ = true;
};

/// A checksum shows that an entry arrived whole, not who made it. It must at least stay within the program's folder.
bool isPlausible(const CookedProgram& program, const Recipe& recipe) {
    const std::vector<std::string> aliases = stableNamesOf(recipe);
    const auto isOurs = [&](const OutputFile& file) {
        return file.name == manifestName || file.name == hashedName(file.bytes, "spv") ||
               file.name == hashedName(file.bytes, "json") || std::ranges::count(aliases, file.name) != 0;
    };
    return program.succeeded && !program.files.empty() && std::ranges::all_of(program.files, isOurs);
}

void cookThroughCache(Snapshot& snapshot, Kitchen& kitchen, CookResult& result) {
    const std::vector<Variant> variants = variantsOf(snapshot.recipe().settings);
    Cache& cache = kitchen.cache;
    if (!cache.enabled()) {
        result.explanation = "compiled, because the cache is off";
        Cook(snapshot, kitchen, result).run(variants);
        return;
    }

    // The preprocessor finds the exact inputs, so the key needs no memory of an earlier build.
    kitchen.workers.forEach(variants.size(), [&](size_t at) { scanVariant(snapshot, variants[at]); });
    const Fingerprint fingerprint(snapshot, validatorFor(snapshot.recipe().settings, kitchen));
    std::optional<CookedProgram> cached = cache.load<CookedProgram>(fingerprint.key());
    if (cached && isPlausible(*cached, snapshot.recipe())) {
        result.program = std::move(*cached);
        result.counts.cacheHits = variants.size() * snapshot.recipe().program.sources.size();
        result.explanation = "found in the cache";
        return;
    }

    const size_t keyedLookups = snapshot.lookups().size();
    Cook cook(snapshot, kitchen, result);
    cook.run(variants);
    result.explanation = "compiled, because " + fingerprint.explainMiss(cache, snapshot);
    if (cook.isWorthKeeping() && snapshot.lookups().size() == keyedLookups) {
        cache.store(fingerprint.key(), result.program);
        fingerprint.remember(cache, snapshot);
    }
}

void explainFailedIncludes(const Snapshot& snapshot, std::vector<Message>& messages) {
    const auto failure = std::ranges::find(messages, nameOf(Diag::Include), &Message::id);
    if (failure == messages.end()) return;
    for (const auto& [name, content] : snapshot.lookups()) {
        if (content.status != FileContent::Status::Missing) continue;
        const std::string path = snapshot.pathOf(name);
        if (const auto reason = snapshot.files().explainMissing(path))
            failure->addNote(formatText("cannot read '{}': {}", path, *reason));
    }
}

std::optional<std::string> findSharedAlias(const Recipe& recipe) {
    std::set<std::string> aliases;
    for (const std::string& alias : stableNamesOf(recipe)) {
        if (!aliases.insert(lowerCase(alias)).second) {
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

CookResult cook(Snapshot& snapshot, Kitchen& kitchen) {
    CookResult result;
    std::vector<Message>& messages = result.program.messages;
    const Recipe& recipe = snapshot.recipe();
    std::optional<std::string> problem = findImpossibleStages(recipe.program);
    if (!problem) problem = findSharedAlias(recipe);
    if (problem) {
        messages.push_back(Message::about(recipe.program.sources.front().path, Severity::Error, "program", *problem));
        result.explanation = "not compiled, because its sources do not go together";
    } else {
        cookThroughCache(snapshot, kitchen, result);
    }
    result.counts.notValidated = result.program.notValidated;
    for (Message& message : messages) snapshot.localize(message);
    explainFailedIncludes(snapshot, messages);
    explainGrouping(recipe, messages);
    return result;
}

}  // namespace shaderkiln
