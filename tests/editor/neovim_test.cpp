#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Neovim : public Workspace {};

TEST_F(Neovim, DrivesTheServer) {
    if (run("command -v nvim").status != 0) GTEST_SKIP() << "nvim is not installed";
    write("größe 1/shaderkiln.json", R"({"format": 1, "include_directories": ["include"], "defines": ["GAIN=2.0"],
        "programs": [{"sources": ["lit.vert", "lit.frag"], "permutations": ["FOG"]}]})");
    write("größe 1/include/light.glsl", "struct Light { vec3 place; float power; };\nfloat light() { return GAIN; }\n");
    write("größe 1/lit.vert", vertexShader());
    write("größe 1/lit.frag",
          "#version 450\r\n#include <light.glsl>\r\nlayout(location = 0) in vec3 shade;\r\n"
          "layout(location = 0) out vec4 colour;\r\nvoid main() {\r\n"
          "    /* 😀 */ colour = vec4(shade, lerp(light(), 1.0, 0.5));\r\n"
          "#ifdef FOG\r\n    colour *= density;\r\n#endif\r\n}\r\n");
    const Ran ran = run("cd 'größe 1' && XDG_CACHE_HOME=$PWD XDG_STATE_HOME=$PWD nvim --headless --clean -n -S " +
                        shellWord(SOURCE_FOLDER "/tests/editor/neovim.lua"));
    EXPECT_THAT(ran, Succeeds());
    EXPECT_THAT(ran.out, HasSubstr("all steps passed"));
    EXPECT_THAT(read("größe 1/lit.frag"), HasSubstr("/* 😀 */ colour = vec4(shade, mix(lamp(), 1.0, 0.5));\r\n"));
    EXPECT_THAT(read("größe 1/include/light.glsl"), HasSubstr("float lamp()"));
}

}  // namespace
}  // namespace shaderkiln::tests
