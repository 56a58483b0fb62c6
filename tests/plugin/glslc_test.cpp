#include "plugin/build/spirv/tools.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Glslc : public Workspace {
protected:
    Glslc() {
        write("src/a.vert", vertexShader("#include \"k k.glsl\"", "K"));
        write("inc/k k.glsl", "const float K = 2.0;\n");
        write("b.frag", fragmentShader());
    }

    Ran glslc(const std::string& arguments) const { return run("shaderkiln-glslc " + arguments); }
};

TEST_F(Glslc, NamesOutputsAsGlslcDoes) {
    write("c.glsl", "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n");
    const Ran ran = glslc("-c -Iinc src/a.vert b.frag c.glsl && shaderkiln-glslc b.frag && shaderkiln-glslc -S b.frag");
    EXPECT_THAT(ran, Succeeds());
    EXPECT_EQ(ran.out + ran.err, "");
    for (const char* name : {"a.vert.spv", "b.frag.spv", "c.spv", "a.spv", "b.frag.spvasm"})
        EXPECT_TRUE(exists(name)) << name;
    EXPECT_THAT(listing("c.spv"), HasSubstr("OpEntryPoint GLCompute"));
}

TEST_F(Glslc, ReadsAndWritesStandardStreams) {
    ASSERT_THAT(glslc("b.frag -o b.spv"), Succeeds());
    EXPECT_EQ(glslc("-fshader-stage=fragment - -o - <b.frag").out, read("b.spv"));
    EXPECT_THAT(glslc("b.frag -o /dev/null && test -c /dev/null"), Succeeds());
}

TEST_F(Glslc, WritesTextFormats) {
    EXPECT_THAT(glslc("-mfmt=num b.frag -o -").out, StartsWith("0x07230203,0x00010000,"));
    EXPECT_THAT(glslc("-mfmt=c b.frag -o -").out, testing::AllOf(StartsWith("{0x07230203,"), testing::EndsWith("}\n")));
    EXPECT_THAT(glslc("-E -I inc src/a.vert").out, HasSubstr("2.0"));
}

TEST_F(Glslc, WritesDependencies) {
    EXPECT_EQ(glslc("-M -Iinc src/a.vert").out, "a.vert.spv: src/a.vert inc/k\\ k.glsl\n");
    ASSERT_THAT(glslc("-MD -Iinc src/a.vert -o 'x y.spv'"), Succeeds());
    EXPECT_EQ(read("x y.spv.d"), "x\\ y.spv: src/a.vert inc/k\\ k.glsl\n");
    ASSERT_THAT(glslc("-c -MD -MF rule -MT target b.frag"), Succeeds());
    EXPECT_EQ(read("rule"), "target: b.frag\n");
}

TEST_F(Glslc, SelectsTheTarget) {
    EXPECT_THAT(glslc("-S -o - b.frag --target-env=vulkan1.2").out, HasSubstr("Version: 1.5"));
    EXPECT_THAT(glslc("-S -o - b.frag --target-spv=spv1.4 --target-env=vulkan1.1").out, HasSubstr("Version: 1.4"));
    EXPECT_THAT(glslc("-S -o - b.frag --target-env=opengl").out, HasSubstr("OriginLowerLeft"));
}

TEST_F(Glslc, OptimizesAndStrips) {
    write("f.frag", fragmentShader("layout(binding = 0) uniform sampler2D unused;\nfloat f() { return 3.0; }", "f()"));
    EXPECT_THAT(glslc("-S -o - -O -O0 f.frag").out, HasSubstr("OpFunctionCall"));
    for (const std::string level : {"-O", "-Os", "-O --target-env=vulkan1.4", "-O --optimizer=spirv-tools"}) {
        if (level.ends_with("spirv-tools") && !hasToolsOptimizer()) continue;
        const Ran ran = glslc("-S -o - f.frag " + level);
        EXPECT_THAT(ran.out, HasSubstr("OpEntryPoint"));
        EXPECT_THAT(ran.out + ran.err, Not(HasMatch("OpFunctionCall|OpName|Binding|warning"))) << level;
    }
    EXPECT_THAT(glslc("-S -o - -O -fpreserve-bindings f.frag").out, HasSubstr("Binding 0"));
    EXPECT_THAT(glslc("-S -o - -O --disable-pass=inline f.frag").out, HasSubstr("OpFunctionCall"));
    EXPECT_THAT(glslc("-O --disable-pass=inlining f.frag"), FailsWith(1, "choose from inline, split"));
    EXPECT_THAT(glslc("-O --optimizer=best f.frag"), FailsWith(1, "choose shaderkiln or spirv-tools"));
}

