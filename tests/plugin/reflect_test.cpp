#include <random>

#include "plugin/emit/reflect/spirv_module.hpp"
#include "plugin/emit/reflect/spirv_reflection.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

constexpr std::string_view sharedBlock = R"(
struct Light { vec3 position; float radius; mat2x3 frame; };
layout(set = 0, binding = 0) uniform Scene {
    float time; vec3 eye; layout(row_major) mat4x3 view; float weights[3]; Light lights[2][2];
} scene;
layout(constant_id = 3) const int steps = -4;
)";

constexpr std::string_view computeResources = R"(#extension GL_EXT_buffer_reference : require
layout(constant_id = 4) const int count = 3;
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; float weight; };
layout(push_constant) uniform Push { Node head; } push;
layout(binding = 0) readonly buffer In { float values[]; } source;
layout(binding = 1, r32f) writeonly uniform image2D targets[count];
layout(binding = 2) uniform sampler2D spare[100];
layout(binding = 2) uniform sampler2D few[2];
shared vec3 corners[2];
shared float total;
shared float unused[100];
)";
constexpr std::string_view computeBody =
    "total = source.values[0] + push.head.next.weight + corners[1].x;"
    "imageStore(targets[0], ivec2(0), textureLod(few[0], vec2(total), 0.0));";

class Reflect : public Workspace {
protected:
    Reflect() {
        write("p.vert", vertexShader(std::string(sharedBlock) + R"(
            layout(location = 0) in vec3 position;
            layout(location = 1) in mat4 model;
            layout(location = 5) in uvec2 ids;
            layout(push_constant) uniform Near { vec4 tint; } front;)",
                                     "scene.time + front.tint.x"));
        write("p.frag", fragmentShader(std::string(sharedBlock) + R"(
            layout(set = 1, binding = 2) uniform sampler2D maps[4];
            layout(set = 1, binding = 3, std430) buffer Data { uint count; Light items[]; } data;
            layout(set = 2, binding = 0, rgba8) uniform image2D picture;
            layout(push_constant) uniform Far { layout(offset = 16) float fade; } back;)",
                                       "texture(maps[1], shade.xy).x + back.fade"));
    }

    Json reflection(const std::string& arguments) const {
        const Ran ran = run("shaderkiln reflect --format json " + arguments);
        EXPECT_THAT(ran, Succeeds());
        return Json::parse(ran.out)["programs"][0]["variants"][0]["reflection"];
    }
};

void expectSameMembers(const Json& ours, const Json& theirTypes, const std::string& theirType) {
    const Json& theirs = theirTypes.at(theirType).at("members");
    ASSERT_EQ(ours.size(), theirs.size());
    for (size_t index = 0; index < ours.size(); ++index) {
        for (const char* key : {"name", "offset", "array_stride", "matrix_stride"}) {
            EXPECT_EQ(ours[index].value(key, Json()), theirs[index].value(key, Json())) << ours[index]["name"] << key;
        }
        EXPECT_EQ(ours[index].value("row_major", false), theirs[index].value("row_major", false));
        if (ours[index].contains("members")) {
            expectSameMembers(ours[index]["members"], theirTypes, theirs[index]["type"]);
        } else {
            EXPECT_EQ(ours[index]["type"], theirs[index]["type"]);
        }
    }
}

TEST_F(Reflect, AgreesWithSpirvCross) {
    build("p.frag");
    const Json theirs = Json::parse(run("spirv-cross out/p/p.frag.spv --reflect").out);
    const Json ours = reflection("out/p");
    const std::map<std::string, std::string> lists = {{"uniform_buffer", "ubos"},
                                                      {"storage_buffer", "ssbos"},
                                                      {"combined_image_sampler", "textures"},
                                                      {"storage_image", "images"}};
    size_t compared = 0;
    for (const Json& set : ours["descriptor_sets"]) {
        for (const Json& binding : set["bindings"]) {
            const Json& expected = theirs.at(lists.at(binding["descriptor_type"])).at(0);
            const Json& resource = binding["resources"][0];
            EXPECT_EQ(set["set"], expected["set"]);
            EXPECT_EQ(binding["binding"], expected["binding"]);
            EXPECT_EQ(resource.value("array", Json()), expected.value("array", Json()));
            EXPECT_EQ(resource.value("size", Json()), expected.value("block_size", Json()));
            if (resource.contains("members")) expectSameMembers(resource["members"], theirs["types"], expected["type"]);
            ++compared;
        }
    }
    EXPECT_EQ(compared, lists.size());
    expectSameMembers(ours["push_constants"][0]["members"], theirs["types"], theirs["push_constants"][0]["type"]);
    EXPECT_EQ(ours["specialization_constants"][0]["default"], theirs["specialization_constants"][0]["default_value"]);
}

