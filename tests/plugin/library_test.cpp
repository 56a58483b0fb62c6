#include <shaderkiln/program.hpp>

#include "plugin/build/spirv/job.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class CompilerLibrary : public Workspace {};

TEST_F(CompilerLibrary, GivesTheCommandLinesModulesAndTheirResources) {
    const std::string header =
        "layout(set = 1, binding = 2) uniform sampler2D t[3];\n"
        "layout(push_constant) uniform P { vec4 tint; } p;\n";
    write("p.vert", vertexShader());
    write("p.frag", fragmentShader("#include <r.glsl>", "texture(t[N], p.tint.xy).x"));
    write("inc/r.glsl", header);
    build("p.vert p.frag -Iinc -DN=2 --target-env=vulkan1.2 -g");

    const glsl::Program result = glsl::compileProgram(
        {{glsl::Stage::Fragment, "p.frag", read("p.frag")}, {glsl::Stage::Vertex, "p.vert", read("p.vert")}},
        {.target = glsl::Target::Vulkan12,
         .defines = {{"N", "2"}},
         .includeDirectories = {"inc"},
         .readInclude =
             [&](const std::string& name) { return name == "inc/r.glsl" ? std::optional(header) : std::nullopt; },
         .debugInfo = true,
         .recordOptions = true});
    ASSERT_EQ(result.stages.size(), 2U);
    EXPECT_EQ(result.stages[0].stage, glsl::Stage::Vertex);
    EXPECT_EQ(bytesOf(result.stages[1].spirv), read("out/p/p.frag.spv"));
    const glsl::reflection::Interface& fragment = result.stages[1].reflection;
    EXPECT_EQ(fragment.pushConstants->size, 16U);
    ASSERT_EQ(fragment.descriptors.size(), 1U);
    const glsl::reflection::Descriptor& t = fragment.descriptors[0];
    EXPECT_EQ(formatText("{} {} {}.{} {}", t.name, t.descriptorType, t.set, t.binding, t.array.at(0)),
              "t combined_image_sampler 1.2 3");
}

TEST_F(CompilerLibrary, CanBePedantic) {
    const glsl::Source source{glsl::Stage::Compute, "p.comp", computeShader("", "double middle = 0.5lF;")};
    EXPECT_TRUE(glsl::compileProgram({source}).succeeded);
    EXPECT_FALSE(glsl::compileProgram({source}, {.pedantic = true}).succeeded);
}

TEST_F(CompilerLibrary, OptimizesAsTheCommandLineDoes) {
    write("p.frag", fragmentShader("float twice(float x) { return x + x; }", "twice(shade.x)"));
    const auto optimized = [&](glsl::Optimization optimization) {
        return glsl::compileProgram({{glsl::Stage::Fragment, "p.frag", read("p.frag")}},
                                    {.optimization = std::move(optimization)});
    };
    build("p.frag -O");
    EXPECT_EQ(bytesOf(optimized({}).stages.at(0).spirv), read("out/p/p.frag.spv"));
    build("p.frag -Os --disable-pass=inline");
    EXPECT_EQ(bytesOf(optimized({glsl::Optimization::Goal::Size, {"inline"}}).stages.at(0).spirv),
              read("out/p/p.frag.spv"));
    EXPECT_THAT(optimized({.disabledPasses = {"fast"}}).diagnostics.at(0).message, HasSubstr("'fast' is no pass"));
}

TEST_F(CompilerLibrary, AsksItsResolverWithRequesterKindAndDepth) {
    std::vector<std::string> requests;
    glsl::Settings settings;
    settings.resolveInclude = [&](const glsl::IncludeRequest& request) -> glsl::Include {
        requests.push_back(formatText("{} {} {} {}", request.requester, request.name, request.quoted, request.depth));
        if (request.name == "locked") return {"", "it is locked"};
        return {"pak:" + request.name, request.name == "outer" ? "#pragma once\n#include <inner>" : "int found;"};
    };
    const glsl::Preprocessed result =
        glsl::preprocess({glsl::Stage::Compute, "p", "#include \"outer\"\n#include <outer>"}, settings);
    EXPECT_THAT(result.text, HasSubstr("int found;"));
    EXPECT_THAT(requests, ElementsAre("p outer true 1", "pak:outer inner false 2", "p outer false 1"));
    EXPECT_THAT(result.includes, ElementsAre("pak:outer", "pak:inner"));
    EXPECT_THAT(glsl::preprocess({glsl::Stage::Compute, "p", "#include <locked>"}, settings).diagnostics.at(0).message,
                HasSubstr("it is locked"));
}