TEST_F(Glslc, AssignsAndShiftsBindings) {
    write("u.frag", "#version 450\nuniform U { vec4 v; };\nout vec4 o;\nvoid main() { o = v; }\n");
    const std::string automatic = "-S -o - u.frag -fauto-bind-uniforms -fauto-map-locations ";
    EXPECT_THAT(glslc(automatic + "-fubo-binding-base frag 7").out, HasSubstr("Binding 7"));
    EXPECT_THAT(glslc(automatic + "-fubo-binding-base vert 7").out, HasSubstr("Binding 0"));
}

TEST_F(Glslc, AppliesDefinesVersionAndLimits) {
    write("d.comp",
          "#if __VERSION__ != 460 || N != 3\n#error\n#endif\nlayout(local_size_x = 64) in;\nvoid main() { EMPTY }\n");
    const std::string arguments = "d.comp -std=460core -DN=3 -DEMPTY ";
    EXPECT_THAT(glslc(arguments), Succeeds());
    write("limits", "\xEF\xBB\xBFMaxComputeWorkGroupSizeX 32\r\n");
    EXPECT_THAT(glslc(arguments + "-flimit-file limits"), FailsWith(1, "d.comp:4"));
    EXPECT_THAT(glslc(arguments + "'-flimit=MaxNothing 1'"), FailsWith(1, "MaxNothing"));
}

TEST_F(Glslc, DebugInformationDoesNotNameTheCheckout) {
    const std::string listed = glslc("-g -S -o - -I\"$PWD/inc\" \"$PWD/src/a.vert\"").out;
    EXPECT_THAT(listed, HasSubstr("OpLine"));
    EXPECT_THAT(listed, Not(HasSubstr(path(""))));
}

TEST_F(Glslc, AnErrorKeepsTheOldOutputAndTheOtherFilesGoOn) {
    write("bad.frag", fragmentShader("", "nothing"));
    write("bad.frag.spv", "old");
    const Ran ran = glslc("-c bad.frag absent.frag b.frag");
    EXPECT_THAT(ran, FailsWith(1, "bad.frag:5:"));
    EXPECT_THAT(ran.err, HasSubstr("cannot read 'absent.frag'"));
    EXPECT_THAT(ran.err, testing::EndsWith("1 error generated.\n"));
    EXPECT_EQ(read("bad.frag.spv"), "old");
    EXPECT_TRUE(exists("b.frag.spv"));
}

TEST_F(Glslc, ManyFilesAtOnceGiveWhatOneAfterTheOtherWould) {
    std::string inputs;
    for (int number = 0; number < 60; ++number) {
        // Some are wrong, and the folders repeat each other's names.
        const std::string name = formatText("in/{}/s{}.frag", number / 20, number % 20);
        write(name, fragmentShader("", number % 7 == 0 ? "nothing" : formatText("{}.0", number)));
        inputs += " ../" + name;
    }
    const Ran together = run("mkdir together && cd together && shaderkiln-glslc -c -MD" + inputs);
    const Ran apart = run("mkdir apart && cd apart && for input in" + inputs +
                          "; do shaderkiln-glslc -c -MD $input 2>&1; done | grep -v generated");
    EXPECT_EQ(together.status, 1);
    EXPECT_EQ(together.err, apart.out + "9 errors generated.\n");
    EXPECT_EQ(contents("together"), contents("apart"));
}

TEST_F(Glslc, WarningsCanBeSilencedOrFatal) {
    write("w.frag", fragmentShader(unknownExtension));
    EXPECT_THAT(glslc("w.frag"), FailsWith(0, "extension not supported: GL_none_such"));
    EXPECT_EQ(glslc("-w -Werror w.frag").err, "");
    EXPECT_THAT(glslc("-Werror w.frag"), FailsWith(1, "error"));
}

