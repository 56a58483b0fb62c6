#include "plugin/cli/tool/selection.hpp"

#include <algorithm>
#include <filesystem>

#include "depscan/paths.hpp"
#include "plugin/support/encoding.hpp"
#include "plugin/support/failure.hpp"
#include "plugin/support/text.hpp"
#include "plugin/system/console.hpp"
#include "plugin/system/files.hpp"

namespace shaderkiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* defaultProjectFile = "shaderkiln.json";
constexpr const char* defaultOutput = "out";

ProgramSource namedSource(const std::string& path) {
    // A misspelled folder is better called missing than a shader without a stage.
    if (!parseShaderName(path)) readRequiredFile(path);
    return sourceAt(path);
}

/// The programs in `folder` and below. `prefix` is its path from the folder that the user named.
void findPrograms(const std::string& folder, const std::string& prefix, std::vector<Program>& programs) {
    std::vector<ProgramSource> sources;
    std::error_code error;
    const fs::directory_iterator entries(folder, error);
    if (error) fail("cannot list '{}': {}", folder, error.message());
    for (const fs::directory_entry& entry : entries) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with('.')) continue;
        if (!entry.is_directory(error)) {
            if (parseShaderName(name)) sources.push_back(namedSource(joinPath(folder, name)));
        } else if (!entry.is_symlink(error)) {
            findPrograms(joinPath(folder, name), prefix + name + '/', programs);
        }
    }
    for (Program& program : groupByStem(sources))
        programs.push_back({prefix + program.name, std::move(program.sources)});
}

std::vector<Program> programsOf(const SourceGroup& group) {
    std::vector<Program> programs;
    std::vector<ProgramSource> files;
    for (const std::string& argument : group.paths) {
        const std::string path = joinPath(group.options.folder, argument);
        if (std::error_code ignored; !fs::is_directory(path, ignored)) {
            files.push_back(namedSource(path));
            continue;
        }
        const size_t earlier = programs.size();
        findPrograms(path, "", programs);
        if (programs.size() == earlier) fail("no shaders (.vert, .frag, .comp, ...) in '{}'", path);
    }

    if (group.name.empty()) {
        std::ranges::move(groupByStem(files), std::back_inserter(programs));
        return programs;
    }
    for (const Program& program : programs) files.insert(files.end(), program.sources.begin(), program.sources.end());
    if (files.empty()) fail("the program '{}' has no sources", group.name);
    return {makeProgram(group.name, std::move(files))};
}

/// Letter case is ignored, as the file system that holds the outputs may ignore it.
void sortAndCheckNames(std::vector<Recipe>& recipes) {
    const auto folder = [](const Recipe& recipe) { return lowerCase(recipe.program.name); };
    std::ranges::stable_sort(recipes, {}, folder);
    const auto repeated =
        std::ranges::unique(recipes, {}, [](const Recipe& r) { return encode(r.program, r.settings); });
    recipes.erase(repeated.begin(), repeated.end());
    if (const auto first = std::ranges::adjacent_find(recipes, {}, folder); first != recipes.end()) {
        fail(
            "'{}' and '{}' belong to different programs, which are both called '{}'; pass a folder that holds both, or "
            "name them in a project file",
            first->program.sources.front().path, std::next(first)->program.sources.front().path, first->program.name);
    }
}

void keepShard(std::vector<Recipe>& recipes, const std::string& shard) {
    const std::vector<std::string_view> parts = split(shard, '/');
    const size_t number = parseInteger<size_t>(parts.front()).value_or(0);
    const size_t count = parseInteger<size_t>(parts.back()).value_or(0);
    if (parts.size() != 2 || number == 0 || number > count)
        fail("--shard is '{}', but must be I/N with I from 1 to N", shard);
    std::vector<Recipe> kept;
    for (size_t index = 0; index < recipes.size(); ++index) {
        if (index % count == number - 1) kept.push_back(std::move(recipes[index]));
    }
    recipes = std::move(kept);
}

std::string projectFileOf(const Selection& selection) {
    const bool namesSources = !selection.arguments.paths.empty() || !selection.arguments.name.empty();
    if (namesSources && !selection.projectFile.empty()) fail("give either sources or --project, not both");
    if (namesSources || !selection.projectFile.empty()) return selection.projectFile;
    if (std::error_code ignored; fs::exists(defaultProjectFile, ignored)) return defaultProjectFile;
    fail("no shaders were named, and there is no {} here", defaultProjectFile);
}

Project projectOf(const SourceGroup& arguments) {
    return {.groups = {{arguments.name, arguments.paths, {.folder = arguments.options.folder}}}};
}

}  // namespace

Plan makePlan(const Selection& selection) {
    Plan plan{.output = selection.output, .projectFile = projectFileOf(selection)};
    const Project project = plan.projectFile.empty()
                                ? projectOf(selection.arguments)
                                : parseProject(readRequiredFile(plan.projectFile), plan.projectFile);
    if (plan.output.empty()) plan.output = project.output.empty() ? defaultOutput : project.output;

    for (const SourceGroup& group : project.groups) {
        Settings settings{.validator = environmentVariable(validatorVariable)};
        for (const OptionSet* options : {&project.defaults, &group.options, &selection.arguments.options}) {
            options->applyTo(settings);
        }
        for (Program& program : programsOf(group))
            checkRecipe(plan.recipes.emplace_back(Recipe{std::move(program), settings}));
    }
    sortAndCheckNames(plan.recipes);
    if (!selection.shard.empty()) keepShard(plan.recipes, selection.shard);
    return plan;
}

void requireSpirv(const Plan& plan) {
    for (const Recipe& recipe : plan.recipes) requireSpirv(recipe);
}

}  // namespace shaderkiln
