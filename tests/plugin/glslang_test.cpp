#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Glslang : public Workspace {
protected:
    Glslang() {
        write("a.vert", vertexShader());
        write("a.frag.glsl", fragmentShader());
    }

    Ran glslang(const std::string& arguments) const { return run("shaderkiln-glslang " + arguments); }
};

TEST_F(Glslang, OnlyChecksWithoutATarget) {
    const Ran ran = glslang("a.vert");
    EXPECT_THAT(ran, Succeeds());
    EXPECT_EQ(ran.out + ran.err, "");
    EXPECT_FALSE(exists("vert.spv"));
}

TEST_F(Glslang, WritesAModuleForEachStage) {
    const Ran ran = glslang("-V --spirv-val a.vert a.frag.glsl");
    EXPECT_THAT(ran, Succeeds());
    EXPECT_EQ(ran.err, "a.vert\na.frag.glsl\n");
    EXPECT_THAT(listing("vert.spv"), HasSubstr("OpEntryPoint Vertex"));
    EXPECT_THAT(listing("frag.spv"), HasSubstr("OpEntryPoint Fragment"));
    EXPECT_EQ(glslang("-V --quiet a.vert").err, "");
}

TEST_F(Glslang, HasGlslangsExitStatuses) {
    write("bad.frag", fragmentShader("", "nothing"));
    write("headless.frag", "#version 450\n");
    EXPECT_THAT(glslang("bad.frag"), FailsWith(2, "ERROR: bad.frag:5: "));
    EXPECT_THAT(glslang("-V headless.frag"), FailsWith(3, "ERROR: Linking fragment stage"));
    EXPECT_THAT(glslang("absent.frag"), FailsWith(1, "absent.frag"));
    const Ran silent = glslang("-s bad.frag");
    EXPECT_EQ(silent.status, 2);
    EXPECT_EQ(silent.out + silent.err, "");
}

TEST_F(Glslang, LinksUnitsAndMatchesStages) {
    write("main.comp", computeShader("void other();", "other();"));
    write("other.comp", "#version 450\nvoid other() {}\n");
    EXPECT_THAT(glslang("-V --spirv-val main.comp other.comp"), Succeeds());
    replace("a.vert", "out vec3 shade", "out vec3 unread; vec3 shade; layout(location = 1) out float spare");
    replace("a.frag.glsl", "location = 0) in", "location = 1) in");
    EXPECT_THAT(glslang("-V --validate-io a.vert a.frag.glsl"), FailsWith(3, "shade"));
    EXPECT_FALSE(exists("vert.spv"));
    EXPECT_THAT(glslang("-V a.vert a.frag.glsl"), Succeeds());
}

TEST_F(Glslang, PrintsTreesBeforeAndAfterLinking) {
    EXPECT_THAT(glslang("-i -l a.frag.glsl a.vert").err,
                HasMatch("^a.frag.glsl\nShader version: 450\n.*\na.vert\nShader version: 450\n.*"
                         "Linked vertex stage:\n+Linked fragment stage:\n+Shader version: 450\n"));
    EXPECT_THAT(glslang("-H a.vert").out, HasSubstr("EntryPoint Vertex"));
}

TEST_F(Glslang, WritesAnArrayThatCompiles) {
    ASSERT_THAT(glslang("-V a.vert --vn words -o words.h"), Succeeds());
    write("use.cpp", "#include <stdint.h>\n#include \"words.h\"\nint main() { return words[0] != 0x07230203; }\n");
    EXPECT_THAT(run(shellWord(CXX_EXECUTABLE) + " use.cpp -o use && ./use"), Succeeds());
    EXPECT_THAT(glslang("-V a.vert --vn 'x[]; int y'"), FailsWith(1, "cannot name a C variable"));
}

TEST_F(Glslang, IncludesNeedTheExtensionAndReachTheDepfile) {
    write("inc/k.glsl", "const float K = 2.0;\n");
    write("i.vert", vertexShader("#include \"k.glsl\"", "K"));
    EXPECT_THAT(glslang("-V -Iinc i.vert"), FailsWith(2, "GL_GOOGLE_include_directive"));
    ASSERT_THAT(glslang("-V -Iinc i.vert '-P#extension GL_GOOGLE_include_directive : enable' -o i.spv --depfile i.d"),
                Succeeds());
    EXPECT_EQ(read("i.d"), "i.spv: i.vert inc/k.glsl\n");
}

TEST_F(Glslang, PreprocessesStandardInput) {
    write("text", "A B C\n");
    EXPECT_THAT(glslang("-E --stdin -S frag -DA=one -DB=two -UB --define-macro C=three <text").out,
                HasMatch("one +B +three"));
}

