#include "tests/cmake/project.hpp"
#include "tests/support/random_project.hpp"

namespace shaderkiln::tests {
namespace {

class RandomEdits : public AnyGenerator {};
INSTANTIATE_FOR_GENERATORS(RandomEdits);

TEST_P(RandomEdits, EachIncrementalBuildEqualsACleanOne) {
    RandomProject project(*this, 5);
    declare(R"(
        add_shader_program(p0 SOURCES shaders/p0.vert shaders/p0.frag INCLUDE_DIRECTORIES near far)
        add_shader_program(p1 SOURCES shaders/p1.vert shaders/p1.frag INCLUDE_DIRECTORIES near far
          PERMUTATIONS MODE=0,1 OPTIMIZE performance)
        add_shader_program(p2 SOURCES shaders/p2.vert shaders/p2.frag INCLUDE_DIRECTORIES near far DEBUG_INFO))");
    configure();
    rebuild();
    std::string history;
    for (int step = 0; step < 30 && !HasFailure(); ++step) {
        for (uint32_t edits = 1 + project.below(2); edits > 0; --edits) history += project.edit() + '\n';
        if (project.below(4) == 0) {
            const FileTimes outputs = times("build/shaders");
            const std::string victim =
                std::next(outputs.begin(), project.below(static_cast<uint32_t>(outputs.size())))->first;
            remove("build/shaders/" + victim);
            history += "deleted " + victim + '\n';
        }
        SCOPED_TRACE(history += "built\n");
        rebuild();
        EXPECT_EQ(contents("build/shaders"), cleanOutputs());
    }
}

}  // namespace
}  // namespace shaderkiln::tests
