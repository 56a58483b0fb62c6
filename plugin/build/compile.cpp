#include "plugin/build/compile.hpp"

#include <algorithm>
#include <deque>

#include "plugin/build/checks/stages.hpp"
#include "plugin/emit/reflect/spirv_module.hpp"

namespace shaderkiln {
namespace {

/// A source in one link.
struct LinkedSource {
    size_t source = 0;
    /// False if an earlier link has made its module, and it is here only to be compared with.
    bool isNew = true;
};

/// A link takes one source of each stage, but a ray-tracing program may have several. Each further one is linked
/// with the first of every other stage.
std::vector<std::vector<LinkedSource>> planLinks(const std::vector<ProgramSource>& sources) {
    std::vector<std::vector<LinkedSource>> links;
    for (size_t round = 0;; ++round) {
        std::vector<LinkedSource> link;
        for (size_t first = 0; first < sources.size();) {
            const auto count =
                static_cast<size_t>(std::ranges::count(sources, sources[first].stage, &ProgramSource::stage));
            link.push_back(round < count ? LinkedSource{first + round, true} : LinkedSource{first, false});
            first += count;
        }
        if (std::ranges::none_of(link, &LinkedSource::isNew)) return links;
        links.push_back(std::move(link));
    }
}

/// `program` is all the modules of the variant, and `stages` those of one link.
std::vector<Findings::Finding> compare(std::span<const StageReflection* const> program,
                                       std::span<const StageReflection* const> stages, Target target) {
    Findings findings;
    for (size_t later = 0; later < stages.size(); ++later) {
        const StageReflection& stage = *stages[later];
        if (later > 0) compareVaryings(*stages[later - 1], stage, target, findings);
        comparePayloads(program, stage, findings);
        if (!target.isVulkan()) continue;
        compareAliases(stage, findings);
        for (size_t earlier = 0; earlier < later; ++earlier) compareLayouts(*stages[earlier], stage, findings);
    }
    return findings.take();
}

class VariantCompiler {
public:
    VariantCompiler(Snapshot& snapshot, std::vector<ProgramSource> sources, const Variant& variant, Trees trees)
        : snapshot_(snapshot),
          sources_(std::move(sources)),
          settings_(snapshot.recipe().settings),
          variant_(variant),
          trees_(trees) {}

    CompiledVariant run() {
        result_ = {.succeeded = true};
        if (variant_.target.isSpirv()) result_.modules.resize(sources_.size());

        const std::vector<std::vector<LinkedSource>> links = planLinks(sources_);
        std::deque<Compilation> compilations;
        for (const std::vector<LinkedSource>& link : links) {
            Compilation& compilation = compilations.emplace_back(compileOptionsFor(settings_, variant_), snapshot_);
            // The front end has to note what the fullest form shows.
            if (settings_.debugInfo == DebugLevel::Split)
                compilation.options().debugInfo = debugInfoFor(settings_, variant_, ModuleForm::Debug);
            result_.succeeded &= addSources(compilation, link) && generate(compilation, link);
            std::ranges::move(messagesOf(compilation), std::back_inserter(result_.messages));
            result_.reads.add(compilation, settings_, variant_);
        }
        // A source that is compiled apart from the others is checked when they are joined.
        if (result_.succeeded && result_.modules.size() == snapshot_.recipe().program.sources.size()) {
            for (size_t at = 0; at < links.size(); ++at) compareStages(compilations[at], links[at]);
        }
        if (!result_.succeeded) result_.modules.clear();
        return std::move(result_);
    }

private:
    bool addSources(Compilation& compilation, std::span<const LinkedSource> link) {
        bool added = true;
        for (const LinkedSource& member : link) {
            const ProgramSource& source = sources_[member.source];
            added &= compilation.add(snapshot_.source(source, variant_));
            const Stage actual = compilation.latestStage().value_or(source.stage);
            if (actual == source.stage) continue;
            result_.messages.push_back(Message::about(
                source.path, Severity::Error, "program",
                formatText(
                    "this is the program's {} shader, but #pragma shader_stage says {}; give the source the stage '{}'",
                    describe(source.stage), describe(actual), suffixOf(actual))));
            added = false;
        }
        return added;
    }

    bool generate(Compilation& compilation, std::span<const LinkedSource> link) {
        if (sources_.size() < snapshot_.recipe().program.sources.size()) result_.ends = compilation.latestEnds();
        bool succeeded = compilation.link(StageMatching::Program);
        for (const LinkedSource& member : link) {
            if (!member.isNew) continue;
            const Stage stage = sources_[member.source].stage;
            if (trees_ == Trees::Keep) result_.trees += compilation.dumpStage(stage);
            if (!succeeded || result_.modules.empty()) continue;
            result_.modules[member.source] = generateForms(compilation, stage);
            succeeded = result_.modules[member.source] != nullptr;
        }
        return succeeded;
    }

    /// Null after an error.
    std::shared_ptr<const CompiledModule> generateForms(Compilation& compilation, Stage stage) const {
        CompiledModule module;
        for (const ModuleForm form : formsFor(settings_)) {
            compilation.options().debugInfo = debugInfoFor(settings_, variant_, form);
            std::optional<std::vector<uint32_t>> words = compilation.generateSpirv(stage);
            if (!words) return nullptr;
            module.forms[form] = std::move(*words);
        }
        module.reflection = compilation.reflect(stage);
        readDeclaredNeeds(module.forms.at(ModuleForm::Shipped), module.reflection);
        return std::make_shared<const CompiledModule>(std::move(module));
    }