TEST_F(Reflect, MergesStages) {
    const Json program = reflection("p.vert p.frag");
    const Json& scene = program["descriptor_sets"][0]["bindings"][0];
    EXPECT_EQ(scene["stages"], (Json{"vert", "frag"}));
    EXPECT_EQ(scene["used_by"], Json{"vert"});
    EXPECT_EQ(scene["resources"].size(), 1U);
    EXPECT_EQ(program["descriptor_sets"][1]["bindings"][0]["count"], 4);
    EXPECT_EQ(program["push_constants"][1]["offset"], 16);
    EXPECT_EQ(program["push_constants"][1]["size"], 4);
    EXPECT_EQ(program["specialization_constants"].size(), 1U);
}

TEST_F(Reflect, GivesVertexFormats) {
    const Json inputs = reflection("p.vert")["modules"][0]["inputs"];
    EXPECT_EQ(inputs[0]["format"], "r32g32b32_sfloat");
    EXPECT_EQ(inputs[1]["locations"], 4);
    EXPECT_EQ(inputs[2]["format"], "r32g32_uint");
}

TEST_F(Reflect, GivesTheWorkgroupSize) {
    write("c.comp",
          "#version 450\nlayout(local_size_x = 8, local_size_y = 4, local_size_y_id = 7) in;\nvoid main() {}\n");
    EXPECT_EQ(reflection("c.comp")["modules"][0]["workgroup"],
              Json::parse(R"({"size": [8, 4, 1], "specialization_ids": [null, 7, null]})"));
}

TEST_F(Reflect, GivesTransformFeedbackAndInputAttachments) {
    write("x.vert", vertexShader("layout(location = 1, xfb_buffer = 2, xfb_offset = 4) out vec3 kept;"));
    write("x.frag", fragmentShader("layout(binding = 0, input_attachment_index = 3) uniform subpassInput depth;"));
    const Json program = reflection("x.vert x.frag");
    EXPECT_EQ(program["modules"][0]["transform_feedback"],
              Json::parse(R"([{"name": "kept", "type": "vec3", "buffer": 2, "offset": 4, "stride": 16}])"));
    EXPECT_EQ(program["descriptor_sets"][0]["bindings"][0]["resources"][0]["input_attachment_index"], 3);
}

TEST_F(Reflect, GivesAccessFormatsReferencesAndWhatTheModuleNeeds) {
    write("c.comp", computeShader(computeResources, computeBody));
    const Json program = reflection("c.comp");
    const Json& bindings = program["descriptor_sets"][0]["bindings"];
    EXPECT_EQ(bindings[0]["resources"][0]["access"], "read");
    EXPECT_EQ(bindings[1]["resources"][0]["access"], "write");
    EXPECT_EQ(bindings[1]["resources"][0]["image_format"], "r32f");
    EXPECT_EQ(bindings[1]["count"], 3);
    EXPECT_EQ(bindings[1]["count_specialization_id"], 4);
    EXPECT_EQ(bindings[2]["count"], 2);
    ASSERT_EQ(program["buffer_references"].size(), 1U);
    EXPECT_EQ(program["buffer_references"][0]["alignment"], 8);
    EXPECT_EQ(program["buffer_references"][0]["members"][1]["offset"], 8);
    const Json& module = program["modules"][0];
    EXPECT_EQ(module["shared_memory_size"], 36);
    EXPECT_THAT(module["capabilities"], testing::Contains("Shader"));
    EXPECT_THAT(module["extensions"].dump(), HasSubstr("physical_storage_buffer"));
}

TEST_F(Reflect, ABindingThatIsUsedInTwoWaysIsMutable) {
    write("c.comp",
          computeShader("layout(binding = 0) buffer B { vec4 v; } b[2]; layout(binding = 0) uniform sampler2D t[2];",
                        "b[0].v = textureLod(t[1], vec2(0.0), 0.0);"));
    EXPECT_EQ(reflection("c.comp")["descriptor_sets"][0]["bindings"][0]["descriptor_type"], "mutable");
    EXPECT_THAT(run("shaderkiln check c.comp").err, Not(HasSubstr("warning")));
    // Only arrays are taken for a heap.
    write("c.comp", computeShader("layout(binding = 0) buffer B { vec4 v; }; layout(binding = 0) uniform sampler2D t;",
                                  "v = textureLod(t, vec2(0.0), 0.0);"));
    EXPECT_THAT(run("shaderkiln check c.comp"),
                FailsWith(0, "is both the combined_image_sampler 't' and the storage_buffer 'B'"));
}

