#include "plugin/base/digest.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class DebugLevels : public Workspace {
protected:
    DebugLevels() {
        write("p.frag", fragmentShader("float halve(float amount) { return amount * 0.5; }", "halve(shade.x)"));
    }

    std::string moduleWith(const std::string& options) const {
        build("p.frag " + options);
        return read("out/p/p.frag.spv");
    }
};

TEST_F(DebugLevels, AreThoseOfTheDropIn) {
    ASSERT_THAT(run("shaderkiln-glslang -V -gVS p.frag -o source.spv"), Succeeds());
    moduleWith("--debug-info=source");
    const std::string instructions = " | grep -o 'Debug[A-Za-z]*'";
    EXPECT_EQ(run("spirv-dis out/p/p.frag.spv" + instructions).out, run("spirv-dis source.spv" + instructions).out);
    EXPECT_THAT(listing("out/p/p.frag.spv"),
                testing::AllOf(HasSubstr("DebugLocalVariable"), HasSubstr("amount * 0.5")));
    for (const char* same : {"--debug-info", "--debug-info=lines", "--debug-info=true", "--debug-info=split -g"})
        EXPECT_EQ(moduleWith(same), moduleWith("-g")) << same;
    for (const char* same : {"-g --debug-info=false", "--debug-info=None"})
        EXPECT_EQ(moduleWith(same), moduleWith("")) << same;
}

TEST_F(DebugLevels, SplittingShipsTheUsualBytesAndNamesTheFullModuleAfterThem) {
    const std::string full = moduleWith("-O --debug-info=source");
    const std::string shipped = moduleWith("-O");
    EXPECT_EQ(moduleWith("-O --debug-info=split --pack game.pack"), shipped);
    const std::string name = Digest::of(shipped).hex() + ".debug.spv";
    EXPECT_EQ(readJson("out/p/manifest.json")["variants"][0]["modules"][0]["debug"], name);
    EXPECT_EQ(read("out/p/" + name), full);
    ASSERT_THAT(run("shaderkiln unpack game.pack -o unpacked"), Succeeds());
    EXPECT_FALSE(exists("unpacked/p/" + name));

    replace("p.frag", "float halve", "// Explained.\nfloat halve");
    EXPECT_EQ(moduleWith("-O --debug-info=split"), shipped);
    EXPECT_THAT(read("out/p/" + name), HasSubstr("Explained."));
    EXPECT_THAT(moduleWith("--debug-info=split"), Not(HasSubstr("halve")));
    EXPECT_FALSE(exists("out/p/" + name));
}

TEST_F(DebugLevels, SplittingParsesOnce) {
    EXPECT_EQ(build("p.frag --debug-info=split")["compiled"], 1);
}

TEST_F(DebugLevels, RecordTheMacrosThatAStageUses) {
    write("p.vert", vertexShader());
    write("p.frag", fragmentShader("", "GAIN"));
    for (const char* options :
         {"lines", "source", "lines -O --target-env=vulkan1.2", "source -O --target-env=vulkan1.2"}) {
        build(formatText("p.vert p.frag -DGAIN=0.25 -DIDLE --debug-info={}", options));
        EXPECT_THAT(read("out/p/p.frag.spv"),
                    testing::AllOf(HasSubstr("define-macro GAIN=0.25"), Not(HasSubstr("IDLE"))))
            << options;
        EXPECT_THAT(read("out/p/p.vert.spv"), Not(HasSubstr("GAIN"))) << options;
    }
}

TEST_F(DebugLevels, RecordArgumentsThatCompileTheSameModule) {
    write("p.frag", fragmentShader("uniform sampler2D t;", "texture(t, SPOT).x"));
    ASSERT_THAT(run("shaderkiln-glslc -gVS -fauto-bind-uniforms --target-env=vulkan1.2 '-DSPOT=vec2(1, 2)' "
                    "'-DODD=$(x)`y`' p.frag"),
                Succeeds());
    const std::string module = read("a.spv");
    const std::string arguments = module.c_str() + module.find("-S frag");
    ASSERT_THAT(run("shaderkiln-glslang " + arguments + " p.frag"), Succeeds());
    EXPECT_EQ(read("frag.spv"), module);
}

