// Whose file it is: what a build may replace and delete.

#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Ownership : public Workspace {
protected:
    Ownership() {
        write("s/lit.frag", fragmentShader("#include \"lit.h\"", "GAIN"));
        write("s/lit.h", "#define GAIN 2.0\n");
    }

    /// The command fails for that reason, and changes none of the files that were there.
    void expectRefusal(const std::string& command, const std::string& reason) const {
        const FileBytes before = contents(".");
        EXPECT_THAT(run("SHADERKILN_CACHE=off shaderkiln " + command), FailsWith(2, reason)) << command;
        for (const auto& [name, bytes] : before) EXPECT_EQ(read(name), bytes) << command;
    }

    /// The last release wrote the same files, and no record.
    void forgetRecords() const { ASSERT_THAT(run("find . -name .shaderkiln-files -delete"), Succeeds()); }
};

TEST_F(Ownership, NoInputAndNoShaderIsReplaced) {
    write("spare.frag", "mine");
    write("a.vs", vertexShader());
    write("b.vs", vertexShader());
    expectRefusal("build s --pack spare.frag", "the name of a shader");
    expectRefusal("build --stage vert --pack a.vs b.vs", "the name of a shader");
    expectRefusal("build s --module-file '@source_dir@/@file@'", "the name of a shader");
    expectRefusal("build s --pack s/lit.h", "the build reads it");
    expectRefusal("build s --report s/lit.h", "the build reads it");
    expectRefusal("build s --stamp s/lit.h --depfile rule", "the build reads it");
    expectRefusal("build s --module-file 's/@stem@.h' --module-template c", "the build reads it");
    expectRefusal("pack out -o spare.frag", "the name of a shader");
    if (onWindows) return;
    ASSERT_THAT(run("ln -s spare.frag link.pack && ln -s s shaders"), Succeeds());
    expectRefusal("build s --pack link.pack", "the name of a shader");
    expectRefusal("build s --embed-c --embed-directory .", "the build reads it");
}

TEST_F(Ownership, AFileThatShaderkilnNamesIsReplacedOnlyIfABuildWroteIt) {
    write("out/lit/manifest.json", R"({"textures": []})");
    expectRefusal("build s", "'out/lit/manifest.json', because no build has written it");
    remove("out/lit/manifest.json");
    write("out/embed/shaders/lit.hpp", "// Mine.\n");
    expectRefusal("build s --embed", "no build has written it");
    write("out/lit/.shaderkiln-files", "# Files that Shaderkiln has written, format 2\n");
    expectRefusal("build s", "is no record that this Shaderkiln reads");
    remove("out");

    build("s --embed");
    const FileBytes outputs = contents("out");
    write("out/lit/manifest.json", read("out/lit/manifest.json").substr(0, 40));
    build("s --embed");
    EXPECT_EQ(contents("out"), outputs);
    write("out/lit/manifest.json", R"({"textures": []})");
    expectRefusal("build s --embed", "no build has written it");
}

TEST_F(Ownership, OnlyWhatIsAsABuildLeftItIsDeleted) {
    write("s/gone.comp", computeShader());
    build("s --embed-c --module-file 'bin/@file@.spv'");
    EXPECT_THAT(run("cd out/gone && xxh128sum --check .shaderkiln-files"), Succeeds());
    write("out/embed/shaders/gone.h", read("out/embed/shaders/gone.h") + "// My own line.\n");
    ASSERT_THAT(run("cp out/gone/gone.comp.spv out/gone/copy.comp.spv && sed -i 's/$/\\r/' out/gone/.shaderkiln-files"),
                Succeeds());
    remove("s/gone.comp");
    build("s --embed-c --module-file 'bin/@file@.spv' --prune");
    EXPECT_EQ(run("ls -A out/gone bin out/embed/shaders | xargs").out,
              "bin: lit.frag.spv out/embed/shaders: gone.h lit.c lit.h out/gone: copy.comp.spv\n");

    EXPECT_THAT(run("shaderkiln clean s"), Succeeds());
    EXPECT_EQ(run("find out bin -type f | sort | xargs").out, "out/embed/shaders/gone.h out/gone/copy.comp.spv\n");
}

TEST_F(Ownership, TheFolderOfAnEarlierReleaseIsTakenOver) {
    for (const std::string options : {"s --embed-c --variant a --variant 'b -DB'", "s --flat --debug-info=split"}) {
        remove("out");
        remove("fresh");
        write("s/lit.h", "#define GAIN 2.0\n");
        build(options);
        forgetRecords();
        EXPECT_THAT(run("shaderkiln build --check " + options), Succeeds());
        write("s/lit.h", "layout(binding = 0) uniform U { float gain; };\n#define GAIN gain\n");
        const std::string changed = options.find("embed") != std::string::npos ? "s --embed-c" : "s";
        build(changed);
        build(changed + " -o fresh");
        EXPECT_EQ(contents("out"), contents("fresh")) << options;
    }
}

TEST_F(Ownership, WhatAKilledBuildHasLeftGoesWithTheNext) {
    build("s --module-file 'bin/@file@.spv'");
    const FileBytes outputs = contents("out");
    // As if a build with other options had staged all its files, and replaced one.
    build("s -g --module-file 'bin/other.spv' -o killed");
    ASSERT_THAT(run("mv killed/lit/.shaderkiln-files out/lit/.shaderkiln-files.1-2-3.kiln-tmp && mv "
                    "killed/lit/????????*????????.spv out/lit "
                    "&& mv killed/lit/manifest.json out/lit/manifest.json.1-4-3.kiln-tmp && cp bin/other.spv "
                    "bin/other.spv.1-3-3.kiln-tmp"),
                Succeeds());
    build("s --module-file 'bin/@file@.spv'");
    EXPECT_EQ(contents("out"), outputs);
    EXPECT_EQ(run("ls -A bin").out, "lit.frag.spv\n");
}

TEST_F(Ownership, APackHasItsOwnBuildsModules) {
    for (int index = 0; index < 40; ++index)
        write(formatText("many/p{}.frag", index), fragmentShader("", formatText("K + {}.0", index)));
    build("many -DK=1.0 -o low --pack low.pack");
    build("many -DK=2.0 -o high --pack high.pack");
    for (int round = 0; round < 8; ++round) {
        ASSERT_THAT(run("rm -f a.pack b.pack; shaderkiln build many -DK=1.0 --pack a.pack & shaderkiln build many "
                        "-DK=2.0 --pack b.pack && wait $!"),
                    Succeeds());
        EXPECT_TRUE(read("a.pack") == read("low.pack") && read("b.pack") == read("high.pack")) << round;
    }
}

}  // namespace
}  // namespace shaderkiln::tests
