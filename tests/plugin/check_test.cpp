#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Check : public Workspace {
protected:
    /// The declarations are on line 2 of each stage.
    Ran checkPair(std::string_view vertex, std::string_view fragment, std::string_view use) const {
        write("p.vert", vertexShader(vertex));
        write("p.frag", fragmentShader(fragment, use));
        return run("shaderkiln check p.vert p.frag");
    }

    static auto namesBothStages() { return testing::AllOf(FailsWith(1, "p.vert:2:"), FailsWith(1, "p.frag:2:")); }
};

TEST_F(Check, WritesNothing) {
    EXPECT_THAT(checkPair("", "", "1.0"), Succeeds());
    EXPECT_EQ(times("").size(), 2U);
}

TEST_F(Check, RefusesAnInputOfAnotherType) {
    EXPECT_THAT(checkPair("layout(location = 1) out vec3 n;", "layout(location = 1) flat in ivec3 n;", "n.x"),
                namesBothStages());
    EXPECT_THAT(checkPair("layout(location = 1) out vec2 n;", "layout(location = 1) in vec4 n;", "n.w"),
                namesBothStages());
}

TEST_F(Check, RefusesAnInputThatNoStageWrites) {
    EXPECT_THAT(checkPair("", "layout(location = 5) in float n;", "n"), FailsWith(1, "p.frag:2:"));
}

TEST_F(Check, AllowsWhatVulkanAllows) {
    EXPECT_THAT(checkPair("layout(binding = 0) uniform Unused { float v; };",
                          "layout(binding = 0) uniform sampler2D t;", "texture(t, shade.xy).x"),
                Succeeds());
    EXPECT_THAT(checkPair("layout(location = 1) out vec4 unread;", "", "1.0"), Succeeds());
    EXPECT_THAT(checkPair("layout(location = 1) out vec4 wide;", "layout(location = 1) in vec2 narrow;", "narrow.x"),
                Succeeds());
    EXPECT_THAT(checkPair("layout(binding = 0) readonly buffer A { vec4 a[]; };",
                          "layout(binding = 0) buffer B { uint b[]; }; layout(binding = 0) buffer C { float c[]; };",
                          "b[0] + c[1]"),
                Succeeds());
    EXPECT_THAT(checkPair("layout(push_constant) uniform P { mat4 m; };",
                          "layout(push_constant) uniform P { layout(offset = 64) float f; };", "f"),
                Succeeds());
}

TEST_F(Check, RefusesStagesThatCannotGoTogether) {
    write("p.vert", vertexShader());
    write("p.comp", computeShader());
    EXPECT_THAT(run("shaderkiln check . --name p"), FailsWith(1, "cannot share a pipeline"));
    write("q.vert", computeShader("#pragma shader_stage(compute)"));
    EXPECT_THAT(run("shaderkiln check q.vert"), FailsWith(1, "#pragma shader_stage"));
}

TEST_F(Check, AMismatchAfterGroupingByStemSaysHowToGroupOtherwise) {
    EXPECT_THAT(checkPair("", "layout(location = 5) in float n;", "n"), FailsWith(1, "--single makes each file"));
    EXPECT_THAT(run("shaderkiln check . --name p").err, Not(HasSubstr("--single")));
    EXPECT_THAT(run("shaderkiln check . --single"), FailsWith(0, "2 programs"));
}

TEST_F(Check, ChecksPlainOpenGlSource) {
    write("web.frag", "precision mediump float;\nuniform vec4 tint;\nvoid main() { gl_FragColor = tint; }\n");
    EXPECT_THAT(run("shaderkiln check web.frag --target-env=glsl --default-version=100"), Succeeds());
    EXPECT_EQ(run("shaderkiln check web.frag").status, 1);
}

TEST_F(Check, RefusesALapseOnlyOnRequest) {
    write("p.comp", computeShader("", "double middle = 0.5lF;"));
    EXPECT_THAT(run("shaderkiln check p.comp --warnings-as-errors"), FailsWith(0, "(accepted, as by glslang)"));
    EXPECT_THAT(run("shaderkiln check p.comp --pedantic"), FailsWith(1, "[literal]"));
    write("shaderkiln.json", R"({"format": 1, "pedantic": true, "programs": [{"sources": ["p.comp"]}]})");
    EXPECT_THAT(run("shaderkiln check"), FailsWith(1, "[literal]"));
}

TEST_F(Check, PrintsTrees) {
    write("p.comp", computeShader());
    EXPECT_THAT(run("shaderkiln check --ast p.comp"), FailsWith(0, "Function Definition: main("));
}

}  // namespace
}  // namespace shaderkiln::tests