TEST_F(CompilerLibrary, TakesTheSettingsOfTheDropIn) {
    write("p.vert", vertexShader("uniform sampler2D idle; uniform texture2D t; uniform sampler s; uniform U { float a; "
                                 "vec3 b; };\nlayout(location = 1) out vec2 spare;",
                                 "max(texture(sampler2D(t, s), spare).x, K)"));
    write("p.frag", fragmentShader("float alpha(float a) { if (a < 0) discard; return a; }", "alpha(shade.x)"));
    ASSERT_THAT(run("shaderkiln-glslang --target-env vulkan1.3 -DK=a -g -e start --sep main --glsl-version 460 --amb "
                    "--aml --scsb vert 7 "
                    "--rsb vert 2 --auto-sampled-textures --hlsl-offsets --iy --nan-clamp --lto --discard-is-terminate "
                    "p.vert p.frag"),
                Succeeds());
    glsl::Settings settings{.target = glsl::Target::Vulkan13, .defines = {{"K", "a"}}, .debugInfo = true};
    settings.entryPoint = "start";
    settings.forcedVersion = "460";
    settings.bindingShifts = {{glsl::ResourceKind::CombinedSampler, 7, glsl::Stage::Vertex}};
    settings.defaultSets = {{glsl::Stage::Vertex, 2}};
    settings.recordOptions = settings.autoMapBindings = settings.bindLikeGlslang = settings.autoMapLocations = true;
    settings.combineSamplers = settings.hlslOffsets = settings.invertY = settings.nanClamp = true;
    settings.trimVaryings = settings.discardTerminates = true;
    const glsl::Program program = glsl::compileProgram(
        {{glsl::Stage::Vertex, "p.vert", read("p.vert")}, {glsl::Stage::Fragment, "p.frag", read("p.frag")}}, settings);
    ASSERT_EQ(program.stages.size(), 2U);
    EXPECT_EQ(bytesOf(program.stages[0].spirv), read("vert.spv"));
    EXPECT_EQ(bytesOf(program.stages[1].spirv), read("frag.spv"));
    const glsl::reflection::Interface& vertex = program.stages[0].reflection;
    EXPECT_EQ(vertex.outputs.size(), 1U);
    EXPECT_EQ(vertex.descriptors.at(1).descriptorType, "combined_image_sampler");
    EXPECT_EQ(vertex.descriptors.at(2).members.at(1).offset, 4U);
}

TEST_F(CompilerLibrary, ReflectsAllOfAStage) {
    const std::string source =
        "#version 450\nlayout(local_size_x_id = 3, local_size_y = 2) in;\n"
        "layout(constant_id = 1) const int N = 4;\nstruct S { mat2 m; };\nshared float tile[8];\n"
        "layout(set = 1, binding = 2) readonly buffer B { int n; S items[]; } b;\n"
        "layout(push_constant) uniform P { layout(offset = 8) float k; };\nvoid main() { tile[N] = b.items[0].m[0].x; "
        "}";
    const glsl::reflection::Interface stage =
        glsl::compileProgram({{glsl::Stage::Compute, "p", source}}).stages.at(0).reflection;
    const glsl::reflection::Descriptor& buffer = stage.descriptors.at(0);
    EXPECT_EQ(formatText("{} {}.{} {} {}", buffer.name, buffer.set, buffer.binding, buffer.used, buffer.writable),
              "b 1.2 true false");
    const glsl::reflection::Member& items = buffer.members.at(1);
    EXPECT_EQ(
        formatText("{} {} {} {}", items.offset, items.array.at(0), items.arrayStride, items.members.at(0).matrixStride),
        "8 0 16 8");
    EXPECT_EQ(stage.pushConstants->members.at(0).offset, 8U);
    EXPECT_EQ(stage.workgroup->specializationIds[0], 3U);
    EXPECT_EQ(stage.workgroup->sharedMemory, 32U);
    EXPECT_THAT(stage.specializationConstants,
                testing::Contains(testing::FieldsAre("N", "int", 1U, testing::VariantWith<int64_t>(4), testing::_)));
}

TEST_F(CompilerLibrary, RefusesSettingsThatMakeNoSense) {
    std::array<glsl::Settings, 3> wrong;
    wrong[0].forcedVersion = "451";
    wrong[1].limits = "MaxNothing 1";
    wrong[2].spirvMinorVersion = 9;
    for (const glsl::Settings& settings : wrong) {
        EXPECT_EQ(glsl::compileProgram({{glsl::Stage::Compute, "p", computeShader()}}, settings).diagnostics.at(0).id,
                  "call");
    }
}

TEST_F(CompilerLibrary, ReportsErrorsWithTheirPlaces) {
    const glsl::Program result =
        glsl::compileProgram({{glsl::Stage::Compute, "p.comp", computeShader("#include \"none\"")}});
    EXPECT_FALSE(result.succeeded);
    EXPECT_THAT(result.stages, IsEmpty());
    ASSERT_EQ(result.diagnostics.size(), 1U);
    const glsl::Diagnostic& error = result.diagnostics.front();
    EXPECT_TRUE(error.isError);
    EXPECT_EQ(formatText("{}:{} {}", error.file, error.line, error.id), "p.comp:2 include");
    EXPECT_THAT(error.rendered, HasSubstr(error.message));
}

}  // namespace
}  // namespace shaderkiln::tests
