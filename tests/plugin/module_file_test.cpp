#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class ModuleFiles : public Workspace {
protected:
    ModuleFiles() {
        write("shaders/post/blur.frag", fragmentShader("#ifndef FOG\n#define FOG 3\n#endif", "FOG"));
        write("shaders/sky.vert.glsl", vertexShader());
    }

    std::string filesOf(const std::string& arguments) const {
        remove("bin");
        remove("out");
        build(arguments);
        return run("cd bin && find . -type f | cut -c3- | LC_ALL=C sort | xargs").out;
    }
};

TEST_F(ModuleFiles, LieWhereThePatternSaysWithNothingBeside) {
    EXPECT_EQ(filesOf("shaders --single --module-file 'bin/@dir@/@file@.spv'"),
              "post/blur.frag.spv sky.vert.glsl.spv\n");
    EXPECT_EQ(read("bin/post/blur.frag.spv"), read("out/post/blur.frag/blur.frag.spv"));
    EXPECT_EQ(filesOf("shaders --module-file 'bin/@stem:upper@_@stage@@2x.spv'"), "BLUR_frag@2x.spv SKY_vert@2x.spv\n");
    EXPECT_EQ(filesOf("shaders/post/blur.frag --module-file 'bin/@dir@/@program:id@.spv'"),
              "shaders/post/shaders_post_blur.spv\n");
    EXPECT_EQ(filesOf("shaders/post/blur.frag --source-root shaders --module-file 'bin/@dir@/a.spv'"), "post/a.spv\n");
    EXPECT_EQ(filesOf("shaders/post --variant oit --permute 'FOG?=1' --module-file 'bin/@variant@/f@FOG@.spv'"),
              "oit.FOG-1/f1.spv oit/f.spv\n");

    build("shaders --module-file '@dir@/@stem@.spv'");
    EXPECT_TRUE(exists("sky.spv") && exists("post/blur.spv"));
    build("shaders --module-file '@source_dir@/@file@.spv'");
    EXPECT_TRUE(exists("shaders/post/blur.frag.spv"));
    EXPECT_FALSE(exists("sky.spv"));
}

TEST_F(ModuleFiles, TwoModulesForOnePathAreAnError) {
    EXPECT_THAT(run("shaderkiln build shaders --module-file one.spv"),
                FailsWith(2, "would write different modules to 'one.spv'"));
    EXPECT_THAT(run("shaderkiln build shaders/post --permute FOG=1,2 --module-file '@file@.spv'"),
                FailsWith(2, "with @variant@"));
    EXPECT_THAT(run("shaderkiln build shaders --module-file '@name@.spv'"), FailsWith(2, "'@name@', which is neither"));
    EXPECT_THAT(run("shaderkiln build shaders --module-template c"), FailsWith(2, "no module file"));
}

TEST_F(ModuleFiles, TheBuiltInTemplatesAreTheDropInsShapes) {
    for (const auto& [shape, command] :
         {std::pair("c", "glslc -mfmt=c"), {"num", "glslc -mfmt=num"}, {"vn", "glslang -V --vn blur_frag"}}) {
        build(formatText("shaders/post --module-file '@file@.h' --module-template {}", shape));
        ASSERT_THAT(run(formatText("shaderkiln-{} shaders/post/blur.frag -o expected", command)), Succeeds());
        EXPECT_EQ(read("blur.frag.h"), read("expected")) << shape;
    }
}

TEST_F(ModuleFiles, ATemplateGivesCodeThatHoldsTheModule) {
    write("array.h.in",
          "\xEF\xBB\xBF/** @brief @file@, by me@home. */\r\nconst unsigned @stem@_words[@word_count@] = {@words@};\r\n"
          "const unsigned char @file:id:upper@[@byte_count@] = {@bytes@};\r\n");
    write("shaderkiln.json", R"({"format": 1, "programs": [{"sources": ["shaders/post"], "module_file": "gen\\@stem@.h",
        "module_template": "array.h.in"}]})");
    build("");
    EXPECT_THAT(read("gen/blur.h"), StartsWith("/** @brief blur.frag, by me@home. */"));
    write("use.c",
          "#include <stdio.h>\n#include <string.h>\n#include \"gen/blur.h\"\nint main(void) {\n"
          "fwrite(blur_words, 1, sizeof blur_words, stdout); return memcmp(blur_words, BLUR_FRAG, sizeof BLUR_FRAG); "
          "}\n");
    const Ran ran = run(shellWord(C_EXECUTABLE) + " use.c -o use && ./use");
    EXPECT_THAT(ran, Succeeds());
    EXPECT_EQ(ran.out, read("out/blur/blur.frag.spv"));
}