TEST_F(Glslc, NamesTheCauseOfAMisspelledPath) {
    EXPECT_THAT(glslc("B.frag"), FailsWith(1, "the path is 'b.frag', and letter case matters"));
    EXPECT_THAT(glslc("'src\\a.vert'"), FailsWith(1, "a backslash"));
    write("case.frag", fragmentShader("#include \"inc/K K.glsl\""));
    EXPECT_THAT(glslc("case.frag"), FailsWith(1, "the path is 'inc/k k.glsl'"));
    write("folder.frag", fragmentShader("#include \"inc\""));
    EXPECT_THAT(glslc("folder.frag"), testing::AllOf(FailsWith(1, "folder.frag:2:"), FailsWith(1, "is a folder")));
}

// The optimizer serves as an interpreter.
TEST_F(Glslc, AChainThatIsCutIntoPiecesTakesOnlyItsFirstTrueBranch) {
    std::string chain;
    for (int bound = 1; bound <= 200; ++bound) chain += formatText("if (x < {0}) sum += {0}; else ", bound);
    const std::string pick = "int pick(int x) { int sum = 0;" + chain + "sum += 7000; return sum; }";
    write("chain.frag", fragmentShader(pick, "pick(3) + pick(63) + pick(64) + pick(150) + pick(900)"));
    EXPECT_THAT(glslc("-O -S -o - chain.frag").out, HasSubstr("OpConstant %float 7284"));
}

TEST_F(Glslc, TheNestingLimitHoldsOnASmallStack) {
    // Each level passes through seven precedences, a constructor and a call.
    for (const int levels : {25, 100000}) {
        std::string nested;
        for (int level = 0; level < levels; ++level) nested += "b || b ^^ b && b == 0 < 1 << i + i * abs(int(";
        write("deep.frag",
              fragmentShader("bool b; int i;", "float(" + nested + "b" + std::string(2 * levels, ')') + ")"));
        EXPECT_THAT(run("ulimit -s 1024 && shaderkiln-glslc deep.frag"), FailsWith(levels == 25 ? 0 : 1, ""));
    }
}

TEST_F(Glslc, ReportsWrongAssemblyWithItsPlace) {
    write("wrong.spvasm", "\xEF\xBB\xBFOpCapability Shader\r\nOpNothing\r\n");
    EXPECT_THAT(glslc("-c wrong.spvasm"), FailsWith(1, "wrong.spvasm: error: 2:"));
    EXPECT_FALSE(exists("wrong.spv"));
}

TEST_F(Glslc, RefusesWhatItDoesNotSupport) {
    EXPECT_THAT(glslc("b.frag -fno-such-flag"), FailsWith(1, "unsupported option: '-fno-such-flag'"));
    for (const std::string hlsl : {"-x hlsl b.frag", "b.hlsl"}) {
        EXPECT_THAT(glslc(hlsl), FailsWith(1, "compiles only GLSL"));
    }
    EXPECT_THAT(glslc("b.frag --target-env=vulkan2"), FailsWith(1, "invalid value 'vulkan2'"));
    EXPECT_THAT(glslc("b.frag -o"), FailsWith(1, "argument to '-o' is missing"));
    EXPECT_THAT(glslc("-c b.frag src/a.vert -o x"), FailsWith(1, "cannot specify -o"));
    EXPECT_THAT(glslc(""), FailsWith(1, "no input files"));
}

TEST_F(Glslc, NeedsItsHelperOnlyForSpirvTools) {
    if (!hasToolsOptimizer()) GTEST_SKIP() << "needs SPIRV-Tools' optimizer";
    ASSERT_THAT(run("cp \"$(command -v shaderkiln-glslc)\" alone"), Succeeds());
    EXPECT_THAT(run("./alone b.frag"), Succeeds());
    EXPECT_THAT(run("./alone -O b.frag"), Succeeds());
    EXPECT_THAT(run("./alone -O --optimizer=spirv-tools b.frag"), FailsWith(1, "shaderkiln-spirv"));
}

}  // namespace
}  // namespace shaderkiln::tests
