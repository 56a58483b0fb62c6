#include "plugin/build/variant_text.hpp"

#include <algorithm>

#include "plugin/build/build_program.hpp"
#include "plugin/build/compile.hpp"
#include "plugin/build/spirv/assembly.hpp"
#include "plugin/emit/outputs/manifest.hpp"

namespace shaderkiln {
namespace {

/// So that the other variants take no time, and their errors do not matter.
void keepOnly(const Variant& variant, Recipe& recipe) {
    Settings& settings = recipe.settings;
    std::vector<std::string> axes;
    for (const Axis& axis : std::exchange(settings.permutations, {})) axes.push_back(axis.name);
    undefine(settings.defines, axes);
    for (ProgramSource& source : recipe.program.sources) undefine(source.defines, axes);
    settings.namedVariants = {
        {variant.name, variant.defines, variant.target, variant.target.spirv, variant.optimization}};
    settings.exclusions.clear();
    settings.translations.clear();
    settings.validate = settings.embed = settings.embedC = false;
}

VariantTexts preprocessed(Snapshot& snapshot, const Variant& variant, std::span<const size_t> sources) {
    VariantTexts result;
    for (const size_t index : sources) {
        Compilation compilation(compileOptionsFor(snapshot.recipe().settings, variant), snapshot);
        std::optional<std::string> text =
            compilation.preprocess(snapshot.source(snapshot.recipe().program.sources[index], variant));
        for (Message& message : messagesOf(compilation))
            snapshot.localize(result.messages.emplace_back(std::move(message)));
        if (!text) return {.messages = std::move(result.messages)};
        result.texts.push_back(std::move(*text));
    }
    return result;
}

VariantTexts disassembled(Snapshot& snapshot, std::span<const size_t> sources) {
    requireSpirv(snapshot.recipe());
    Services services(CacheSettings(), 1);
    ProgramOutputs program = buildProgram(snapshot, services).program;
    VariantTexts result{.messages = std::move(program.messages)};
    if (!program.succeeded) return result;

    const Manifest manifest = readManifest(program.files.back().bytes(), manifestName);
    for (const size_t index : sources) {
        const std::string& name = manifest.variants.front().modules[index].spirv;
        SpirvResult listed =
            disassembleModule(wordsOf(std::ranges::find(program.files, name, &OutputFile::name)->bytes()));
        if (!listed.error.empty()) throw Failure(listed.error);
        result.texts.push_back(std::move(listed.assembly));
    }
    return result;
}

}  // namespace

VariantTexts textsOfVariant(TextKind kind, Recipe recipe, const Variant& variant, std::span<const size_t> sources,
                            SourceFiles& files) {
    keepOnly(variant, recipe);
    Snapshot snapshot(recipe, files);
    return kind == TextKind::Assembly ? disassembled(snapshot, sources) : preprocessed(snapshot, variant, sources);
}

}  // namespace shaderkiln
