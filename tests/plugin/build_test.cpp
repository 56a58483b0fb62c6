#include "plugin/base/system/os.hpp"
#include "plugin/build/spirv/tools.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Build : public Workspace {
protected:
    Build() {
        write("shaders/lit.vert", vertexShader());
        write("shaders/lit.frag.glsl", fragmentShader("#include <gain.glsl>", "GAIN"));
        write("include/gain.glsl", "#ifndef GAIN\n#define GAIN 2.0\n#endif\n");
    }

    size_t countOutputs(std::string_view suffix) const {
        size_t count = 0;
        for (const auto& [name, time] : times("out/lit")) count += name.ends_with(suffix) ? 1 : 0;
        return count;
    }
};

TEST_F(Build, WritesAManifestAndFilesNamedByTheirHashes) {
    EXPECT_EQ(build("shaders -Iinclude -o out")["compiled"], 2);
    const Json manifest = readJson("out/lit/manifest.json");
    EXPECT_EQ(manifest["format"], 1);
    EXPECT_EQ(manifest["name"], "lit");
    const Json& variant = manifest["variants"].at(0);
    EXPECT_EQ(variant["defines"], Json::object());
    EXPECT_EQ(variant["modules"][1]["stage"], "frag");
    EXPECT_EQ(variant["modules"][1]["source"], "lit.frag.glsl");
    for (const std::string name :
         {variant["reflection"], variant["modules"][0]["spirv"], variant["modules"][1]["spirv"]}) {
        EXPECT_EQ(run("xxh128sum <out/lit/" + name).out.substr(0, 32), name.substr(0, 32));
    }
    EXPECT_EQ(read("out/lit/lit.frag.spv"), read("out/lit/" + variant["modules"][1]["spirv"].get<std::string>()));
}

TEST_F(Build, StoresEqualModulesOnceAndPrunesOnlyItsOwnFiles) {
    build("shaders -Iinclude");
    write("out/lit/notes.txt", "mine");
    write("out/lit/other.comp.spv", "mine");
    const Json report = build("shaders -Iinclude -O --permute GAIN=1.0,2.0,3.0 --permute UNUSED=a,b");
    EXPECT_EQ(report["compiled"], 1 + 3);
    EXPECT_EQ(report["optimized"], 4);
    EXPECT_EQ(readJson("out/lit/manifest.json")["variants"][3]["defines"], (Json{{"GAIN", "2.0"}, {"UNUSED", "b"}}));
    EXPECT_EQ(countOutputs(".spv"), 4U + 1);
    EXPECT_FALSE(exists("out/lit/lit.vert.spv"));
    EXPECT_EQ(read("out/lit/notes.txt") + read("out/lit/other.comp.spv"), "minemine");
}

TEST_F(Build, TouchesOnlyWhatChanges) {
    build("shaders -Iinclude");
    const FileTimes before = times("out");
    write("include/gain.glsl", "// A comment.\nfloat uncalled() { return 9.0; }\n" + read("include/gain.glsl"));
    build("shaders -Iinclude");
    EXPECT_EQ(times("out"), before);

    build("shaders -Iinclude -DGAIN=5.0");
    EXPECT_EQ(times("out").at("lit/lit.vert.spv"), before.at("lit/lit.vert.spv"));
    EXPECT_NE(times("out").at("lit/lit.frag.spv"), before.at("lit/lit.frag.spv"));
}

TEST_F(Build, GivesTheSameBytesInAnyFolderWithAnyThreads) {
    const std::string options = " --no-cache -g --embed --permute GAIN=1.0,2.0,3.0";
    build("shaders -Iinclude -j1 -o first" + options);
    ASSERT_THAT(run("mkdir 'else whére' && mv shaders include 'else whére'"), Succeeds());
    build("\"$PWD/else whére/shaders/\" -I './else whére/include/' -j8 -o second" + options);
    EXPECT_EQ(contents("first"), contents("second"));
}

TEST_F(Build, AnErrorNamesThePlaceAndKeepsTheOutputs) {
    build("shaders -Iinclude");
    const FileBytes before = contents("out");
    write("include/gain.glsl", "#define GAIN 1.0\nfloat broken = nothing;\n");
    const Ran ran = run("shaderkiln build shaders -Iinclude");
    EXPECT_THAT(ran, FailsWith(1, "In file included from shaders/lit.frag.glsl:2:\ninclude/gain.glsl:2:16: error: "));
    EXPECT_THAT(ran.err, HasSubstr("float broken = nothing;"));
    EXPECT_EQ(contents("out"), before);
}

TEST_F(Build, SaysWhichVariantIsWrong) {
    const Ran ran = run("shaderkiln build shaders -Iinclude --permute GAIN=1.0,nothing --permute OTHER=0,1");
    EXPECT_THAT(ran, FailsWith(1, "in 2 of 4 variants, first with GAIN=nothing OTHER=0"));
    EXPECT_EQ(ran.err.find("error"), ran.err.rfind("error"));
}