TEST_F(Glslang, DefaultsToEsUnlessToldOtherwise) {
    write("old.vert", "void main() { gl_Position = gl_Vertex; }\n");
    EXPECT_EQ(glslang("old.vert").status, 2);
    EXPECT_THAT(glslang("-d -C old.vert"), Succeeds());
}

TEST_F(Glslang, SetsTheTargetAndTheEntryPoint) {
    const std::string listed = glslang("--target-env spirv1.4 --target-env vulkan1.1 -e start --spirv-dis a.vert").out;
    EXPECT_THAT(listed, HasSubstr("Version: 1.4"));
    EXPECT_THAT(listed, HasSubstr("\"start\""));
    EXPECT_THAT(glslang("--client opengl100 --spirv-dis a.frag.glsl").out, HasSubstr("OriginLowerLeft"));
}

TEST_F(Glslang, StatesGlslangsVersionAndThenWhatItIs) {
    EXPECT_THAT(glslang("--version").out, testing::AllOf(StartsWith("Glslang Version: 11:16.6.0\nESSL Version:"),
                                                         HasSubstr("not glslang, but Shaderkiln")));
}

TEST_F(Glslang, MakesValidModulesWhenItRewritesTheInterface) {
    const std::string separate =
        "layout(binding = 0) uniform texture2D t[2]; layout(binding = 1) uniform samplerShadow s;\n"
        "float f(sampler q, texture2D x, float d) { return texture(sampler2DShadow(x, q), vec3(d)); }";
    write("shadow.frag", fragmentShader(separate, "f(s, t[1], 0.5)"));
    for (const std::string level : {"-Od", "-O"}) {
        const Ran ran = glslang("-V --spirv-val --spirv-dis --auto-sampled-textures --lto a.vert shadow.frag " + level);
        EXPECT_THAT(ran, FailsWith(0, "OpImageSampleDref"));
        EXPECT_THAT(ran.out, Not(HasSubstr("OpTypeSampler")));
    }
    write("both.frag", fragmentShader(separate, "f(s, t[1], texture(sampler2D(t[0], s), vec2(0)).x)"));
    EXPECT_THAT(glslang("-V --auto-sampled-textures both.frag"), FailsWith(3, "with and without a depth comparison"));
}

TEST_F(Glslang, ExportsFunctionsThatTakePointersAsGlslangsDo) {
    write("lib.comp",
          "#version 450\nfloat twice(float x) { x *= 2; return x; }\nfloat four() { return twice(2.0); }\n");
    for (const std::string level : {"-Od", "-O"}) {
        const Ran ran = glslang("-V --no-link --spirv-dis lib.comp " + level);
        EXPECT_THAT(ran, FailsWith(0, "OpFunctionParameter %_ptr_Function_float"));
        EXPECT_THAT(ran.out, testing::AllOf(HasSubstr("\"twice\" Export"), HasSubstr("\"four\" Export")));
    }
}

TEST_F(Glslang, ExportsSpelledOutInstructionsUnmarked) {
    write("lib.comp",
          "#version 450\n#extension GL_EXT_spirv_intrinsics : require\n"
          "spirv_instruction(id = 129) float add(float a, float b);\nfloat twice(float x) { return add(x, x); }\n");
    ASSERT_THAT(glslang("-V --no-link lib.comp -o plain.spv"), Succeeds());
    ASSERT_THAT(glslang("-V --no-link lib.comp -o small.spv -Os"), Succeeds());
    EXPECT_EQ(read("small.spv"), read("plain.spv"));
}

TEST_F(Glslang, RefusesWhatItDoesNotSupport) {
    EXPECT_THAT(glslang("-V -Z a.vert"), FailsWith(1, "unsupported option: '-Z'"));
    EXPECT_THAT(glslang("-V -D a.vert"), FailsWith(1, "compiles only GLSL"));
    EXPECT_THAT(glslang("-V --sub 4 1 5 a.vert"), FailsWith(1, "invalid value 'a.vert' in '--sub'"));
    EXPECT_THAT(glslang("-G -utint a.vert"), FailsWith(1, "invalid value 'tint'"));
    EXPECT_THAT(glslang("-E -l a.vert"), FailsWith(1, "-E cannot"));
    EXPECT_THAT(glslang("a.vert -o x"), FailsWith(1, "-o needs"));
    EXPECT_THAT(glslang("a.txt"), FailsWith(1, "gives no stage"));
}

TEST_F(Glslang, PrintsItsUsageWithoutAFile) {
    for (const char* arguments : {"", "--quiet", "-V -o a.spv"}) {
        const auto result = glslang(arguments);
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.out, testing::AllOf(HasSubstr("Usage: "), HasSubstr("--quiet")));
    }
}

}  // namespace
}  // namespace shaderkiln::tests
