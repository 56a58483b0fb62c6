// A project file gives settings or a `Failure` with a message, and no other exception.

#include "plugin/pipeline/project_file.hpp"
#include "plugin/support/failure.hpp"
#include "tests/fuzz/target.hpp"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    try {
        const Project project = parseProject(fuzz::textOf(data, size), "game/shaderkiln.json");
        for (const SourceGroup& group : project.groups) {
            std::vector<ProgramSource> sources;
            for (const std::string& path : group.paths) sources.push_back(sourceAt(path));
            for (Program& program : groupByStem(sources)) {
                Recipe recipe{group.name.empty() ? std::move(program) : makeProgram(group.name, sources)};
                project.defaults.applyTo(recipe.settings);
                group.options.applyTo(recipe.settings);
                checkRecipe(recipe);
                fuzz::require(variantsOf(recipe.settings.permutations).size() <= variantLimit, "too many variants");
            }
        }
    } catch (const Failure& failure) {
        fuzz::require(*failure.what() != '\0', "a failure without a message");
    }
    return 0;
}