TEST_F(Build, TwoBuildsIntoOneFolderLeaveAWholeProgram) {
    const std::string call = "shaderkiln build -q shaders -Iinclude --permute GAIN=1.0,2.0,3.0,4.0,5.0,6.0";
    ASSERT_THAT(run(call + " -o first && " + call + " -g -o second"), Succeeds());
    for (int round = 0; round < 20; ++round) {
        ASSERT_THAT(run(call + " & " + call + " -g && wait $!"), Succeeds());
        ASSERT_THAT(contents("out"), testing::AnyOf(contents("first"), contents("second"))) << round;
    }
}

TEST_F(Build, WaitsForWhoeverIsWritingToTheProgramsFolder) {
    build("shaders -Iinclude");
    const FileBytes before = contents("out");
    {
        const os::FolderLock lock(path("out/lit"));
        EXPECT_EQ(run("timeout 0.3 shaderkiln build shaders -Iinclude -g").status, 124);
    }
    EXPECT_EQ(contents("out"), before);
}

TEST_F(Build, MakeReadsTheDepfileWhateverThePathsHold) {
    for (const std::string folder : {"a:b", "a;b", "a|b", "a=b", "a b", "a#b", "a$b", "a%b"}) {
        write(folder + "/p.comp", computeShader("#include \"h.glsl\""));
        write(folder + "/h.glsl", "");
        write("Makefile", "include rule\nstamp:\n\t@true\n");
        build(shellWord(folder + "/p.comp") + " --stamp stamp --depfile rule");
        EXPECT_THAT(run("make -q stamp"), Succeeds()) << folder;
        write(folder + "/h.glsl", "\n");
        EXPECT_EQ(run("make -q stamp").status, 1) << folder;
    }
}

TEST_F(Build, AFullDiskLosesNothing) {
    build("shaders -Iinclude");
    const FileBytes before = contents("out");
    write("shaders/lit.frag.glsl", fragmentShader("// " + std::string(20000, 'x')));
    EXPECT_THAT(run("trap '' XFSZ; ulimit -f 8; shaderkiln build shaders -Iinclude -g"), FailsWith(2, "cannot write"));
    EXPECT_EQ(contents("out"), before);
}

TEST_F(Build, OptimizesAsTheDropInDoesAndWithoutAHelper) {
    if (!hasToolsOptimizer()) GTEST_SKIP() << "needs SPIRV-Tools' optimizer";
    write("p.frag", fragmentShader("float twice(float x) { return x + x; }", "twice(shade.x)"));
    ASSERT_THAT(run("cp \"$(command -v shaderkiln)\" alone"), Succeeds());
    ASSERT_THAT(run("./alone build p.frag -O -g && shaderkiln-glslc p.frag -O -g"), Succeeds());
    EXPECT_EQ(listing("out/p/p.frag.spv"), listing("a.spv"));
    for (const std::string options : {"-O", "-Os", "-O --disable-pass=inline --disable-pass=fold"}) {
        ASSERT_THAT(run("./alone build p.frag " + options + " && shaderkiln-glslc p.frag " + options), Succeeds());
        EXPECT_EQ(read("out/p/p.frag.spv"), read("a.spv")) << options;
    }
    EXPECT_THAT(listing("out/p/p.frag.spv"), HasSubstr("OpFunctionCall"));
    EXPECT_THAT(run("./alone build p.frag -O --optimizer=spirv-tools"), FailsWith(2, "shaderkiln-spirv"));
    EXPECT_THAT(run("./alone build p.frag -O --disable-pass=inlining"), FailsWith(2, "choose from inline"));
}

TEST_F(Build, OptimizesAroundSpelledOutInstructionsAsTheDropInDoes) {
    // The first is in no grammar. The second is OpFAdd, which would go as dead code if it were taken for that.
    for (const std::string instruction : {"capabilities = [65000], id = 65001", "id = 129"}) {
        write("p.frag", fragmentShader("#extension GL_EXT_spirv_intrinsics : require\nspirv_instruction(" +
                                           instruction + ") float call(float a, float b);",
                                       "(call(shade.x, 1.0), call(shade.y, 2.0))"));
        for (const std::string level : {"-O0", "-O", "-Os"}) {
            ASSERT_THAT(run("shaderkiln build p.frag " + level + " && shaderkiln-glslc p.frag " + level), Succeeds());
            EXPECT_EQ(read("out/p/p.frag.spv"), read("a.spv")) << instruction << level;
        }
    }
    if (hasToolsOptimizer()) {
        EXPECT_THAT(run("shaderkiln build p.frag -O --optimizer=spirv-tools --require-validation"), Succeeds());
    }
}

TEST_F(Build, ACrashingOptimizerCostsAWarningAndIsNotCached) {
    if (!hasToolsOptimizer()) GTEST_SKIP() << "needs SPIRV-Tools' optimizer";
    write("bin/shaderkiln-spirv",
          "#!/bin/sh\nif mkdir crashed 2>/dev/null; then kill -9 $$; fi\nexec shaderkiln-spirv\n");
    const Ran ran =
        run("chmod +x bin/* && cp \"$(command -v shaderkiln)\" bin && bin/shaderkiln build shaders -Iinclude -O -j1 "
            "--optimizer=spirv-tools");
    EXPECT_THAT(ran, FailsWith(0, "shaders/lit.vert: warning: not optimized"));
    EXPECT_EQ(build("shaders -Iinclude -O --optimizer=spirv-tools")["optimized"], 1);
}