TEST_F(Reflect, AStageHasOnePushConstantRangeAndItsShaderRecords) {
    const auto writeStage = [&](const char* name, std::string_view members, std::string_view rest = "") {
        write(name, formatText("#version 460\n#extension GL_EXT_ray_tracing : require\n"
                               "layout(push_constant) uniform P {{ {} }};\n{}\nvoid main() {{}}",
                               members, rest));
    };
    writeStage("r.rgen", "float a;");
    writeStage("r.rmiss", "float a;", "layout(shaderRecordEXT) buffer Record { float x; vec4 sky; };");
    writeStage("r.far.rmiss", "layout(offset = 16) vec2 b;");
    const Json program = reflection("r.rgen r.rmiss r.far.rmiss --target-env=vulkan1.2");
    ASSERT_EQ(program["push_constants"].size(), 1U);
    EXPECT_EQ(program["push_constants"][0]["size"], 24);
    EXPECT_EQ(program["push_constants"][0]["members"].size(), 2U);
    EXPECT_EQ(program["shader_records"][0]["size"], 32);
}

TEST_F(Reflect, ListsTheArraysInDescriptorHeaps) {
    write("c.comp", computeShader("#extension GL_EXT_descriptor_heap : require\n"
                                  "layout(descriptor_heap) uniform texture2D images[];\n"
                                  "layout(descriptor_heap, descriptor_stride = 32) uniform sampler samplers[];"));
    const Json heaps = reflection("c.comp --target-env=vulkan1.3")["descriptor_heaps"];
    EXPECT_EQ(heaps[0]["heap"], "resource");
    EXPECT_EQ(heaps[1]["heap"], "sampler");
    EXPECT_EQ(heaps[1]["stride"], 32);
}

TEST_F(Reflect, KnowsTensorsBanksAndStructuredHeaps) {
    write("c.comp", R"(#version 460
        #extension GL_ARM_tensors : require
        #extension GL_NV_push_constant_bank : require
        #extension GL_EXT_descriptor_heap : require
        #extension GL_EXT_structured_descriptor_heap : require
        layout(binding = 3) uniform tensorARM<float, 2> weights;
        layout(push_constant, bank = 1, member_offset = 16) uniform Late { vec2 shift; };
        samplerheap Samplers { sampler linear; } samplers;
        void main() {})");
    const Json program = reflection("c.comp --target-env=vulkan1.3");
    EXPECT_EQ(program["descriptor_sets"][0]["bindings"][0]["descriptor_type"], "tensor");
    EXPECT_EQ(program["descriptor_heaps"][0]["heap"], "sampler");
    EXPECT_EQ(program["push_constants"].size(), 0U);
    EXPECT_EQ(program["push_constant_banks"][0]["bank"], 1);
    EXPECT_EQ(program["push_constant_banks"][0]["offset"], 16);
}

TEST_F(Reflect, ShowsOneBlockOfLooseUniformsUnderTheRelaxedRules) {
    write("r.vert",
          "#version 450\nuniform vec4 place;\nout float shade;\nvoid main() { gl_Position = place; shade = 1.0; }");
    write(
        "r.frag",
        "#version 450\nuniform float gain;\nin float shade;\nout float color;\nvoid main() { color = gain * shade; }");
    const Json bindings = reflection("r.vert r.frag --relaxed-rules")["descriptor_sets"][0]["bindings"];
    ASSERT_EQ(bindings.size(), 1U);
    EXPECT_EQ(bindings[0]["descriptor_type"], "uniform_buffer");
    EXPECT_EQ(bindings[0]["stages"].size(), 2U);
    EXPECT_THAT(bindings[0].dump(), testing::AllOf(testing::HasSubstr("\"place\""), testing::HasSubstr("\"gain\"")));
    EXPECT_THAT(run("shaderkiln check r.vert r.frag --relaxed-rules"), Succeeds());
}

TEST_F(Reflect, AModuleGivesWhatItsSourceDoes) {
    write("c.comp", computeShader(computeResources, computeBody));
    for (const std::string source : {"p.vert", "p.frag", "c.comp"}) {
        build(source + " --single");
        Json expected = reflection(source);
        Json actual = reflection(formatText("out/{0}/{0}.spv", source));
        // SPIR-V has an alignment only on each access.
        for (Json& reference : expected["buffer_references"]) reference.erase("alignment");
        // Nor does it say that a block is std140.
        for (Json& set : expected["descriptor_sets"]) {
            for (Json& binding : set["bindings"]) binding["resources"][0].erase("padded_size");
        }
        EXPECT_EQ(Json::diff(expected, actual), Json::array()) << source;
    }
}

