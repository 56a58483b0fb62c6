// A project file gives settings or a `Failure` with a message, and no other exception.

#include "plugin/base/failure.hpp"
#include "plugin/model/project_file.hpp"
#include "plugin/model/sources.hpp"
#include "plugin/model/variants.hpp"
#include "tests/fuzz/target.hpp"

namespace shaderkiln::fuzz {
namespace {

class EmptyFiles final : public SourceFiles {
public:
    FileContent read(const std::string& path) override { return {FileContent::Status::Read, "", path}; }
    std::optional<std::string> explainMissing(const std::string& /*path*/) const override { return std::nullopt; }
};

}  // namespace
}  // namespace shaderkiln::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    try {
        const Project project = parseProject(fuzz::textOf(data, size), "game/shaderkiln.json");
        for (const SourceGroup& group : project.groups) {
            fuzz::EmptyFiles files;
            OptionList options = project.defaults;
            options.insert(options.end(), group.options.begin(), group.options.end());
            const Settings settings = mergeOptions(options, files);
            std::vector<ProgramSource> sources;
            for (const SourceOptions& source : group.sources) sources.push_back(resolveSource(source, settings, files));
            for (Program& program : groupByStem(sources)) {
                const Recipe recipe{group.name ? makeProgram(*group.name, sources) : std::move(program), settings};
                checkRecipe(recipe);
                const size_t count = variantsOf(settings).size();
                fuzz::require(count >= 1 && count <= variantLimit, "no variant, or too many");
            }
        }
    } catch (const Failure& failure) {
        fuzz::require(*failure.what() != '\0', "a failure without a message");
    }
    return 0;
}
