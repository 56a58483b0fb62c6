// Input past a limit is refused by name, and a file is replaced whole whatever its path leads to.

#include "plugin/base/system/files.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

using InputLimits = Workspace;

TEST_F(InputLimits, AHugeFileIsRefusedByName) {
    if (onWindows) GTEST_SKIP() << "needs sparse files and devices";
    ASSERT_THAT(run("truncate -s 3G big.frag big.json big.pack && ln -s /dev/zero endless.frag"), Succeeds());
    EXPECT_THAT(run("shaderkiln build big.frag"), FailsWith(2, "'big.frag': it is larger than the limit of 256 MB"));
    EXPECT_THAT(run("shaderkiln-glslc big.frag"), FailsWith(1, "'big.frag': it is larger than the limit"));
    EXPECT_THAT(run("shaderkiln build --project big.json"), FailsWith(2, "'big.json': it is larger than the limit"));
    EXPECT_THAT(run("shaderkiln unpack big.pack"), FailsWith(2, "'big.pack': it is larger than the limit of 2048 MB"));
    EXPECT_THAT(run("shaderkiln check endless.frag"), FailsWith(2, "'endless.frag': it is larger than the limit"));
    write("a.comp", computeShader("#include \"big.frag\""));
    EXPECT_THAT(run("shaderkiln check a.comp"), FailsWith(1, "larger than the limit"));
}

TEST_F(InputLimits, JsonIsBoundedInDepthAndKeys) {
    const std::string deep = R"({"x":)" + std::string(300000, '[') + std::string(300000, ']') + R"(,"format":1})";
    write("deep.json", deep);
    EXPECT_THAT(run("shaderkiln build --project deep.json"), FailsWith(2, "deep.json: it has more than 1000 levels"));
    write("s/a.comp", computeShader());
    write("out/other/manifest.json", deep);
    EXPECT_THAT(run("shaderkiln build s --prune"), Succeeds());
    EXPECT_THAT(run("shaderkiln reflect out/other"), FailsWith(2, "manifest.json: it has more than 1000 levels"));

    std::string wide = R"({"format": 1)";
    for (int key = 0; key < 5000; ++key) wide += formatText(R"(, "k{}": 0)", key);
    write("wide.json", wide + '}');
    EXPECT_THAT(run("shaderkiln build --project wide.json"), FailsWith(2, "more than 4096 keys"));
}

TEST_F(InputLimits, ProjectFilesCannotMultiplyWithoutBound) {
    write("a.comp", computeShader());
    write("p7.json", R"({"format": 1, "programs": [{"sources": ["a.comp"]}]})");
    for (int level = 0; level < 7; ++level) {
        std::string entries;
        for (int copy = 0; copy < 30; ++copy)
            appendItem(entries, formatText(R"({{"project": "p{}.json"}})", level + 1));
        write(formatText("p{}.json", level), formatText(R"({{"format": 1, "programs": [{}]}})", entries));
    }
    EXPECT_THAT(run("shaderkiln build --project p5.json"), Succeeds());
    EXPECT_THAT(run("shaderkiln build --project p0.json"), FailsWith(2, "'p0.json' leads to more than"));
}

TEST_F(InputLimits, AFileIsReplacedWholeThroughLinks) {
    if (onWindows) GTEST_SKIP() << "needs symbolic links";
    write("store/real", "old");
    ASSERT_THAT(run("ln -s store/real first && ln -s first second && ln store/real kept && ln -s store/new dangling"),
                Succeeds());
    writeFile(path("second"), "new");
    writeFile(path("dangling"), "made");
    EXPECT_EQ(contents("store"), (FileBytes{{"new", "made"}, {"real", "new"}}));
    EXPECT_EQ(read("kept"), "old") << "it was written in place";
    EXPECT_THAT(run("test -L first && test -L second && test -L dangling"), Succeeds());

    write("a.comp", computeShader());
    EXPECT_THAT(run("{ echo first; shaderkiln-glslc -S a.comp -o /dev/stdout; echo last; } >>log; cat log").out,
                testing::AllOf(HasSubstr("OpCapability"), testing::EndsWith("last\n")));
}

}  // namespace
}  // namespace shaderkiln::tests
