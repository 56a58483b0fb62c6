#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class FuzzTargets : public Workspace {
protected:
    Ran replay(std::string_view target, std::string_view files) const {
        return run(formatText("{}/{} {}", shellWord(FUZZ_FOLDER), target, files));
    }

    const std::string samples_ = shellWord(SOURCE_FOLDER "/samples");
};

TEST_F(FuzzTargets, PassOnTheirSeeds) {
    const std::string project = samples_ + "/forward/shaderkiln.json";
    build("-O -o out --project " + project);
    EXPECT_THAT(replay("fuzz-preprocess", samples_ + "/*/shaders/*"), FailsWith(0, "Executed"));
    EXPECT_THAT(replay("fuzz-compile", samples_ + "/*/shaders/*"), FailsWith(0, "Executed"));
    EXPECT_THAT(replay("fuzz-optimize", samples_ + "/*/shaders/*"), FailsWith(0, "Executed"));
    EXPECT_THAT(replay("fuzz-project", project), FailsWith(0, "Executed"));
    EXPECT_THAT(replay("fuzz-cache-entry", "cache/*/*"), FailsWith(0, "Executed"));
}

}  // namespace
}  // namespace shaderkiln::tests
