#include "plugin/pipeline/cook.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "depscan/paths.hpp"
#include "plugin/embed/embed.hpp"
#include "plugin/pipeline/assemble.hpp"
#include "plugin/pipeline/compile.hpp"
#include "plugin/pipeline/fingerprint.hpp"
#include "plugin/spirv/cached_tools.hpp"
#include "plugin/spirv/validation.hpp"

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
        if (!std::ranges::all_of(compiled, &CompiledVariant::succeeded)) return;

        CookedProgram& program = result_.program;
        if (recipe_.settings.target.isSpirv()) {
            for (size_t at = 0; at < variants.size(); ++at) addVariant(variants[at], compiled[at]);
            if (!finishModules()) return;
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
                    message.addNote(formatText("in {} of {} variants, first with {}", count, variants.size(),
                                               describe(variants[at])));
                }
                result_.program.messages.push_back(std::move(message));
            }
        }
    }

    void addVariant(const Variant& defines, CompiledVariant& compiled) {
        BuiltVariant& variant = built_.variants.emplace_back(BuiltVariant{defines});
        for (size_t source = 0; source < compiled.modules.size(); ++source) {
            CompiledModule& module = compiled.modules[source];
            const auto [known, isNew] =
                moduleIndices_.emplace(Digest::of(bytesOf(module.words)).hex(), built_.modules.size());
            if (isNew) {
                built_.modules.push_back(std::move(module.words));
                moduleSources_.push_back(recipe_.program.sources[source].path);
            }
            variant.modules.push_back(known->second);
            variant.reflection.add(module.reflection);
        }
    }

    /// Validating is too quick to be worth a process.
    SpirvResult runJob(const SpirvJob& job) {
        if (job.optimization != Optimization::None) return kitchen_.optimizer.run({job});
        if (isTooLargeToValidate(job.module))
            return {.module = job.module, .warning = "not validated: the module is too large for SPIRV-Tools"};
        const Verdict verdict = validate(job.module, job.target);
        return verdict.kind == Verdict::Kind::Invalid ? refusal(verdict) : SpirvResult{job.module};
    }

    /// Validates and optimizes each distinct module.
    bool finishModules() {
        const Settings& settings = recipe_.settings;
        const SpirvJob prototype{
            .target = settings.target, .validate = settings.validate, .optimization = settings.optimization};
        if (!prototype.hasWork()) return true;

        std::vector<CachedSpirvResult> finished(built_.modules.size());
        kitchen_.workers.forEach(finished.size(), [&](size_t at) {
            SpirvJob job = prototype;
            job.module = std::move(built_.modules[at]);
            finished[at] = throughCache(job, kitchen_.cache, [this](const SpirvJob& missed) { return runJob(missed); });
        });

        std::vector<Message>& messages = result_.program.messages;
        bool valid = true;
        bool warned = false;
        for (size_t at = 0; at < finished.size(); ++at) {
            SpirvResult& module = finished[at].result;
            if (!module.error.empty()) {
                valid = false;
                messages.push_back(Message::about(moduleSources_[at], Severity::Error, "validation", module.error));
            } else if (finished[at].fromCache) {
                ++result_.counts.cacheHits;
            } else if (settings.optimization != Optimization::None && module.warning.empty()) {
                ++result_.counts.optimized;
            }
            if (!module.warning.empty() && !std::exchange(warned, true)) {
                const char* id = settings.optimization == Optimization::None ? "validation" : "optimizer";
                messages.push_back(Message::about(moduleSources_[at], Severity::Warning, id, module.warning));
            }
            reproducible_ &= module.reproducible;
            built_.modules[at] = std::move(module.module);
        }
        return valid;
    }

    Snapshot& snapshot_;
    const Recipe& recipe_;
    Kitchen& kitchen_;
    CookResult& result_;

    BuiltProgram built_;
    std::map<std::string, size_t> moduleIndices_;  ///< By the hash before SPIRV-Tools.
    std::vector<std::string> moduleSources_;
    bool reproducible_ = true;
};

/// A checksum shows that an entry arrived whole, not who made it. It must at least stay within the program's folder.
bool isPlausible(const CookedProgram& program, const Recipe& recipe) {
    const auto isOurs = [&](const OutputFile& file) {
        return file.name == manifestName || file.name == hashedName(file.bytes, "spv") ||
               file.name == hashedName(file.bytes, "json") ||
               std::ranges::any_of(recipe.program.sources,
                                   [&](const ProgramSource& source) { return file.name == aliasName(source.path); });
    };
    return program.succeeded && !program.files.empty() && std::ranges::all_of(program.files, isOurs);
}

void cookThroughCache(Snapshot& snapshot, Kitchen& kitchen, CookResult& result) {
    const std::vector<Variant> variants = variantsOf(snapshot.recipe().settings.permutations);
    Cache& cache = kitchen.cache;
    if (!cache.enabled()) {
        result.explanation = "compiled, because the cache is off";
        Cook(snapshot, kitchen, result).run(variants);
        return;
    }

    // The preprocessor finds the exact inputs, so the key needs no memory of an earlier build.
    kitchen.workers.forEach(variants.size(), [&](size_t at) { scanVariant(snapshot, variants[at]); });
    const Fingerprint fingerprint(snapshot);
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
    for (const ProgramSource& source : recipe.program.sources) {
        if (!aliases.insert(lowerCase(aliasName(source.path))).second) {
            return formatText("two sources of the program '{}' would both be written as '{}'; rename one",
                              recipe.program.name, aliasName(source.path));
        }
    }
    return std::nullopt;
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
    for (Message& message : messages) snapshot.localize(message);
    explainFailedIncludes(snapshot, messages);
    return result;
}

}  // namespace shaderkiln