TEST_F(Build, MirrorsSubfoldersAndRefusesNamesThatCollide) {
    write("shaders/post/lit.comp", computeShader());
    build("shaders -Iinclude");
    EXPECT_TRUE(exists("out/post/lit/lit.comp.spv"));
    EXPECT_THAT(run("shaderkiln build shaders/lit.vert shaders/post/lit.comp"), FailsWith(2, "both called 'lit'"));
}

TEST_F(Build, TakesSeveralMissAndHitShaders) {
    const std::string start = "#version 460\n#extension GL_EXT_ray_tracing : require\n";
    write("rays/rt.rgen", start + "void main() {}\n");
    write("rays/rt.rmiss", start + "layout(location = 0) rayPayloadInEXT vec3 c;\nvoid main() { c = vec3(0); }\n");
    write("rays/rt.shadow.rmiss",
          start + "layout(location = 1) rayPayloadInEXT bool lit;\nvoid main() { lit = true; }\n");
    write("rays/rt.rchit", start + "void main() {}\n");
    build("rays --target-env=vulkan1.2");
    EXPECT_EQ(readJson("out/rt/manifest.json")["variants"][0]["modules"].size(), 4U);
    EXPECT_THAT(listing("out/rt/rt.shadow.rmiss.spv"), HasSubstr("OpConstantTrue"));
    EXPECT_THAT(listing("out/rt/rt.rmiss.spv"), Not(HasSubstr("OpConstantTrue")));
}

TEST_F(Build, FollowsParentFoldersThroughSymbolicLinks) {
    write("library/glsl/gain.glsl", "#include \"../value.glsl\"\n");
    write("library/value.glsl", "#define GAIN 7.0\n");
    write("value.glsl", "#error the wrong file\n");
    ASSERT_THAT(run("ln -s library/glsl link"), Succeeds());
    build("shaders -Ilink --stamp stamp --depfile stamp.d");
    EXPECT_THAT(read("stamp.d"), HasSubstr("library/value.glsl"));
}

TEST_F(Build, AnIncludeFolderDoesNotStandInForTheParentOfALinkedOne) {
    write("engine/common/k.glsl", "#define K 3.0\n");
    write("game/common/k.glsl", "#define K 5.0\n");
    write("engine/shaders/a.frag", fragmentShader("#include \"../common/k.glsl\"", "K"));
    write("engine/shaders/b.frag", fragmentShader("#include <k.glsl>", "K"));
    ASSERT_THAT(run("ln -s ../engine/shaders game/shaders"), Succeeds());
    build("game/shaders -Igame/common");
    EXPECT_THAT(listing("out/a/a.frag.spv"), HasSubstr("%float 3"));
    EXPECT_THAT(listing("out/b/b.frag.spv"), HasSubstr("%float 5"));
    build("game/shaders/b.frag -Igame/shaders/../common");
    EXPECT_THAT(listing("out/b/b.frag.spv"), HasSubstr("%float 3"));
}

TEST_F(Build, RefusesAWrongCall) {
    const auto refusal = [&](const std::string& arguments) { return run("shaderkiln build " + arguments); };
    EXPECT_THAT(refusal("absent.vert"), FailsWith(2, "cannot read 'absent.vert'"));
    if (!onWindows) {
        EXPECT_THAT(refusal("shaders/Lit.vert"), FailsWith(2, "letter case"));
    }
    EXPECT_THAT(refusal("include"), FailsWith(2, "no shaders"));
    EXPECT_THAT(refusal("include/gain.glsl"), FailsWith(2, "gives no stage"));
    EXPECT_THAT(refusal("shaders --nonsense"), FailsWith(2, "--nonsense"));
    EXPECT_THAT(refusal("shaders --target-env=vulkan9"), FailsWith(2, "vulkan9"));
    EXPECT_THAT(refusal("shaders --target-env=glsl"), FailsWith(2, "no SPIR-V"));
    EXPECT_THAT(refusal("shaders --name ../up"), FailsWith(2, "cannot name a program"));
    EXPECT_THAT(refusal("shaders --permute A="), FailsWith(2, "needs values"));
    EXPECT_THAT(refusal("shaders --permute A=1,1"), FailsWith(2, "twice"));
    EXPECT_THAT(refusal("shaders $(for n in $(seq 40); do echo --permute A$n=0,1; done)"),
                FailsWith(2, "1099511627776 variants"));
    EXPECT_FALSE(exists("out"));
}

TEST_F(Build, EverySubcommandHasHelp) {
    for (const std::string command :
         {"build", "check", "scan", "reflect", "clean", "preprocess", "cache", "cache trim"}) {
        EXPECT_THAT(run("shaderkiln " + command + " --help"), FailsWith(0, command + " [OPTIONS]"));
    }
}

}  // namespace
}  // namespace shaderkiln::tests
