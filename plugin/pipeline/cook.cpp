#include "plugin/pipeline/cook.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/base/paths.hpp"
#include "compiler/base/text.hpp"
#include "plugin/pipeline/assemble.hpp"
#include "plugin/pipeline/compile.hpp"
#include "plugin/pipeline/editions.hpp"
#include "plugin/pipeline/fingerprint.hpp"
#include "plugin/pipeline/finish.hpp"
#include "plugin/pipeline/translations.hpp"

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

        result_.program.succeeded = !recipe_.settings.target.isSpirv() || makeOutputs(variants, compiled);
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

    bool makeOutputs(const std::vector<Variant>& variants, std::vector<CompiledVariant>& compiled) {
        BuiltProgram built;
        std::vector<RawModule> modules = gatherModules(snapshot_, variants, compiled, kitchen_.workers, built);
        for (const BuiltVariant& variant : built.variants)
            result_.counts.compiled += variant.fullModules.size() + variant.namedModules.size();
        FinishedModules finished = finishModules(std::move(modules), recipe_.settings, kitchen_, result_);
        if (!finished.succeeded) return false;
        reproducible_ = finished.reproducible;
        built.modules = std::move(finished.modules);

        CookedProgram& program = result_.program;
        if (!translateProgram(recipe_, built, kitchen_, program.messages)) return false;
        program.files = assembleFiles(recipe_, built);
        program.embedded = assembleEmbedded(recipe_, built, program.files);
        return true;
    }

    Snapshot& snapshot_;
    const Recipe& recipe_;
    Kitchen& kitchen_;
    CookResult& result_;
    bool reproducible_ = true;
};

/// A checksum shows that an entry arrived whole, not who made it. It must at least stay within the program's folder.
bool isPlausible(const CookedProgram& program, const Recipe& recipe) {
    const std::vector<std::string> aliases = stableNamesOf(recipe);
    const auto isOurs = [&](const OutputFile& file) {
        if (!isHashedName(file.name)) return file.name == manifestName || std::ranges::count(aliases, file.name) != 0;
        return isDebugName(file.name) || file.name == hashedName(file.bytes, extensionOf(file.name));
    };
    const auto isCode = [](const OutputFile& file) {
        return file.name == "hpp" || file.name == "cpp" || file.name == "h" || file.name == "c";
    };
    return program.succeeded && !program.files.empty() && std::ranges::all_of(program.files, isOurs) &&
           std::ranges::all_of(program.embedded, isCode);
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
    const Settings& settings = snapshot.recipe().settings;
    const Fingerprint fingerprint(snapshot, validatorFor(settings, kitchen),
                                  settings.translations.empty() ? "" : kitchen.translator.identity());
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
