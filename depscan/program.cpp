#include "depscan/program.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/base/format.hpp"
#include "compiler/base/paths.hpp"

namespace shaderkiln {
namespace {

constexpr StageSet vertexStages = {Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry};
constexpr StageSet meshStages = {Stage::Task, Stage::Mesh};

bool canSharePipeline(Stage first, Stage second) {
    const StageSet both = {first, second};
    for (const StageSet pipeline :
         {vertexStages | StageSet{Stage::Fragment}, meshStages | StageSet{Stage::Fragment}, rayStages}) {
        if ((both - pipeline).empty()) return true;
    }
    return false;
}

/// The path without what names the stage.
std::string stemPath(const ProgramSource& source) {
    return joinPath(folderOf(source.path), withoutExtension(moduleNameOf(source)));
}

/// What a program's name ends in if its stem also has sources for another kind of pipeline.
std::string_view pipelineSuffix(Stage stage) {
    if (stage == Stage::Compute) return ".comp";
    return rayStages.has(stage) ? ".rgen" : "";
}

}  // namespace

std::string moduleNameOf(const ProgramSource& source) {
    std::string_view name = fileNameOf(source.path);
    if (extensionOf(name) == "glsl") name = withoutExtension(name);
    const std::string_view suffix = suffixOf(source.stage);
    return extensionOf(name) == suffix ? std::string(name) : formatText("{}.{}", name, suffix);
}

std::string stableNameOf(const ProgramSource& source, std::string_view variant) {
    std::string name(withoutExtension(moduleNameOf(source)));
    if (!variant.empty()) (name += '.') += variant;
    return formatText("{}.{}.spv", name, suffixOf(source.stage));
}

Program makeProgram(std::string name, std::vector<ProgramSource> sources) {
    std::ranges::stable_sort(sources, {}, [](const ProgramSource& source) {
        return std::tuple(source.stage, fileNameOf(source.path), std::string_view(source.path));
    });
    const auto repeated = std::ranges::unique(sources);
    sources.erase(repeated.begin(), repeated.end());
    return {std::move(name), std::move(sources)};
}

std::vector<Program> groupByStem(std::span<const ProgramSource> sources) {
    std::set<std::string> rayStems;
    for (const ProgramSource& source : sources) {
        if (source.stage == Stage::RayGeneration) rayStems.insert(stemPath(source));
    }

    std::map<std::string, std::vector<ProgramSource>> groups;
    for (const ProgramSource& source : sources) {
        std::string stem = stemPath(source);
        if (rayStages.has(source.stage) && !rayStems.contains(stem)) {
            if (std::string shorter(withoutExtension(stem)); rayStems.contains(shorter)) stem = std::move(shorter);
        }
        groups[stem].push_back(source);
    }

    std::vector<Program> programs;
    for (const auto& [stem, members] : groups) {
        std::map<std::string_view, std::vector<ProgramSource>> pipelines;
        for (const ProgramSource& source : members) pipelines[pipelineSuffix(source.stage)].push_back(source);
        for (auto& [suffix, stages] : pipelines) {
            std::string name = formatText("{}{}", fileNameOf(stem), pipelines.size() > 1 ? suffix : "");
            programs.push_back(makeProgram(std::move(name), std::move(stages)));
        }
    }
    return programs;
}

std::vector<Program> oneProgramEach(std::span<const ProgramSource> sources) {
    std::vector<Program> programs;
    for (const ProgramSource& source : sources) programs.push_back({moduleNameOf(source), {source}});
    return programs;
}

std::optional<std::string> findImpossibleStages(const Program& program) {
    for (auto second = program.sources.begin(); second != program.sources.end(); ++second) {
        for (auto first = program.sources.begin(); first != second; ++first) {
            if (first->stage == second->stage && !rayStages.has(first->stage)) {
                return formatText("the program '{}' has two {} shaders, '{}' and '{}'; a pipeline takes one",
                                  program.name, describe(first->stage), first->path, second->path);
            }
            if (!canSharePipeline(first->stage, second->stage)) {
                return formatText(
                    "the program '{}' has the {} shader '{}' and the {} shader '{}', which cannot share a pipeline; "
                    "make them separate programs",
                    program.name, describe(first->stage), first->path, describe(second->stage), second->path);
            }
        }
    }
    return std::nullopt;
}

}  // namespace shaderkiln
