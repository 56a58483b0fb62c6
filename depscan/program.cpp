#include "depscan/program.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/base/format.hpp"
#include "depscan/paths.hpp"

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
    const std::optional<ShaderName> name = parseShaderName(source.path);
    return name ? joinPath(folderOf(source.path), name->stem) : source.path;
}

}  // namespace

Program makeProgram(std::string name, std::vector<ProgramSource> sources) {
    std::ranges::sort(sources, {}, [](const ProgramSource& source) {
        return std::tuple(source.stage, fileNameOf(source.path), std::string_view(source.path));
    });
    const auto repeated = std::ranges::unique(sources, {}, &ProgramSource::path);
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
    programs.reserve(groups.size());
    for (auto& [stem, members] : groups) {
        programs.push_back(makeProgram(std::string(fileNameOf(stem)), std::move(members)));
    }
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
