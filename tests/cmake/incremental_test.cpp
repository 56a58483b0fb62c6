#include "tests/cmake/project.hpp"

namespace shaderkiln::tests {
namespace {

class Sample : public AnyGenerator {};
INSTANTIATE_FOR_GENERATORS(Sample);

TEST_P(Sample, AnEditRedoesOnlyWhatItReaches) {
    copySample();
    configure();
    EXPECT_EQ(rebuild(), (Names{"lit", "particles", "sky", "tonemap"}));
    EXPECT_THAT(run("build/describe").out, HasSubstr("lights: set 0, binding 1, 272 bytes"));

    replace("src/include/colour.glsl", "2.2", "2.4");
    const FileTimes before = times("build/shaders");
    EXPECT_EQ(rebuild(), Names{"tonemap"});
    const FileTimes after = times("build/shaders");
    EXPECT_EQ(after.at("tonemap/fullscreen.vert.spv"), before.at("tonemap/fullscreen.vert.spv"));
    EXPECT_NE(after.at("tonemap/tonemap.frag.spv"), before.at("tonemap/tonemap.frag.spv"));

    replace("src/include/camera.glsl", "#pragma once", "#pragma once\n// A comment.\nfloat uncalled() { return 5.0; }");
    EXPECT_EQ(rebuild(), (Names{"lit", "sky"}));
    EXPECT_EQ(times("build/shaders"), after);
    EXPECT_THAT(log_, Not(HasMatch("CXX|Linking")));

    replace("src/include/lighting.glsl", "64.0", "32.0");
    EXPECT_EQ(rebuild(), Names{"lit"});
    EXPECT_THAT(log_, HasSubstr("Linking CXX executable describe"));
    EXPECT_THAT(log_, Not(HasSubstr("describe.cpp")));

    replace("src/include/lighting.glsl", "uint count;", "uint count;\n    vec4 spare;");
    EXPECT_EQ(rebuild(), Names{"lit"});
    EXPECT_THAT(run("build/describe").out, HasSubstr("288 bytes"));
}

class Incremental : public AnyGenerator {
protected:
    void start(std::string_view extra = "") {
        write(source_ + "/shaders/lit.vert", vertexShader());
        write(source_ + "/shaders/lit.frag", fragmentShader("#include \"gain.glsl\"", "GAIN"));
        write(source_ + "/far/gain.glsl", "#define GAIN 2.0\n");
        declare(
            formatText("add_shader_program(lit SOURCES shaders/lit.vert shaders/lit.frag "
                       "INCLUDE_DIRECTORIES not/yet far {})",
                       extra));
        configure();
        EXPECT_EQ(rebuild(), Names{"lit"});
    }

