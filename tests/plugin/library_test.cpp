#include <shaderkiln/compiler.hpp>

#include "plugin/spirv/job.hpp"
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

    const glsl::Result result = glsl::compile(
        {{glsl::Stage::Fragment, "p.frag", read("p.frag")}, {glsl::Stage::Vertex, "p.vert", read("p.vert")}},
        {.target = glsl::Target::Vulkan12,
         .defines = {{"N", "2"}},
         .includeDirectories = {"inc"},
         .readInclude =
             [&](const std::string& name) { return name == "inc/r.glsl" ? std::optional(header) : std::nullopt; },
         .debugInfo = true});
    ASSERT_EQ(result.modules.size(), 2U);
    EXPECT_EQ(bytesOf(result.modules[0].spirv), read("out/p/p.vert.spv"));
    const glsl::Module& fragment = result.modules[1];
    EXPECT_EQ(bytesOf(fragment.spirv), read("out/p/p.frag.spv"));
    EXPECT_EQ(fragment.pushConstantSize, 16U);
    EXPECT_THAT(fragment.resources, ElementsAre(testing::FieldsAre("t", "combined_image_sampler", 1U, 2U, 3U)));
}

TEST_F(CompilerLibrary, OptimizesAsTheCommandLineDoes) {
    write("p.frag", fragmentShader("float twice(float x) { return x + x; }", "twice(shade.x)"));
    const std::vector<glsl::Source> sources = {{glsl::Stage::Fragment, "p.frag", read("p.frag")}};
    build("p.frag -O");
    EXPECT_EQ(bytesOf(glsl::compileOptimized(sources).modules.at(0).spirv), read("out/p/p.frag.spv"));
    build("p.frag -Os --disable-pass=inline");
    const glsl::Result result = glsl::compileOptimized(sources, {}, {glsl::Optimization::Goal::Size, {"inline"}});
    EXPECT_EQ(bytesOf(result.modules.at(0).spirv), read("out/p/p.frag.spv"));
    EXPECT_THAT(glsl::compileOptimized(sources, {}, {.disabledPasses = {"fast"}}).diagnostics.at(0).message,
                HasSubstr("'fast' is no pass"));
}

TEST_F(CompilerLibrary, ReportsErrorsWithTheirPlaces) {
    const glsl::Result result = glsl::compile({{glsl::Stage::Compute, "p.comp", computeShader("#include \"none\"")}});
    EXPECT_FALSE(result.succeeded);
    EXPECT_THAT(result.modules, IsEmpty());
    ASSERT_EQ(result.diagnostics.size(), 1U);
    const glsl::Diagnostic& error = result.diagnostics.front();
    EXPECT_TRUE(error.isError);
    EXPECT_EQ(formatText("{}:{} {}", error.file, error.line, error.id), "p.comp:2 include");
    EXPECT_THAT(error.rendered, HasSubstr(error.message));
}

}  // namespace
}  // namespace shaderkiln::tests