TEST_F(DebugLevels, NamesCanOutliveOptimizing) {
    EXPECT_THAT(moduleWith("-O"), Not(HasSubstr("colour")));
    EXPECT_THAT(moduleWith("-O --keep-names"), HasSubstr("colour"));
    EXPECT_THAT(listing("out/p/p.frag.spv"), Not(HasMatch("OpFunctionCall|OpLine")));
}

class AcrossStages : public Workspace {
protected:
    static constexpr const char* lenient = "--severity stage-mismatch=off";

    void stage(const std::string& suffix, std::string_view declarations, std::string_view body) const {
        write("s/p." + suffix, formatText("#version 460\n{}\nvoid main() {{ {} }}\n", declarations, body));
    }

    void fragment(const std::string& declarations, const std::string& value) const {
        stage("frag", declarations + " layout(location = 0) out vec4 colour;", "colour = vec4(" + value + ");");
    }

    /// The inputs and outputs that each stage has left, with debug information and without, in every way to optimize.
    std::string varyings(std::string_view more = "") const {
        std::set<std::string> results;
        for (const char* options : {"-Os --target-env=vulkan1.3", "-O --debug-info=source", "-O"}) {
            build(formatText("s --optimize-across-stages --keep-names --require-validation {} {}", options, more));
            results.insert(
                run("for s in vert tesc tese geom frag; do test -f s/p.$s && spirv-dis out/p/p.$s.spv | "
                    "sed -nE 's/.*%([a-zA-Z]+) = OpVariable .* (In|Out)put$/\\1/p' | grep -v colour | sort && "
                    "echo /; done | xargs")
                    .out);
        }
        EXPECT_EQ(results.size(), 1U);
        return *results.begin();
    }

    std::string code(const std::string& suffix) const { return listing("out/p/p." + suffix + ".spv"); }
};

TEST_F(AcrossStages, UnreadOutputsGoWithTheirCodeAndConstantsArePassedOn) {
    stage("vert",
          R"(layout(location = 0) in float x; layout(location = 0) out float unread; layout(location = 1) out vec4 fixd;
              layout(location = 2) out float guarded; layout(location = 3) out float kept; layout(location = 4) out float reused;)",
          "unread = sin(x); fixd = vec4(0, 7, 8, 9); guarded = cos(x); reused = exp(x); kept = reused + 1.0;");
    fragment(
        "layout(location = 0) in float a; layout(location = 1) in vec2 b; layout(location = 2) in float c; "
        "layout(location = 3) in float d;",
        "b.x > 0.0 ? c : d, b.y, 0, 0");
    EXPECT_EQ(varyings(), "kept x / d /\n");
    EXPECT_THAT(code("vert"),
                testing::AllOf(HasSubstr("%kept Location 3"), HasSubstr("Exp"), Not(HasMatch("Sin|Cos"))));
    EXPECT_THAT(code("frag"), testing::AllOf(HasSubstr("%d Location 3"), HasSubstr("%float_7")));
    EXPECT_EQ(readJson("out/p/" + readJson("out/p/manifest.json")["variants"][0]["reflection"]
                                      .get<std::string>())["modules"][0]["outputs"]
                  .size(),
              5U);

    build("s -O --keep-names");
    EXPECT_THAT(code("vert"), HasSubstr("Sin"));
    EXPECT_THAT(run("shaderkiln build s -O --optimize-across-stages --optimizer=spirv-tools"),
                FailsWith(2, "own optimizer"));
}

TEST_F(AcrossStages, WhatHasAnotherEffectStays) {
    stage("vert", R"(layout(location = 0, xfb_offset = 0) out float captured; layout(location = 1) out float sampled;
              layout(location = 2) out float moved; layout(location = 3) out float varied; layout(location = 4) out vec2 partial;
              layout(location = 5) out float counted; layout(binding = 0) buffer B { uint n; };)",
          R"(captured = 1.0; sampled = 2.0; moved = 3.0; varied = 1.0; if (gl_VertexIndex > 0) varied = 2.0;
             partial = vec2(1.0); if (gl_VertexIndex > 1) partial.y = 5.0; counted = float(atomicAdd(n, 1u));)");
    fragment(
        "layout(location = 1) sample in float s; layout(location = 2) in float m; layout(location = 3) in float v; "
        "layout(location = 4) in vec2 p;",
        "interpolateAtCentroid(m), v, p");
    EXPECT_EQ(varyings(), "captured moved partial sampled varied / m p s v /\n");
    EXPECT_THAT(code("vert"), HasSubstr("OpAtomicIAdd"));
}