    void expectRebuiltLikeNew() {
        EXPECT_EQ(rebuild(), Names{"lit"});
        EXPECT_EQ(contents(build_ + "/shaders"), cleanOutputs());
    }
};
INSTANTIATE_FOR_GENERATORS(Incremental);

TEST_P(Incremental, NoticesAShadowingHeaderComeAndGo) {
    start();
    for (const char* header : {"src/not/yet/gain.glsl", "src/shaders/gain.glsl"}) {
        write(header, formatText("#define GAIN {}.0\n", std::string_view(header).size()));
        expectRebuiltLikeNew();
    }
    remove("src/shaders/gain.glsl");
    expectRebuiltLikeNew();
}

TEST_P(Incremental, FollowsARenamedHeader) {
    start();
    ASSERT_THAT(run("mv src/far/gain.glsl src/far/level.glsl"), Succeeds());
    EXPECT_THAT(tryToBuild(), Not(Succeeds()));
    replace("src/shaders/lit.frag", "gain.glsl", "level.glsl");
    expectRebuiltLikeNew();
}

TEST_P(Incremental, TakesOnAHeaderThatIsYoungerThanItsUser) {
    start();
    replace("src/far/gain.glsl", "\n", "\n#include \"late.glsl\"\n");
    tick();
    write("src/far/late.glsl", "// Nothing that changes an output.\n");
    EXPECT_EQ(rebuild(), Names{"lit"});
}

TEST_P(Incremental, WaitsForAGeneratedHeader) {
    write("src/value.in", "#define GAIN 2.0\n");
    write("src/lit.frag", fragmentShader("#include <value.glsl>", "GAIN"));
    write("src/other.comp", computeShader());
    declare(R"(
        add_shader_program(lit SOURCES lit.frag INCLUDE_DIRECTORIES ${CMAKE_BINARY_DIR}/gen DEPENDS headers)
        add_shader_program(other SOURCES other.comp DEPENDS headers)
        add_custom_command(OUTPUT gen/value.glsl DEPENDS value.in
          COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/value.in gen/value.glsl)
        add_custom_target(headers DEPENDS gen/value.glsl))");
    configure();
    EXPECT_EQ(rebuild(), (Names{"lit", "other"}));
    write("src/value.in", "#define GAIN 3.0\n");
    expectRebuiltLikeNew();
}

TEST_P(Incremental, PicksUpAnEditSavedDuringTheCompile) {
    start();
    // The compile has read the source by the time it opens the header, and as a pipe the header holds it there.
    write("edit.sh", R"(exec 3>src/far/gain.glsl
        sed 's/shade, GAIN/shade, GAIN + 5.0/' src/shaders/lit.frag >edited && cat edited >src/shaders/lit.frag
        echo '#define GAIN 2.0' >header && mv header src/far/gain.glsl
        sleep 0.02 && echo '#define GAIN 2.0' >&3)");
    ASSERT_THAT(run("rm src/far/gain.glsl && mkfifo src/far/gain.glsl && { timeout 60 sh edit.sh & }"), Succeeds());
    EXPECT_THAT(tryToBuild(), Succeeds());
    rebuild();
    EXPECT_THAT(read("src/shaders/lit.frag"), HasSubstr("5.0"));
    EXPECT_EQ(contents("build/shaders"), cleanOutputs());
}

TEST_P(Incremental, BringsBackAnyDeletedOutput) {
    start();
    const FileBytes outputs = contents("build/shaders");
    for (const auto& [name, bytes] : outputs) {
        remove("build/shaders/" + name);
        EXPECT_EQ(rebuild(), Names{"lit"}) << name;
        EXPECT_EQ(contents("build/shaders"), outputs) << name;
    }
}

TEST_P(Incremental, ItsCleanTargetRemovesEveryOutput) {
    start("PERMUTATIONS A=0,1");
    ASSERT_THAT(tryToBuild("--target shaderkiln_clean"), Succeeds());
    EXPECT_THAT(times("build/shaders"), IsEmpty());
    expectRebuiltLikeNew();
    ASSERT_THAT(tryToBuild("--target clean"), Succeeds());
    EXPECT_FALSE(exists("build/shaders/lit/manifest.json"));
    expectRebuiltLikeNew();
}

TEST_P(Incremental, AnErrorKeepsTheOutputsAndTheFixBuilds) {
    start();
    const FileBytes outputs = contents("build/shaders");
    write("src/far/gain.glsl", "#error broken\n");
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Ran ran = tryToBuild();
        EXPECT_THAT(ran, Not(Succeeds()));
        EXPECT_THAT(ran.out + ran.err, HasSubstr(path("src/far/gain.glsl") + ":1:"));
        EXPECT_EQ(contents("build/shaders"), outputs);
    }
    write("src/far/gain.glsl", "#define GAIN 3.0\n");
    expectRebuiltLikeNew();
}

TEST_P(Incremental, AChangedOptionRebuilds) {
    start();
    replace("src/CMakeLists.txt", "not/yet far", "not/yet far PERMUTATIONS A=0,1");
    expectRebuiltLikeNew();
}

TEST_P(Incremental, ANewCompilerRebuilds) {
    start();
    ASSERT_THAT(run("cp \"$(command -v shaderkiln)\" host"), Succeeds());
    configure("-DSHADERKILN_EXECUTABLE=" + shellWord(path("host")));
    rebuild();
    ASSERT_THAT(run("touch host"), Succeeds());
    rebuild();
    EXPECT_THAT(log_, HasSubstr("Building shaders"));
}

TEST_P(Incremental, TracksPathsWithSpacesAndAccents) {
    source_ = "my shåders 日本";
    build_ = "my buïld";
    start();
    write(source_ + "/far/gain.glsl", "#define GAIN 3.0\n");
    expectRebuiltLikeNew();
}

TEST_P(Incremental, APathThatCannotBeTrackedIsNeverStale) {
    start();
    for (const std::string name : {"a#b", "a$b", "a&b", "a'b", "a\tb", "a:b", "a;b", "a|b", "a=b"}) {
        write("src/far/gain.glsl", "#include \"" + name + "\"\n");
        for (const char* value : {"3.0", "4.0"}) {
            write("src/far/" + name, formatText("#define GAIN {}\n", value));
            EXPECT_THAT(tryToBuild(), Succeeds()) << name;
        }
        EXPECT_THAT(listing("build/shaders/lit/lit.frag.spv"), HasSubstr("%float 4")) << name;
    }
}

}  // namespace
}  // namespace shaderkiln::tests