TEST_F(Reflect, ReadsAStrippedModuleOfEitherByteOrder) {
    build("p.frag -O");
    std::string swapped = read("out/p/p.frag.spv");
    for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
    write("module.bin", swapped);
    EXPECT_EQ(reflection("module.bin"), reflection("out/p/p.frag.spv"));
    EXPECT_THAT(run("shaderkiln reflect module.bin").out, HasMatch("1 +2 +_[0-9]+ +sampler2D\\[4\\]"));
}

TEST_F(Reflect, RefusesADamagedModule) {
    write("c.comp", computeShader(computeResources, computeBody));
    build("c.comp");
    const std::string module = read("out/c/c.comp.spv");
    write("text.spv", "#version 450");
    EXPECT_THAT(run("shaderkiln reflect text.spv"),
                FailsWith(2, "'text.spv' is no SPIR-V shader, or a damaged one: it does not start"));
    for (size_t size = 0; size < module.size(); size += 4) {
        EXPECT_THROW(reflectSpirv(wordsOfSpirvFile(module.substr(0, size))), Failure) << size;
    }

    std::mt19937 random(1);
    size_t refused = 0;
    for (int round = 0; round < 500; ++round) {
        std::vector<uint32_t> words = wordsOfSpirvFile(module);
        for (int change = 0; change < 3; ++change) words[random() % words.size()] = random() % 64;
        try {
            reflectSpirv(words);
        } catch (const Failure&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0U);
}

TEST_F(Reflect, ComputesSizesFromAModulesSpecializationConstants) {
    write("c.comp", R"(#version 450
        layout(local_size_x = 16, local_size_x_id = 0) in;
        layout(constant_id = 1) const int n = 3;
        layout(constant_id = 2) const bool wide = true;
        layout(binding = 0) uniform sampler2D maps[wide ? (n - 7) / -2 + n * n % 5 : 1];
        shared vec4 lanes[gl_WorkGroupSize.x << 1];
        void main() { lanes[gl_LocalInvocationIndex] = textureLod(maps[1], vec2(0.0), 0.0); })");
    build("c.comp --target-env=vulkan1.3");
    const Json module = reflection("out/c/c.comp.spv");
    EXPECT_EQ(module["descriptor_sets"][0]["bindings"][0]["count"], 6);
    EXPECT_EQ(module["modules"][0]["shared_memory_size"], 512);
    EXPECT_EQ(module["specialization_constants"].size(), 3U);
}

TEST_F(Reflect, AnOpenArrayOfDescriptorsIsOpenWhetherOrNotAVariableIndexesIt) {
    const std::string declaration =
        "#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 0) uniform sampler2D all[];";
    write("b.vert", vertexShader(declaration));
    for (const char* value : {"1.0", "texture(all[2], shade.xy).x", "texture(all[int(shade.x)], shade.xy).x"}) {
        write("b.frag", fragmentShader(declaration, value));
        const Json binding = reflection("b.vert b.frag")["descriptor_sets"][0]["bindings"][0];
        EXPECT_EQ(binding["count"], 0) << value;
        EXPECT_EQ(binding["resources"].size(), 1U) << value;
    }
    write("b.frag", fragmentShader("layout(binding = 0) uniform sampler2D all[];", "texture(all[2], shade.xy).x"));
    EXPECT_EQ(reflection("b.frag")["descriptor_sets"][0]["bindings"][0]["count"], 3);
}

TEST_F(Reflect, PushConstantRangesDoNotOverlap) {
    replace("p.frag", "layout(offset = 16) float fade;", "vec4 tint; float fade;");
    const Json ranges = reflection("p.vert p.frag")["push_constants"];
    ASSERT_EQ(ranges.size(), 1U);
    EXPECT_EQ(ranges[0]["stages"], (Json{"vert", "frag"}));
    EXPECT_EQ(ranges[0]["size"], 20);
    EXPECT_EQ(ranges[0]["blocks"].size(), 2U);
}

TEST_F(Reflect, IsCompleteAfterOptimizing) {
    build("p.vert p.frag -O");
    EXPECT_EQ(reflection("out/p/manifest.json"), reflection("p.vert p.frag"));
}

TEST_F(Reflect, PrintsATable) {
    EXPECT_THAT(run("shaderkiln reflect .").out,
                HasMatch("1 +2 +maps +sampler2D\\[4\\] +combined_image_sampler +4 +frag +frag\n"));
}

TEST_F(Reflect, RefusesANewerFormat) {
    write("new/manifest.json", R"({"format": 2})");
    EXPECT_THAT(run("shaderkiln reflect new"), FailsWith(2, "the format is 2"));
}

}  // namespace
}  // namespace shaderkiln::tests
