#include "plugin/model/plan.hpp"

#include <algorithm>
#include <map>

#include "compiler/base/paths.hpp"
#include "compiler/base/text.hpp"
#include "plugin/base/encoding.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/text.hpp"
#include "plugin/emit/outputs/built_folder.hpp"
#include "plugin/model/program_finder.hpp"
#include "plugin/model/variants.hpp"

namespace shaderkiln {
namespace {

constexpr const char* defaultProjectFile = "shaderkiln.json";
constexpr const char* defaultOutput = "out";

/// What the command line and the project files have said on the way to a group of sources. The outer ones win.
struct Context {
    std::vector<const OptionSet*> options;
    std::optional<std::string> output;
    std::optional<std::string> embedFolder;
    std::optional<std::string> pack;
    /// The outermost project file.
    std::optional<std::string> project;

    Context within(const OptionSet& inner, const std::optional<std::string>& innerOutput,
                   const std::optional<std::string>& innerPack,
                   const std::optional<std::string>& innerEmbedFolder = {}) const {
        Context context = *this;
        context.options.insert(context.options.begin(), &inner);
        if (!output && innerOutput) context.output = joinPath(inner.folder, *innerOutput);
        if (!pack && innerPack) context.pack = joinPath(inner.folder, *innerPack);
        if (!embedFolder && innerEmbedFolder) context.embedFolder = joinPath(inner.folder, *innerEmbedFolder);
        return context;
    }

    template <typename T>
    std::optional<T> last(std::optional<T> OptionSet::*member) const {
        std::optional<T> value;
        for (const OptionSet* set : options) value = set->*member ? set->*member : value;
        return value;
    }
};

void addSources(const SourceGroup& group, const Context& context, Plan& plan) {
    const Settings settings = applyOptions(context.options, {.validator = environmentVariable(validatorVariable)});
    const std::string output = context.output.value_or(defaultOutput);
    const std::string embedFolder = context.embedFolder.value_or(joinPath(output, "embed"));
    const Grouping grouping{context.last(&OptionSet::single).value_or(false), context.last(&OptionSet::stage)};
    for (auto& [program, origin] : findPrograms(group, grouping, settings, plan.searchedFolders)) {
        Destination destination{joinPath(output, program.name), joinPath(embedFolder, "shaders/" + program.name)};
        plan.outputFolders[output][context.project.value_or(origin)].insert(program.name);
        if (context.pack) plan.packs[*context.pack].push_back(destination.folder);
        checkRecipe(
            plan.recipes.emplace_back(Recipe{std::move(program), settings, std::move(destination), !group.name}));
    }
}

void addGroup(const SourceGroup& group, Context context, Plan& plan, int depth = 0) {
    if (!group.project) {
        addSources(group, context, plan);
        return;
    }
    const std::string path = joinPath(depth == 0 ? "" : group.options.folder, *group.project);
    constexpr int deepest = 8;
    if (depth == deepest) fail("'{}' includes itself, or project files are nested more than {} deep", path, deepest);
    plan.projectFiles.push_back(path);
    if (depth == 0) context.project = path;
    const Project project = parseProject(readRequiredFile(path), path);
    for (const SourceGroup& entry : project.groups) {
        addGroup(entry,
                 context.within(entry.options, entry.output, entry.pack, entry.embedFolder)
                     .within(project.defaults, project.output, project.pack),
                 plan, depth + 1);
    }
}

/// Letter case is ignored, as the file system that holds the outputs may ignore it.
void sortAndCheckNames(std::vector<Recipe>& recipes) {
    // Recipes are too large to be moved about while sorting.
    std::vector<std::pair<std::string, size_t>> order;
    for (const Recipe& recipe : recipes) order.emplace_back(toLower(recipe.program.name), order.size());
    std::ranges::sort(order);

    std::vector<Recipe> distinct;
    distinct.reserve(recipes.size());
    std::unordered_map<std::string, size_t> byFolder;
    for (const auto& [name, index] : order) {
        Recipe& recipe = recipes[index];
        const auto [known, isNew] = byFolder.emplace(toLower(normalPath(recipe.destination.folder)), distinct.size());
        if (isNew) {
            distinct.push_back(std::move(recipe));
            continue;
        }
        const Recipe& first = distinct[known->second];
        if (encode(first.program, first.settings) == encode(recipe.program, recipe.settings)) continue;
        fail(
            "'{}' and '{}' belong to different programs, which are both called '{}'; pass a folder that holds both, or "
            "name them in a project file",
            first.program.sources.front().path, recipe.program.sources.front().path, first.program.name);
    }
    recipes = std::move(distinct);
}

void listFlatFiles(Plan& plan) {
    for (const Recipe& recipe : plan.recipes) {
        if (!recipe.settings.flat) continue;
        for (const std::string& name : stableNamesOf(recipe))
            plan.flatFiles.insert(pathOfOutput(recipe.destination.folder, name));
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

void packEverything(Plan& plan, const std::string& pack) {
    std::vector<std::string>& folders = plan.packs[pack];
    for (const Recipe& recipe : plan.recipes) folders.push_back(recipe.destination.folder);
}

/// Without sources, the project file of the working folder.
SourceGroup completed(SourceGroup arguments) {
    const bool namesSources = !arguments.sources.empty() || arguments.name;
    if (namesSources && arguments.project) fail("give either sources or --project, not both");
    if (arguments.name && arguments.options.single == true) fail("give either --name or --single, not both");
    if (namesSources || arguments.project) return arguments;
    if (!exists(defaultProjectFile)) {
        fail("no shaders were named, and there is no {} here", defaultProjectFile);
    }
    arguments.project = defaultProjectFile;
    return arguments;
}

}  // namespace

Plan makePlan(const Selection& selection) {
    const SourceGroup arguments = completed(selection.arguments);
    Plan plan;
    addGroup(arguments, {{&arguments.options}, arguments.output, arguments.embedFolder, arguments.pack}, plan);
    sortAndCheckNames(plan.recipes);
    listFlatFiles(plan);
    const auto isFile = [&](const SourceOptions& source) {
        return !isFolder(joinPath(arguments.options.folder, source.path));
    };
    plan.namesAllPrograms = !arguments.name && std::ranges::none_of(arguments.sources, isFile);
    if (!selection.shard.empty()) {
        keepShard(plan.recipes, selection.shard);
        // A project's pack would pass for the whole, and hold only a part.
        plan.packs.clear();
        if (arguments.pack) packEverything(plan, *arguments.pack);
    }
    for (auto& [path, folders] : plan.packs) {
        std::ranges::sort(folders);
        folders.erase(std::ranges::unique(folders).begin(), folders.end());
    }
    return plan;
}

void requireSpirv(const Plan& plan) {
    for (const Recipe& recipe : plan.recipes) requireSpirv(recipe);
}

}  // namespace shaderkiln