    void compareStages(const Compilation& compilation, std::span<const LinkedSource> link) {
        const std::vector<const StageReflection*> program = reflectionsOf(result_);
        // A reflection's locations are those of the compilation that made it.
        std::deque<StageReflection> repeated;
        std::vector<const StageReflection*> stages;
        for (const LinkedSource& member : link) {
            stages.push_back(member.isNew ? program[member.source]
                                          : &repeated.emplace_back(compilation.reflect(sources_[member.source].stage)));
        }

        for (Findings::Finding& finding : compare(program, stages, variant_.target)) {
            const std::optional<Severity> severity = settings_.severities.of(finding.check);
            if (!severity) continue;
            finding.diagnostic.severity = *severity;
            result_.messages.push_back(Message::from(finding.diagnostic, compilation.sources(), idOf(finding.check)));
            result_.succeeded &= severity != Severity::Error;
        }
    }

    Snapshot& snapshot_;
    const std::vector<ProgramSource> sources_;
    const Settings& settings_;
    const Variant& variant_;
    const Trees trees_;
    CompiledVariant result_;
};

}  // namespace

std::vector<Message> messagesOf(const Compilation& compilation) {
    std::vector<Message> messages;
    for (const Diagnostic& diagnostic : compilation.diagnostics())
        messages.push_back(Message::from(diagnostic, compilation.sources(), nameOf(diagnostic.id)));
    return messages;
}

std::vector<const StageReflection*> reflectionsOf(const CompiledVariant& compiled) {
    std::vector<const StageReflection*> reflections;
    for (const auto& module : compiled.modules) reflections.push_back(&module->reflection);
    return reflections;
}

std::vector<bool> MacroReads::matters() const {
    std::vector<bool> flags;
    for (const Macro& macro : macros) flags.push_back(macro.matters);
    return flags;
}

void MacroReads::add(const Compilation& compilation, const Settings& settings, const Variant& variant) {
    const std::vector<std::string> names = varyingMacrosOf(settings);
    const std::vector<const Define*> definitions = definitionsOf(names, variant.defines);
    MacroReads own;
    for (size_t index = 0; index < names.size(); ++index) {
        Macro& macro = own.macros.emplace_back(
            Macro{compilation.useOfMacro(names[index]), compilation.dependsOnMacro(names[index])});
        const Define* definition = definitions[index];
        if (definition && macro.use.expanded && compilation.useOfMacro(definition->value).isTakenForZero)
            macro.unknownValues.insert(definition->value);
    }
    add(own);
}

void MacroReads::add(const MacroReads& other) {
    macros.resize(other.macros.size());
    for (size_t index = 0; index < macros.size(); ++index) {
        const auto& [use, matters, unknownValues] = other.macros[index];
        macros[index].use.tested |= use.tested;
        macros[index].use.expanded |= use.expanded;
        macros[index].matters |= matters;
        macros[index].unknownValues.insert(unknownValues.begin(), unknownValues.end());
    }
}

CompiledVariant compileVariant(Snapshot& snapshot, const Variant& variant, Trees trees) {
    return VariantCompiler(snapshot, snapshot.recipe().program.sources, variant, trees).run();
}

CompiledVariant compileAlone(Snapshot& snapshot, size_t source, const Variant& variant) {
    return VariantCompiler(snapshot, {snapshot.recipe().program.sources[source]}, variant, Trees::Discard).run();
}

std::optional<CompiledVariant> joinStages(const Recipe& recipe, const Variant& variant,
                                          std::span<const std::shared_ptr<const CompiledVariant>> stages) {
    const std::vector<ProgramSource>& sources = recipe.program.sources;
    CompiledVariant joined{.succeeded = true};
    for (size_t at = 0; at < stages.size(); ++at) {
        const CompiledVariant& stage = *stages[at];
        const bool isFed =
            at == 0 || !graphicsStages.has(sources[at].stage) || fitAsTheyAre(stages[at - 1]->ends, stage.ends);
        if (!stage.succeeded || !isFed) return std::nullopt;
        joined.modules.push_back(stage.modules.front());
        joined.messages.insert(joined.messages.end(), stage.messages.begin(), stage.messages.end());
        joined.reads.add(stage.reads);
    }
    const std::vector<const StageReflection*> program = reflectionsOf(joined);
    for (const std::vector<LinkedSource>& link : planLinks(sources)) {
        std::vector<const StageReflection*> linked;
        for (const LinkedSource& member : link) linked.push_back(program[member.source]);
        // Only a compilation of both stages has the sources that a finding points into.
        for (const Findings::Finding& finding : compare(program, linked, variant.target)) {
            if (recipe.settings.severities.of(finding.check)) return std::nullopt;
        }
    }
    return joined;
}

void inspectVariant(Snapshot& snapshot, const Variant& variant, const std::function<void(Compilation&)>& inspect) {
    const Recipe& recipe = snapshot.recipe();
    for (const std::vector<LinkedSource>& link : planLinks(recipe.program.sources)) {
        Compilation compilation(compileOptionsFor(recipe.settings, variant), snapshot);
        const auto add = [&](const LinkedSource& member) {
            return compilation.add(snapshot.source(recipe.program.sources[member.source], variant));
        };
        if (std::ranges::all_of(link, add) && compilation.link(StageMatching::Program)) inspect(compilation);
    }
}

std::vector<ScannedSource> scanVariant(Snapshot& snapshot, const Variant& variant) {
    const Recipe& recipe = snapshot.recipe();
    std::vector<ScannedSource> results;
    for (const ProgramSource& source : recipe.program.sources) {
        Compilation compilation(compileOptionsFor(recipe.settings, variant), snapshot);
        ScannedSource& result = results.emplace_back();
        result.succeeded = compilation.scan(snapshot.source(source, variant));
        result.graph = includeGraphOf(compilation);
        result.messages = messagesOf(compilation);
    }
    return results;
}

}  // namespace shaderkiln
