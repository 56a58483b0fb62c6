#include "plugin/pipeline/compile.hpp"

#include <algorithm>

#include "plugin/pipeline/layout_conflicts.hpp"

namespace shaderkiln {
namespace {

void collectMessages(const Compilation& compilation, std::vector<Message>& messages) {
    for (const Diagnostic& diagnostic : compilation.diagnostics()) {
        messages.push_back(Message::from(diagnostic, compilation.sources()));
    }
}

/// A source in one link.
struct Member {
    size_t source = 0;
    /// False if an earlier link has made its module, and it is here only to be compared with.
    bool isNew = true;
};

/// A link takes one source of each stage, but a ray-tracing program may have several. Each further one is linked
/// with the first of every other stage.
std::vector<std::vector<Member>> planLinks(const std::vector<ProgramSource>& sources) {
    std::vector<std::vector<Member>> links;
    for (size_t round = 0;; ++round) {
        std::vector<Member> link;
        for (size_t first = 0; first < sources.size();) {
            const auto count =
                static_cast<size_t>(std::ranges::count(sources, sources[first].stage, &ProgramSource::stage));
            link.push_back(round < count ? Member{first + round, true} : Member{first, false});
            first += count;
        }
        if (std::ranges::none_of(link, &Member::isNew)) return links;
        links.push_back(std::move(link));
    }
}

/// Returns whether the stages of a link can share a pipeline layout.
bool checkLayout(const Compilation& compilation, std::vector<Message>& messages) {
    std::vector<StageReflection> stages;
    for (const Stage stage : compilation.stages()) stages.push_back(compilation.reflect(stage));
    Diagnostics conflicts;
    for (size_t later = 1; later < stages.size(); ++later) {
        for (size_t earlier = 0; earlier < later; ++earlier)
            findLayoutConflicts(stages[earlier], stages[later], conflicts);
    }
    for (const Diagnostic& conflict : conflicts.all())
        messages.push_back(Message::from(conflict, compilation.sources()));
    return conflicts.errorCount() == 0;
}

bool compileLink(Compilation& compilation, Snapshot& snapshot, std::span<const Member> link, Trees trees,
                 CompiledVariant& result) {
    const std::vector<ProgramSource>& sources = snapshot.recipe().program.sources;
    bool added = true;
    for (const Member& member : link) added &= compilation.add(snapshot.source(sources[member.source]));
    if (!added) return false;

    const std::vector<Stage> stages = compilation.stages();
    for (const Member& member : link) {
        const ProgramSource& source = sources[member.source];
        if (std::ranges::count(stages, source.stage) != 0) continue;
        result.messages.push_back(Message::about(
            source.path, Severity::Error, "program",
            formatText("the file's name says {}, but #pragma shader_stage does not", describe(source.stage))));
        return false;
    }

    bool succeeded = compilation.link(StageMatching::Program);
    for (const Member& member : link) {
        if (!member.isNew) continue;
        const Stage stage = sources[member.source].stage;
        if (trees == Trees::Keep) result.trees += compilation.dumpStage(stage);
        if (!succeeded || result.modules.empty()) continue;
        std::optional<std::vector<uint32_t>> words = compilation.generateSpirv(stage);
        if (words) result.modules[member.source] = {std::move(*words), compilation.reflect(stage)};
        succeeded = words.has_value();
    }
    const bool sharesLayout = stages.size() > 1 && snapshot.recipe().settings.target.isVulkan();
    return succeeded && (!sharesLayout || checkLayout(compilation, result.messages));
}

}  // namespace

CompiledVariant compileVariant(Snapshot& snapshot, const Variant& variant, Trees trees) {
    const Recipe& recipe = snapshot.recipe();
    CompiledVariant result{.succeeded = true};
    if (recipe.settings.target.isSpirv()) result.modules.resize(recipe.program.sources.size());
    for (const std::vector<Member>& link : planLinks(recipe.program.sources)) {
        Compilation compilation(compileOptionsFor(recipe.settings, variant), snapshot);
        result.succeeded &= compileLink(compilation, snapshot, link, trees, result);
        collectMessages(compilation, result.messages);
    }
    if (!result.succeeded) result.modules.clear();
    return result;
}

std::vector<ScannedSource> scanVariant(Snapshot& snapshot, const Variant& variant) {
    const Recipe& recipe = snapshot.recipe();
    std::vector<ScannedSource> results;
    for (const ProgramSource& source : recipe.program.sources) {
        Compilation compilation(compileOptionsFor(recipe.settings, variant), snapshot);
        ScannedSource& result = results.emplace_back();
        result.succeeded = compilation.scan(snapshot.source(source));
        result.graph = includeGraphOf(compilation);
        collectMessages(compilation, result.messages);
    }
    return results;
}

}  // namespace shaderkiln
