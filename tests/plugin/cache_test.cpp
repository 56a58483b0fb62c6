#include "plugin/build/spirv/tools.hpp"
#include "tests/support/random_project.hpp"

namespace shaderkiln::tests {
namespace {

class LocalCache : public Workspace {
protected:
    LocalCache() {
        write("a/s/lit.vert", vertexShader());
        write("a/s/lit.frag", fragmentShader("#include \"gain.glsl\"", "GAIN"));
        write("a/inc/gain.glsl", "#define GAIN 2.0\n");
    }

    Json buildLit(const std::string& options = "") const { return build("a/s -Ia/inc " + options); }

    FileBytes uncachedOutputs(const std::string& arguments) const {
        remove("fresh");
        build("--no-cache -o fresh " + arguments);
        return contents("fresh");
    }

    uint64_t cacheBytes() const {
        uint64_t total = 0;
        for (const auto& [name, bytes] : contents("cache")) total += bytes.size();
        return total;
    }
};

TEST_F(LocalCache, ASecondCheckoutCompilesNothingAndWarnsWithItsOwnPaths) {
    write("a/inc/gain.glsl", std::string(unknownExtension) + "\n#define GAIN 2.0\n");
    EXPECT_EQ(buildLit("-g -O -o first")["compiled"], 2);
    ASSERT_THAT(run("mkdir deep && mv a deep/b"), Succeeds());
    const Ran ran = run("shaderkiln build \"$PWD/deep/b/s\" -I\"$PWD/deep/b/inc\" -g -O -o second --report report");
    EXPECT_THAT(ran.err, HasSubstr('\n' + path("deep/b/inc/gain.glsl") + ":1:"));
    const Json report = readJson("report");
    EXPECT_EQ(report["compiled"], 0);
    EXPECT_EQ(report["optimized"], 0);
    EXPECT_EQ(report["cache_hits"], 2);
    EXPECT_EQ(contents("first"), contents("second"));
}

TEST_F(LocalCache, AnEditReoptimizesOnlyItsModule) {
    buildLit("-O");
    write("a/inc/gain.glsl", "#define GAIN 3.0\n");
    const Json report = buildLit("-O");
    EXPECT_EQ(report["compiled"], 2);
    EXPECT_EQ(report["optimized"], 1);
    EXPECT_EQ(report["cache_hits"], 1);
}

TEST_F(LocalCache, TheSecondLevelKnowsTheOptimizerAndItsPasses) {
    if (!hasToolsOptimizer()) GTEST_SKIP() << "needs SPIRV-Tools' optimizer";
    for (const std::string options : {"-O", "-O --optimizer=spirv-tools", "-O --disable-pass=ssa"}) {
        EXPECT_EQ(buildLit(options)["optimized"], 2) << options;
    }
}

TEST_F(LocalCache, TheDropInsFillTheSecondLevel) {
    if (!hasToolsOptimizer()) GTEST_SKIP() << "needs SPIRV-Tools' optimizer";
    const std::string command = "shaderkiln-glslc -O --optimizer=spirv-tools a/s/lit.vert -o ";
    ASSERT_THAT(run(command + "first && " + command + "second"), Succeeds());
    EXPECT_EQ(times("cache").size(), 1U);
    EXPECT_EQ(read("first"), read("second"));
}

TEST_F(LocalCache, TrustsNoTimestampAndNoticesShadowing) {
    buildLit();
    ASSERT_THAT(run("touch -r a/inc/gain.glsl then && echo '#define GAIN 3.0' >a/inc/gain.glsl && touch -r then "
                    "a/inc/gain.glsl"),
                Succeeds());
    EXPECT_THAT(buildLit()["programs"][0]["explanation"], HasSubstr("'a/inc/gain.glsl' changed"));
    write("a/s/gain.glsl", "#define GAIN 4.0\n");
    EXPECT_THAT(buildLit()["programs"][0]["explanation"], HasSubstr("'a/s/gain.glsl' appeared"));
    EXPECT_EQ(contents("out"), uncachedOutputs("a/s"));
}

TEST_F(LocalCache, TellsALinkFromACopy) {
    write("c/p.comp", computeShader("#include \"one.glsl\"\n#include \"two.glsl\""));
    write("c/one.glsl", "#pragma once\nconst int once = 1;\n");
    ASSERT_THAT(run("ln -s one.glsl c/two.glsl"), Succeeds());
    build("c");
    EXPECT_EQ(run("rm c/two.glsl && cp c/one.glsl c/two.glsl && shaderkiln build c").status, 1);
}

TEST_F(LocalCache, EveryOptionChangesTheKey) {
    if (!hasToolsOptimizer()) GTEST_SKIP() << "needs SPIRV-Tools' optimizer";
    for (const std::string option : {"",
                                     "-DX",
                                     "-DX=2",
                                     "--permute X=2",
                                     "--permute X=2,3",
                                     "-Ia",
                                     "--target-env=vulkan1.3",
                                     "--target-env=vulkan1.4",
                                     "--target-env=opengl",
                                     "-O",
                                     "-Os",
                                     "-O --optimizer=spirv-tools",
                                     "-O --disable-pass=ssa",
                                     "--permute X",
                                     "--variant a",
                                     "--target-spv=1.1",
                                     "--flat",
                                     "--severity payload=off",
                                     "-g",
                                     "--warnings-as-errors",
                                     "--pedantic",
                                     "--no-validate",
                                     "--require-validation",
                                     "--embed",
                                     "--embed-c",
                                     "--embed-c --embed-namespace=game",
                                     "--relaxed-rules",
                                     "--debug-info=source",
                                     "--debug-info=split",
                                     "-O --keep-names",
                                     "-O --optimize-across-stages",
                                     "--name other"}) {
        EXPECT_NE(buildLit(option)["compiled"], 0) << option;
        EXPECT_EQ(buildLit(option + " -j3 -o elsewhere")["compiled"], 0) << option;
    }
}

TEST_F(LocalCache, RandomEditsAndOptionsGiveTheUncachedBytes) {
    RandomProject project(*this, 6);
    int hits = 0;
    for (int step = 0; step < 40; ++step) {
        SCOPED_TRACE(project.edit());
        std::string arguments = "src/shaders -Isrc/near -Isrc/far";
        for (const char* option : {" -g", " -O", " --permute MODE=0,1"})
            arguments += project.below(3) == 0 ? option : "";
        hits += build(arguments)["cache_hits"].get<int>();
        ASSERT_EQ(contents("out"), uncachedOutputs(arguments)) << arguments;
    }
    EXPECT_GT(hits, 0);
}

TEST_F(LocalCache, ADamagedEntryIsAMiss) {
    buildLit("-O");
    const FileBytes outputs = contents("out");
    for (const bool truncate : {true, false}) {
        for (auto [name, bytes] : contents("cache")) {
            bytes.back() ^= 1;
            write("cache/" + name, truncate ? bytes.substr(0, bytes.size() / 2) : bytes);
        }
        EXPECT_EQ(buildLit("-O")["cache_hits"], 0);
        EXPECT_EQ(contents("out"), outputs);
    }
    EXPECT_EQ(buildLit("-O")["compiled"], 0);
}

TEST_F(LocalCache, AnUnusableCacheNeverFailsABuild) {
    write("file", "not a folder");
    const Ran ran = run("SHADERKILN_CACHE_DIR=file/cache shaderkiln build a/s -Ia/inc -O");
    EXPECT_THAT(ran, Succeeds());
    EXPECT_EQ(ran.err, "");
    // An entry holds all the outputs, so it alone exceeds this limit on file sizes.
    EXPECT_THAT(run("trap '' XFSZ; ulimit -f 4; shaderkiln build a/s -Ia/inc -o limited"), Succeeds());
    EXPECT_EQ(buildLit()["compiled"], 2);
    EXPECT_EQ(contents("limited"), contents("out"));
}

TEST_F(LocalCache, CanBeTurnedOff) {
    EXPECT_THAT(run("SHADERKILN_CACHE=off shaderkiln build a/s -Ia/inc && shaderkiln build --no-cache a/s -Ia/inc"),
                Succeeds());
    EXPECT_FALSE(exists("cache"));
    EXPECT_THAT(run("SHADERKILN_CACHE=perhaps shaderkiln build a/s"), FailsWith(2, "SHADERKILN_CACHE is 'perhaps'"));
}

TEST_F(LocalCache, SurvivesConcurrentBuildsWithHalfOfThemKilled) {
    const std::string arguments = "a/s -Ia/inc -O --permute A=0,1,2,3";
    write("a/inc/gain.glsl", "#define GAIN float(A)\n");
    EXPECT_THAT(run("for n in $(seq 12); do\n"
                    "  shaderkiln build " +
                    arguments +
                    " -o out$n & doomed=$!\n"
                    "  shaderkiln build " +
                    arguments +
                    " -o out$n & survivors=\"$survivors $!\"\n"
                    "  sleep 0.00$n; kill -9 $doomed\n"
                    "done\n"
                    "for pid in $survivors; do wait $pid || exit 1; done"),
                Succeeds());
    const FileBytes expected = uncachedOutputs(arguments);
    for (int number = 1; number <= 12; ++number) {
        FileBytes outputs = contents(formatText("out{}", number));
        std::erase_if(outputs, [](const auto& file) { return file.first.ends_with(".kiln-tmp"); });
        EXPECT_EQ(outputs, expected);
    }
    EXPECT_THAT(run("shaderkiln cache verify").out, StartsWith("removed 0 "));
}

TEST_F(LocalCache, StaysNearItsLimit) {
    ASSERT_THAT(
        run("for n in $(seq 60); do SHADERKILN_CACHE_SIZE=32K shaderkiln build a/s -Ia/inc -DN=$n || exit; done"),
        Succeeds());
    EXPECT_LE(cacheBytes(), 40U << 10);
    EXPECT_EQ(buildLit("-DN=60")["compiled"], 0);
}

TEST_F(LocalCache, TrimEvictsTheLeastRecentlyUsed) {
    for (const char* define : {"-DN=1", "-DN=2", "-DN=3", "-DN=1"}) buildLit(define);
    ASSERT_THAT(run(formatText("shaderkiln cache trim --size {}", cacheBytes() - 1)), FailsWith(0, "removed 1 entry"));
    EXPECT_EQ(buildLit("-DN=1")["compiled"], 0);
    EXPECT_EQ(buildLit("-DN=2")["compiled"], 2);
}

TEST_F(LocalCache, MaintenanceSparesOtherFiles) {
    buildLit();
    const std::string entry = times("cache").begin()->first;
    const FileBytes others = {
        {"notes.txt", "mine"}, {entry.substr(0, 3) + "photo.kiln", "mine"}, {entry + ".bak", "mine"}};
    for (const auto& [name, bytes] : others) write("cache/" + name, bytes);
    EXPECT_THAT(run("shaderkiln cache stats").out, HasSubstr("entries  3\n"));
    write("cache/" + entry, "damaged");
    EXPECT_THAT(run("shaderkiln cache verify"), FailsWith(0, "removed 1 damaged entry"));
    EXPECT_THAT(run("shaderkiln cache clear"), FailsWith(0, "removed 2 entries"));
    EXPECT_EQ(contents("cache"), others);
}

}  // namespace
}  // namespace shaderkiln::tests