TEST_F(AcrossStages, BlocksAreTakenMemberByMember) {
    const std::string data = "Data { float unread; flat ivec2 fixd; float kept[2]; }";
    stage("vert",
          "layout(location = 0) in float x; layout(location = 0) out " + data +
              " o; layout(location = 5) out Rest { mat2 m; } r;",
          "o.unread = sin(x); o.fixd = ivec2(41, -42); o.kept[0] = x; o.kept[1] = o.unread * 0.0 + x; r.m = "
          "mat2(cos(x));");
    fragment("layout(location = 0) in " + data + " i; layout(location = 5) in Rest { mat2 m; } q;",
             "i.kept[1], i.fixd[int(i.kept[0])], 0, 0");
    EXPECT_EQ(varyings(), "o x / i /\n");
    EXPECT_THAT(code("vert"), Not(HasMatch("Cos|int_41")));
    EXPECT_THAT(code("frag"), HasSubstr("int_n42"));
}

TEST_F(AcrossStages, StagesThatDivideTheLocationsDifferentlyAreLeftAlone) {
    const auto expectNoLoss = [&](const char* outputs, const char* code, const char* inputs, const char* value) {
        stage("vert", outputs, code);
        fragment(inputs, value);
        // What the linker refuses cannot go wrong.
        if (run("shaderkiln check s").status != 0) return 0;
        varyings();
        EXPECT_THAT(this->code("vert"), HasSubstr("Sin")) << inputs;
        return 1;
    };
    const char* loose = "layout(location = 0) out float a; layout(location = 1) out float b;";
    const char* writes = "a = 1.0; b = sin(gl_VertexIndex);";
    int accepted = expectNoLoss(loose, writes, "layout(location = 0) in B { float x, y; };", "y");
    accepted += expectNoLoss(loose, writes, "layout(location = 0) in float x[2];", "x[1]");
    accepted +=
        expectNoLoss("layout(location = 0) out B { float a, b; };", writes, "layout(location = 1) in float y;", "y");
    accepted += expectNoLoss("layout(location = 0) out B { float a, c, b; };", writes,
                             "layout(location = 0) in B { float x; layout(location = 2) float y; };", "y");
    EXPECT_GT(accepted, 0);
}

TEST_F(AcrossStages, AnOutputThatIsReadAsPartOfSomethingLargerStays) {
    struct Shapes {
        const char* first;
        const char* second;
        const char* input;
        const char* value;
    };
    for (const auto& [first, second, input, value] : {
             Shapes{"float a", "(location = 1) out float b", "float x[2]", "x[1]"},
             Shapes{"float a[1]", "(location = 1) out float b", "float x[2]", "x[1]"},
             Shapes{"float a", "(location = 0, component = 1) out float b", "vec2 x", "x.y"},
             Shapes{"vec2 a[2]", "(location = 1, component = 2) out float b", "vec3 x[2]", "x[1].z"},
             Shapes{"vec2 a", "(location = 1) out vec2 b", "mat2 x", "x[1].x"},
             Shapes{"dvec2 a", "(location = 1) out double b", "flat dvec3 x", "x.z"},
             Shapes{"float a", "(location = 1) out float b", "struct S { float p, q; } x", "x.q"},
             Shapes{"B { float p; }", "(location = 1) out float b", "B { float p[2]; }", "p[1]"},
         }) {
        stage("vert", formatText("layout(location = 0) out {}; layout{};", first, second), "b += sin(gl_VertexIndex);");
        fragment(formatText("layout(location = 0) in {};", input), value);
        varyings(lenient);
        EXPECT_THAT(code("vert"), HasSubstr("Sin")) << input;
    }
}

