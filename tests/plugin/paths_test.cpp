// Names and files as they are on users' machines, on any system.

#include "plugin/base/system/files.hpp"
#include "plugin/base/system/os_files.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class RealPaths : public Workspace {};

TEST_F(RealPaths, MayBeLongAndInAnyScript) {
    std::string folder = "größe/光";
    while (folder.size() < 400) folder += "/ein Ordner mit einem langen Namen";
    createFolders(path(folder));
    writeFile(path(folder + "/😀.glsl"), "#define ONE 1\n");
    writeFile(path(folder + "/é.comp"), computeShader("#include \"😀.glsl\"", "int i = ONE; ++i;"));
    const std::string source = shellWord(folder + "/é.comp");
    build(source + " --name shader --pack " + shellWord(folder + "/光.pack") + " -o " + shellWord(folder));
    EXPECT_THAT(run("shaderkiln-glslc -MD -c " + source + " -o " + shellWord(folder + "/é.spv")), Succeeds());
    EXPECT_THAT(run("shaderkiln unpack -o unpacked " + shellWord(folder + "/光.pack")), Succeeds());
    EXPECT_THAT(readRequiredFile(path(folder + "/é.spv.d")), HasSubstr("Namen/😀.glsl"));
    EXPECT_EQ(readRequiredFile(path(folder + "/shader/manifest.json")), read("unpacked/shader/manifest.json"));
}

TEST_F(RealPaths, AFileThatAGameHasOpenIsReplaced) {
    write("a.comp", computeShader());
    build("a.comp --pack shaders.pack");
    const std::string before = read("shaders.pack");
    std::error_code error;
    const os::File game = os::openFile(path("shaders.pack"), os::Access::Read, error);
    ASSERT_TRUE(game);
    std::string seen(1, static_cast<char>(std::fgetc(game.get())));
    replace("a.comp", "size_x = 1", "size_x = 2");
    build("a.comp --pack shaders.pack");
    EXPECT_NE(read("shaders.pack"), before);
    EXPECT_TRUE(readAll(game.get(), seen));
    EXPECT_EQ(seen, before);
}

TEST_F(RealPaths, TheStandardStreamsAreBinary) {
    // The size is a line feed, and Ctrl+Z would end a text stream.
    write("a.comp", "#version 450\r\n// \x1a\r\nlayout(local_size_x = 10) in;\r\nvoid main() {}\r\n");
    ASSERT_THAT(run("shaderkiln-glslc a.comp -o a.spv"), Succeeds());
    EXPECT_EQ(run("shaderkiln-glslc -fshader-stage=comp - -o - <a.comp").out, read("a.spv"));
}

TEST_F(RealPaths, OutputsThatDifferOnlyInCaseAreRefused) {
    write("one/Blur.comp", computeShader());
    write("two/blur.comp", computeShader());
    EXPECT_THAT(run("shaderkiln build one/Blur.comp two/blur.comp"), FailsWith(2, "lur"));
}

TEST(Paths, HaveOneNormalForm) {
    for (const char* path : {"a/b.c", "a//b.c", "./a/b.c", "a/./b.c/", "a/b.c/.", "a/x/../b.c"})
        EXPECT_EQ(normalPath(path), "a/b.c") << path;
    for (const char* path : {"/", "/a/.b", "../a", "."}) EXPECT_EQ(normalPath(path), path);
}

TEST_F(RealPaths, AResponseFileHoldsArguments) {
    write("my shaders/a.comp", computeShader("const float f = GAIN;"));
    write("inner.rsp", "\xEF\xBB\xBF\"my shaders/a.comp\"\r\n-DGAIN=\"(1.0 + 2.0)\"\r\n");
    write("outer.rsp", "@inner.rsp");
    for (const char* program : {"shaderkiln build", "shaderkiln-glslc", "shaderkiln-glslang -V"})
        EXPECT_THAT(run(formatText("{} @outer.rsp", program)), Succeeds()) << program;
    write("endless.rsp", "@endless.rsp");
    EXPECT_THAT(run("shaderkiln build @endless.rsp"), FailsWith(2, "endless.rsp"));
    write("wide.rsp", std::string_view("\xFF\xFE-\0O\0", 6));
    EXPECT_THAT(run("shaderkiln build @wide.rsp"), FailsWith(2, "UTF-16"));
}

TEST_F(RealPaths, WindowsHasDrivesBackslashesAndOneFileInAnyCase) {
    if (!onWindows) GTEST_SKIP() << "only on Windows";
    write("src/a.comp", computeShader("#include \"Common.glsl\"\n#include \"..\\INC\\COMMON.GLSL\""));
    write("inc/common.glsl", "#pragma once\nconst int once = 1;\n");
    std::string root = canonicalPath(path(""));
    std::ranges::replace(root, '/', '\\');
    ASSERT_THAT(run("shaderkiln build --depfile a.d --stamp a.stamp " + shellWord(root + "\\src\\a.comp") + " -I" +
                    shellWord(root + "\\inc")),
                Succeeds());
    EXPECT_THAT(read("a.d"), HasSubstr(canonicalPath(path("src/a.comp"))));
    EXPECT_THAT(read("a.d"), Not(HasSubstr("\\inc")));
    EXPECT_EQ(normalPath("c:\\a\\..\\..\\b"), "c:/b");
    EXPECT_EQ(normalPath("\\\\server\\share\\..\\b"), "//server/share/b");
    EXPECT_EQ(pathFrom("C:/work/b", "c:/Work/a"), "../a");
    EXPECT_EQ(pathFrom("C:/b", "D:/a"), std::nullopt);
}

}  // namespace
}  // namespace shaderkiln::tests
