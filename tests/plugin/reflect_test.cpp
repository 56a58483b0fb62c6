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

TEST_F(Reflect, IsCompleteAfterOptimizing) {
    build("p.vert p.frag -O");
    EXPECT_EQ(reflection("out/p/manifest.json"), reflection("p.vert p.frag"));
}

TEST_F(Reflect, PrintsATable) {
    EXPECT_THAT(run("shaderkiln reflect .").out,
                testing::ContainsRegex("1 +2 +maps +sampler2D\\[4\\] +combined_image_sampler +4 +frag +frag\n"));
}

TEST_F(Reflect, RefusesANewerFormat) {
    write("new/manifest.json", R"({"format": 2})");
    EXPECT_THAT(run("shaderkiln reflect new"), FailsWith(2, "the format is 2"));
}

}  // namespace
}  // namespace shaderkiln::tests
