#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

struct Shader {
    std::string declarations;
    std::string use = "1.0";
};

class StageChecks : public Workspace {
protected:
    void writePair(const Shader& vertex, const Shader& fragment) const {
        write("p.vert", vertexShader(vertex.declarations, vertex.use));
        write("p.frag", fragmentShader(fragment.declarations, fragment.use));
    }

    /// The ids of the messages, none of which may fail the check even though warnings are errors.
    std::vector<std::string> warnings(const std::string& options = "--target-env=vulkan1.2") const {
        const Ran ran = run("shaderkiln check . --name p --warnings-as-errors --diagnostics json " + options);
        EXPECT_THAT(ran, Succeeds());
        const Json document = Json::parse(ran.out);
        std::vector<std::string> ids;
        for (const Json& diagnostic : document["diagnostics"]) ids.push_back(diagnostic["id"]);
        return ids;
    }

    std::vector<std::string> warningsFor(const Shader& vertex, const Shader& fragment) const {
        writePair(vertex, fragment);
        return warnings();
    }

    static std::string pushed(std::string_view members) {
        return formatText("layout(push_constant) uniform P {{ {} }};", members);
    }
};

TEST_F(StageChecks, PushConstantsMayDifferWhereNoBytesAreMisread) {
    EXPECT_THAT(warningsFor({pushed("vec3 a; float b;"), "a.x + b"}, {pushed("uint pad[3]; float b;"), "b"}),
                IsEmpty());
    EXPECT_THAT(warningsFor({pushed("vec4 a;"), "a.x"}, {pushed("vec3 rgb; float alpha;"), "rgb.x + alpha"}),
                IsEmpty());
    EXPECT_THAT(warningsFor({pushed("float a;"), "a"}, {pushed("ivec2 b;")}), IsEmpty());
    const std::string reference =
        "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { float x; };";
    EXPECT_THAT(warningsFor({reference + pushed("R r;"), "r.x"}, {pushed("uvec2 r;"), "r.x"}), IsEmpty());
    EXPECT_THAT(warningsFor({pushed("float a;"), "a"}, {pushed("layout(offset = 4) float a;"), "a"}), IsEmpty());
}

TEST_F(StageChecks, WarnsOfPushConstantsThatAreMisread) {
    EXPECT_THAT(warningsFor({pushed("float v;"), "v"}, {pushed("ivec2 v;"), "v.x"}), ElementsAre("push-constants"));
    EXPECT_THAT(warningsFor({pushed("float a, b;"), "a"}, {pushed("float b, a;"), "a"}), ElementsAre("push-constants"));
}

TEST_F(StageChecks, WarnsOfSwappedMembers) {
    const auto block = [](std::string_view members) {
        return formatText("layout(binding = 0) uniform U {{ {} }};", members);
    };
    EXPECT_THAT(warningsFor({block("vec4 a, b;"), "a.x"}, {block("vec4 b, a;"), "b.x"}), ElementsAre("block-layout"));
    EXPECT_THAT(warningsFor({"struct S { vec4 a, b; };" + block("S s;"), "s.a.x"},
                            {"struct S { vec4 b, a; };" + block("S s;"), "s.a.x"}),
                ElementsAre("block-layout"));
    EXPECT_THAT(warningsFor({block("vec4 a, b;"), "a.x"}, {block("vec4 other;"), "other.x"}), IsEmpty());
}

TEST_F(StageChecks, WarnsOfABindingWithTwoTypesUnlessAStageKnowsOfBoth) {
    const std::string buffers = "layout(binding = 0) uniform U { float v; } u[4];";
    const std::string textures = "layout(binding = 0) uniform sampler2D t[4];";
    const std::string sample = "texture(t[1], shade.xy).x";
    EXPECT_THAT(warningsFor({buffers, "u[0].v"}, {textures, sample}), ElementsAre("binding-type"));
    EXPECT_THAT(warningsFor({buffers + textures, "u[0].v"}, {textures, sample}), IsEmpty());
}

TEST_F(StageChecks, WarnsOfConstantsThatDisagree) {
    const auto constant = [](std::string_view rest) {
        return Shader{formatText("layout(constant_id = 1) const {};", rest), "c"};
    };
    EXPECT_THAT(warningsFor(constant("int c = 1"), constant("uint c = 1")), ElementsAre("constant-type"));
    EXPECT_THAT(warningsFor(constant("int c = 1"), constant("int c = 2")), ElementsAre("constant-default"));
    EXPECT_THAT(warningsFor(constant("int c = 1"), constant("int c = 1")), IsEmpty());
}

TEST_F(StageChecks, WarnsOfSwappedLocations) {
    const Shader vertex = {"layout(location = 1) out float outNormal; layout(location = 2) out float out_uv;",
                           "outNormal = out_uv = 1.0"};
    EXPECT_THAT(warningsFor(vertex, {"layout(location = 2) in float inNormal; layout(location = 1) in float inUV;"}),
                ElementsAre("swapped-locations"));
    EXPECT_THAT(warningsFor(vertex, {"layout(location = 1) in float inNormal; layout(location = 2) in float other;"}),
                IsEmpty());
}