TEST_F(ModuleFiles, ATemplateGathersEveryModule) {
    write("kernels/b.comp", computeShader());
    write("kernels/sub/a.comp", computeShader());
    write("list.in", "\xEF\xBB\xBF@count@:\r\n  @each@\r\n@index@ @output@\r\n@end@\r\n[@each@@stem:upper@,@end@]");
    const std::string command =
        "shaderkiln build kernels --module-file 'bin/@dir@/@file@.spv' --gather-file list --gather-template list.in";
    EXPECT_THAT(run(command), Succeeds());
    EXPECT_EQ(read("list"), "2:\r\n0 b.comp.spv\r\n1 sub/a.comp.spv\r\n[B,A,]");

    write("kernels/c.comp", "broken");
    EXPECT_THAT(run(command + " -k"), FailsWith(1, "c.comp"));
    EXPECT_THAT(read("list"), testing::EndsWith("[B,A,]"));
    remove("kernels/c.comp");
    write("list.in", "@each@@stem@@end@");
    EXPECT_THAT(run(command + " --check"), FailsWith(1, "the file does not match the sources"));
    write("list.in", "@each@@stem@");
    EXPECT_THAT(run(command), FailsWith(2, "an @each@ without an @end@"));
    write("list.in", "@words@");
    EXPECT_THAT(run(command), FailsWith(2, "outside @each@ and @end@, has '@words@'"));
    EXPECT_THAT(run(command + " --gather-file other"), FailsWith(2, "one gather template for each gather file"));
}

TEST_F(ModuleFiles, ProgramsThatWouldBeEmbeddedUnderOneNameAreRefused) {
    write("kernels/a/b.comp", computeShader());
    write("kernels/a_b.comp", computeShader());
    EXPECT_THAT(run("shaderkiln build kernels --embed"), Succeeds());
    EXPECT_THAT(run("shaderkiln build kernels --embed-c"), FailsWith(2, "'a/b' and 'a_b' would be embedded under one"));
    write("kernels/a-b.comp", computeShader());
    EXPECT_THAT(run("shaderkiln build kernels --embed"), FailsWith(2, "'a-b' and 'a_b' would be embedded under one"));
}

using Show = ModuleFiles;

TEST_F(Show, PrintsOneVariantWithTheBuildsOptions) {
    write("shaderkiln.json", R"({"format": 1, "optimize": "performance", "defines": ["FOG=9"],
        "programs": [{"sources": ["shaders"], "permutations": ["FOG?=5,7"], "flat": true}]})");
    const std::string choice = " --project shaderkiln.json shaders/post/blur.frag";
    EXPECT_THAT(run("shaderkiln preprocess --select FOG=7" + choice).out, HasSubstr("vec4(shade, 7)"));
    EXPECT_THAT(run("shaderkiln preprocess" + choice).out, HasSubstr("vec4(shade, 3)"));
    build("");
    const Ran ran = run("shaderkiln disassemble --program post/blur --select FOG=5");
    EXPECT_EQ(ran.out, run("spirv-dis out/post/blur.FOG-5.frag.spv").out);
    EXPECT_THAT(run("shaderkiln disassemble"), FailsWith(2, "choose one with --program, such as post/blur, sky"));
    EXPECT_THAT(run("shaderkiln preprocess --select FOG=6" + choice), FailsWith(2, "has no variant 'FOG=6'"));
}

}  // namespace
}  // namespace shaderkiln::tests
