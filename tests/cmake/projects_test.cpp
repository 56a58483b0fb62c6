#include "tests/cmake/project.hpp"

namespace shaderkiln::tests {
namespace {

class RealProjects : public AnyGenerator {
protected:
    RealProjects() {
        write("src/s/mesh.vert", vertexShader());
        write("src/s/mesh.frag", fragmentShader("#ifndef GAIN\n#define GAIN 1.0\n#endif", "GAIN"));
        write("src/s/post/blur.comp", computeShader());
    }

    void buildWith(std::string_view body, std::string_view languages = "NONE") {
        declare(body, languages);
        configure();
        rebuild();
    }

    /// The generated project file must describe the very outputs that the build has made.
    void expectProjectFileAgrees() const {
        EXPECT_THAT(run("shaderkiln build --check --project build/shaderkiln-project.json"), Succeeds());
    }
};
INSTANTIATE_FOR_GENERATORS(RealProjects);

TEST_P(RealProjects, DeclareVariantsAndSourcesWithOptions) {
    write("src/shade.glsl", fragmentShader("", "OWN + GAIN"));
    buildWith(R"(
        add_shader_program(mesh
          SOURCES s/mesh.vert shade.glsl --stage=frag -DOWN=2.0
          NAMED_VARIANTS dim -DGAIN=1.0  "bright -DGAIN=5.0 --target-env=vulkan1.1" -Os)
        add_custom_command(OUTPUT copy DEPENDS ${CMAKE_BINARY_DIR}/shaders/mesh/shade.bright.frag.spv mesh
          COMMAND ${CMAKE_COMMAND} -E copy shaders/mesh/shade.bright.frag.spv copy)
        add_custom_target(use ALL DEPENDS copy)
        add_shader_program(sparse SOURCES s/mesh.frag TARGET_SPV spv1.2
          PERMUTATIONS FOG GAIN?=2.0 EXCLUDE_VARIANTS "FOG,!GAIN" SEVERITIES unused-axis=off))");
    EXPECT_THAT(listing("build/copy"), testing::AllOf(HasSubstr("%float 7"), HasSubstr("Version: 1.3")));
    EXPECT_EQ(readJson("build/shaders/sparse/manifest.json")["variants"].size(), 3U);
    EXPECT_THAT(log_, Not(HasSubstr("warning")));
    expectProjectFileAgrees();
}

TEST_P(RealProjects, NameAndLayOutTheOutputs) {
    write("src/main.cpp", "#include <shaders/bloom.hpp>\nint main() { return shaders::bloom::variants.size() != 1; }");
    buildWith(R"(
        add_executable(bloom main.cpp)
        add_library(macros INTERFACE)
        target_compile_definitions(macros INTERFACE [[NOTE="a\b"]])
        add_shader_program(bloom_shaders OUTPUT_NAME bloom SOURCES s/mesh.vert s/mesh.frag EMBED LIBRARIES macros)
        target_link_libraries(bloom PRIVATE bloom_shaders)
        add_shader_program(a SOURCES s/mesh.vert s/mesh.frag FLAT_OUTPUT OUTPUT_DIRECTORY flat)
        add_shader_program(b SOURCES s/mesh.vert FLAT_OUTPUT OUTPUT_DIRECTORY flat)
        install_shader_program(a DESTINATION data)
        get_target_property(sources a SOURCES)
        file(WRITE ${CMAKE_BINARY_DIR}/sources "${sources}"))",
              "CXX");
    EXPECT_THAT(run("build/bloom"), Succeeds());
    EXPECT_EQ(read("build/flat/mesh.frag.spv"), read("build/shaders/bloom/mesh.frag.spv"));
    EXPECT_THAT(read("build/sources"), HasSubstr("s/mesh.frag"));
    ASSERT_THAT(cmake("--install build --prefix installed"), Succeeds());
    EXPECT_TRUE(exists("installed/data/mesh.vert.spv"));
    expectProjectFileAgrees();
}

TEST_P(RealProjects, OneCallBuildsAFolderAndNoticesNewShaders) {
    buildWith("add_shader_programs(all_shaders SOURCES s SINGLE FLAT_OUTPUT)");
    EXPECT_TRUE(exists("build/shaders/post/blur.comp.spv"));
    write("src/s/post/new.comp", computeShader());
    remove("build/shaders/mesh.vert.spv");
    rebuild();
    EXPECT_TRUE(exists("build/shaders/mesh.vert.spv"));
    write("src/s/post/newer.comp", computeShader());
    rebuild();
    EXPECT_TRUE(exists("build/shaders/post/newer.comp.spv"));
    expectProjectFileAgrees();
}

TEST_P(RealProjects, OneCallBuildsAProjectFile) {
    write("src/sub/p.json", R"({"format": 1, "programs": [{"sources": ["../s/mesh.frag"]},
        {"sources": ["../s/post"], "optimize": "none"}]})");
    write("src/sub/CMakeLists.txt", "add_shader_programs(game PROJECT p.json DEFINES GAIN=4.0)");
    buildWith("set(CMAKE_BUILD_TYPE Release)\nadd_subdirectory(sub)\nadd_shader_program(mesh SOURCES s/mesh.vert)");
    EXPECT_THAT(listing("build/sub/shaders/mesh/mesh.frag.spv"),
                testing::AllOf(HasSubstr("%float 4"), Not(HasSubstr("OpName"))));
    EXPECT_THAT(listing("build/sub/shaders/blur/blur.comp.spv"), HasSubstr("OpName"));
    replace("src/sub/p.json", "none", "size");
    rebuild();
    EXPECT_THAT(listing("build/sub/shaders/blur/blur.comp.spv"), Not(HasSubstr("OpName")));
    expectProjectFileAgrees();
}

TEST_P(RealProjects, TheWatchTargetNeedsNothingDeclaredTwice) {
    declare("add_shader_program(mesh SOURCES s/mesh.frag DEFINES GAIN=4.0)");
    configure();
    // The stand-in for shaderkiln ends the watch once that has built.
    write("once",
          "#!/bin/sh\ntest \"$2\" = --watch || exec shaderkiln \"$@\"\ntimeout 60 shaderkiln \"$@\" &\n"
          "while kill -0 $! && ! test -f shaders/mesh/manifest.json; do sleep 0.02; done\nkill $!\n");
    run("chmod +x once");
    configure("-DSHADERKILN_EXECUTABLE=" + shellWord(path("once")));
    EXPECT_THAT(tryToBuild("--target shaderkiln_watch"), Succeeds());
    EXPECT_THAT(listing("build/shaders/mesh/mesh.frag.spv"), HasSubstr("%float 4"));
}

}  // namespace
}  // namespace shaderkiln::tests