TEST_F(AcrossStages, TheArrayOfVerticesIsToldFromAnArrayOfLocations) {
    stage("vert", "layout(location = 0) out float a; layout(location = 1) out float b;", "a = b = gl_VertexIndex;");
    stage("tesc", R"(layout(vertices = 2) out; layout(location = 0) in float both[][2];
              layout(location = 0) patch out float c; layout(location = 1) patch out float d;)",
          "c = both[0][0]; d = both[0][1];");
    stage("tese", "layout(isolines) in; layout(location = 0) patch in float pair[2];", "gl_Position = vec4(pair[1]);");
    EXPECT_EQ(varyings(lenient), "a b / both c d / pair /\n");
}

TEST_F(AcrossStages, AnInputGoesOnlyIfTheChosenModuleDoesNotReadIt) {
    stage("vert", "layout(location = 0) out vec2 a; layout(location = 1) out vec4 b;",
          "a = vec2(gl_VertexIndex); b = a.xxxx;");
    // Without unrolling this is smaller, but reads `b`.
    stage("frag", R"(#extension GL_EXT_control_flow_attributes : require
              layout(location = 0) in vec2 a; layout(location = 1) in vec4 b; layout(location = 0) out vec4 colour;
              layout(binding = 0) uniform sampler2D image; const float off[8] = float[](0, 0, 0, 0, 0, 0, 0, 0);)",
          "[[unroll]] for (int i = 0; i < 8; ++i) colour += texture(image, a + i) + normalize(b) * off[i];");
    EXPECT_EQ(varyings(), "a / a /\n");
    build("s -Os --optimize-across-stages");
    EXPECT_THAT(code("frag"), Not(HasMatch("OpUndef|Normalize")));
}

TEST_F(AcrossStages, ALackOfReadersReachesBackThroughEveryStage) {
    stage("vert",
          "layout(location = 0) out float va; layout(location = 1) out float vb; layout(location = 2) out float vc;",
          "va = vb = vc = float(gl_VertexIndex);");
    stage("tesc", R"(layout(vertices = 3) out; layout(location = 0) in float ia[]; layout(location = 1) in float ib[];
              layout(location = 2) in float ic[]; layout(location = 0) out float ca[]; layout(location = 1) out float cb[];
              layout(location = 2) out float shared_[];)",
          R"(ca[gl_InvocationID] = ia[0]; cb[gl_InvocationID] = ib[0]; shared_[gl_InvocationID] = ic[0]; barrier();
             gl_TessLevelInner[0] = shared_[2];)");
    stage("tese", R"(layout(triangles) in; layout(location = 0) in float ja[]; layout(location = 1) in float jb[];
              layout(location = 0) out float ea; layout(location = 1) out float eb;)",
          "ea = ja[0]; eb = jb[1];");
    stage("geom", R"(layout(triangles) in; layout(points, max_vertices = 2) out; layout(location = 0) in float ka[];
              layout(location = 1) in float kb[]; layout(location = 0) out float ga; layout(location = 1) out float gb;)",
          "ga = ka[0]; gb = kb[0]; EmitVertex();");
    fragment("layout(location = 1) in float f;", "f");
    EXPECT_EQ(varyings(), "vb vc / cb ib ic / eb jb / gb kb / f /\n");
    EXPECT_THAT(code("tesc"), HasSubstr("%shared_ = OpVariable %_ptr_Output"));
}

TEST_F(AcrossStages, AStageWithoutItsSuccessorKeepsItsOutputs) {
    stage("vert", "layout(location = 0) out float o;", "o = 1.0;");
    EXPECT_EQ(varyings(), "o /\n");
}

TEST_F(AcrossStages, TheCacheTellsOneModuleWithTwoPartnersApart) {
    stage("vert", "layout(location = 0) out float o;", "o = sin(float(gl_VertexIndex));");
    fragment("layout(location = 0) in float i;", "0.0");
    EXPECT_EQ(varyings(), "/ /\n");
    fragment("layout(location = 0) in float i;", "i");
    EXPECT_EQ(varyings(), "o / i /\n");
}

}  // namespace
}  // namespace shaderkiln::tests
