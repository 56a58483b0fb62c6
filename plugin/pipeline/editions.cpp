#include "plugin/pipeline/editions.hpp"

#include <algorithm>
#include <map>

#include "compiler/opt/optimizer.hpp"

namespace shaderkiln {
namespace {

/// What a variant has besides its shipped modules.
struct Extras {
    CompiledVariant full;
    CompiledVariant named;
    /// One for each source.
    std::vector<InterfaceTrim> trims;
};

std::vector<InterfaceTrim> trimsFor(const Recipe& recipe, const Variant& variant, const CompiledVariant& compiled) {
    const bool isGraphics = !rayStages.has(recipe.program.sources.front().stage);
    if (!recipe.settings.optimizesAcrossStages || variant.optimization == Optimization::None || !isGraphics)
        return std::vector<InterfaceTrim>(compiled.modules.size());
    std::vector<std::span<const uint32_t>> modules;
    for (const CompiledModule& module : compiled.modules) modules.emplace_back(module.words);
    return planAcrossStages(modules, {variant.optimization, recipe.settings.disabledPasses});
}

/// The shipped edition has compiled, so only a limit of SPIR-V can stop another.
CompiledVariant compileEdition(Snapshot& snapshot, const Variant& variant, Edition edition) {
    CompiledVariant compiled = compileVariant(snapshot, variant, Trees::Discard, edition);
    if (compiled.succeeded) return compiled;
    const Message& error = *std::ranges::find(compiled.messages, Severity::Error, &Message::severity);
    fail("the program '{}' cannot have its names or its debug information: {}", snapshot.recipe().program.name,
         error.text);
}

class ModuleList {
public:
    explicit ModuleList(const Recipe& recipe) : recipe_(recipe) {}

    /// Returns an index for each source.
    std::vector<size_t> add(const Variant& variant, CompiledVariant& compiled, std::span<const InterfaceTrim> trims,
                            Edition edition) {
        std::vector<size_t> indices;
        for (size_t source = 0; source < compiled.modules.size(); ++source) {
            CompiledModule& module = compiled.modules[source];
            SpirvJob job{.module = std::move(module.words),
                         .target = variant.target,
                         // No file holds the named edition.
                         .validate = recipe_.settings.validate && edition != Edition::Named,
                         .optimization = variant.optimization,
                         .scalarLayout = module.reflection.asksForScalarLayout};
            const auto [known, isNew] = indices_.emplace(Digest::of(encode(job, trims[source])).hex(), modules_.size());
            if (isNew) modules_.push_back({std::move(job), trims[source], recipe_.program.sources[source].path});
            indices.push_back(known->second);
        }
        return indices;
    }

    std::vector<RawModule> take() { return std::move(modules_); }

private:
    const Recipe& recipe_;
    std::vector<RawModule> modules_;
    std::map<std::string, size_t> indices_;  ///< By the hash of all that is to be done.
};

}  // namespace

std::vector<RawModule> gatherModules(Snapshot& snapshot, std::span<const Variant> variants,
                                     std::span<CompiledVariant> compiled, Workers& workers, BuiltProgram& built) {
    const Recipe& recipe = snapshot.recipe();
    const Settings& settings = recipe.settings;
    std::vector<Extras> extras(variants.size());
    workers.forEach(variants.size(), [&](size_t at) {
        extras[at].trims = trimsFor(recipe, variants[at], compiled[at]);
        if (settings.debugInfo == DebugLevel::Split)
            extras[at].full = compileEdition(snapshot, variants[at], Edition::Full);
        if (!settings.translations.empty()) extras[at].named = compileEdition(snapshot, variants[at], Edition::Named);
    });

    ModuleList list(recipe);
    for (size_t at = 0; at < variants.size(); ++at) {
        BuiltVariant& variant = built.variants.emplace_back(BuiltVariant{variants[at]});
        variant.modules = list.add(variants[at], compiled[at], extras[at].trims, Edition::Shipped);
        variant.fullModules = list.add(variants[at], extras[at].full, extras[at].trims, Edition::Full);
        variant.namedModules = list.add(variants[at], extras[at].named, extras[at].trims, Edition::Named);
        for (const CompiledModule& module : compiled[at].modules) variant.reflection.add(module.reflection);
    }
    return list.take();
}

}  // namespace shaderkiln