TEST_F(StageChecks, WarnsOfAnOutputThatIsReadAndNeverWritten) {
    const std::string output = "layout(location = 1) out float n;";
    const std::string input = "layout(location = 1) in float n;";
    EXPECT_THAT(warningsFor({output}, {input, "n"}), ElementsAre("unwritten-output"));
    EXPECT_THAT(warningsFor({output}, {input}), IsEmpty());
    EXPECT_THAT(warningsFor({output, "modf(1.5, n)"}, {input, "n"}), IsEmpty());
    const Shader half = {"layout(location = 1) out B { float a, b; } o;", "o.a = 1.0"};
    EXPECT_THAT(warningsFor(half, {"layout(location = 1) in B { float a, b; };", "b"}),
                ElementsAre("unwritten-output"));
    EXPECT_THAT(warningsFor(half, {"layout(location = 1) in B { float a, b; };", "a"}), IsEmpty());
}

TEST_F(StageChecks, WarnsOfAWiderOutputBeforeVulkan13) {
    EXPECT_THAT(
        warningsFor({"layout(location = 1) out vec3 n;", "n = vec3(1.0)"}, {"layout(location = 1) in vec2 n;", "n.x"}),
        ElementsAre("wider-output"));
    EXPECT_THAT(warnings("--target-env=vulkan1.3"), IsEmpty());
}

TEST_F(StageChecks, WarnsOfTaskPayloadsThatDiffer) {
    const std::string start = "#version 460\n#extension GL_EXT_mesh_shader : require\n";
    write("p.task", start +
                        "struct A { uint n; vec4 v[2]; }; taskPayloadSharedEXT A a;\nvoid main() { a.n = 1; "
                        "EmitMeshTasksEXT(1, 1, 1); }");
    write("p.mesh",
          start +
              "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"
              "struct B { uint m; vec4 w[2]; }; taskPayloadSharedEXT B b;\nvoid main() { SetMeshOutputsEXT(b.m, 1); }");
    EXPECT_THAT(warnings("--target-env=vulkan1.2 --no-validate"), IsEmpty());
    replace("p.mesh", "w[2]", "w[3]");
    EXPECT_THAT(warnings("--target-env=vulkan1.2 --no-validate"), ElementsAre("payload"));
}

TEST_F(StageChecks, WarnsOfARayPayloadThatNoShaderSends) {
    const auto writeStage = [&](const char* name, std::string_view payload) {
        write(name, formatText("#version 460\n#extension GL_EXT_ray_tracing : require\n{}\nvoid main() {{}}", payload));
    };
    writeStage("p.rgen", "layout(location = 0) rayPayloadEXT vec3 colour;");
    writeStage("a.rchit", "layout(location = 0) rayPayloadInEXT vec3 colour;");
    writeStage("b.rchit", "layout(location = 2) rayPayloadEXT bool lit;");
    writeStage("p.rmiss", "layout(location = 0) rayPayloadInEXT bool lit;");
    EXPECT_THAT(warnings(), IsEmpty());
    replace("a.rchit", "vec3", "vec4");
    EXPECT_THAT(warnings(), ElementsAre("payload"));
}

TEST_F(StageChecks, EachCanBeAnErrorOrOff) {
    writePair({"layout(location = 1) out float n;"}, {"layout(location = 1) in float n;", "n"});
    const Ran ran = run("shaderkiln build . --severity unwritten-output=error");
    EXPECT_THAT(ran, testing::AllOf(FailsWith(1, "p.frag:2:31: error: "), FailsWith(1, "p.vert:2:32: note: ")));
    EXPECT_FALSE(exists("out"));
    EXPECT_THAT(warnings("--severity unwritten-output=error --severity unwritten-output=off"), IsEmpty());
    EXPECT_THAT(run("shaderkiln check . --severity unwriten=off"), FailsWith(2, "no message has the id 'unwriten'"));
    EXPECT_THAT(run("shaderkiln check . --severity payload"), FailsWith(2, "error, warning or off"));
}

TEST_F(StageChecks, ARefusalAndTheCompilersWarningsCanBeLowered) {
    writePair({std::string(unknownExtension)}, {"layout(location = 5) in float n;", "n"});
    EXPECT_THAT(warnings("--severity stage-mismatch=warning --severity extension=off"), ElementsAre("stage-mismatch"));
    build(". --severity stage-mismatch=off");
    EXPECT_THAT(run("spirv-val out/p/p.frag.spv"), Succeeds());
    EXPECT_THAT(run("shaderkiln check p.vert --severity extension=error"), FailsWith(1, "error: "));
    write("p.vert", vertexShader("", "nothing"));
    EXPECT_THAT(run("shaderkiln check p.vert --severity undeclared=off"), FailsWith(1, "[undeclared]"));
}

}  // namespace
}  // namespace shaderkiln::tests
