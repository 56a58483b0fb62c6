#include <cstdlib>

#include "plugin/base/system/files.hpp"
#include "plugin/base/text.hpp"
#include "plugin/emit/device/profile.hpp"
#include "plugin/emit/device/registry.hpp"
#include "tests/support/vulkan.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

struct NeedCase {
    /// Of the shader. One for a fragment shader goes with a vertex shader that needs nothing.
    std::string_view suffix;
    std::string_view options;
    /// GLSL's, without `GL_`.
    std::string_view extensions;
    std::string_view declarations;
    std::string_view code;
    /// The features, and then the extensions.
    std::string_view needs;
};

constexpr std::string_view for11 = "--target-env=vulkan1.1";
constexpr std::string_view for12 = "--target-env=vulkan1.2";
constexpr std::string_view for13 = "--target-env=vulkan1.3";

// clang-format off
constexpr auto needCases = std::to_array<NeedCase>({
    {"comp", "", "", "layout(binding = 0) buffer B { float x; };", "x = 1.0;", ""},
    {"comp", "", "", "layout(binding = 0) buffer B { float x; };", "if (x > 0.0 && false) x = float(double(x) / 3.0lf);", "shaderFloat64"},
    {"frag", "-O", "", "layout(binding = 0) buffer B { float x; }; float one(float unused) { return 1.0; }", "one(x)", ""},
    {"frag", "", "", "layout(binding = 0) buffer B { float x; };", "x", "fragmentStoresAndAtomics"},
    {"frag", "", "", "layout(binding = 0) readonly buffer B { float x; }; layout(binding = 1) buffer C { float y; };", "x", ""},
    {"vert", "", "", "layout(binding = 0, r32f) uniform image2D i;", "imageLoad(i, ivec2(0)).x", "vertexPipelineStoresAndAtomics"},
    {"vert", "", "ARB_shader_draw_parameters", "", "float(gl_DrawIDARB)", "VK_KHR_shader_draw_parameters"},
    {"vert", for11, "ARB_shader_draw_parameters", "", "float(gl_DrawIDARB)", "shaderDrawParameters"},
    {"comp", for12, "EXT_scalar_block_layout", "layout(binding = 0, scalar) buffer B { vec4 v; float x; vec2 w; };", "x = v.x;", ""},
    {"comp", "", "EXT_scalar_block_layout", "layout(binding = 0, scalar) buffer B { float x; vec3 v; };", "x = v.x;", "VK_KHR_relaxed_block_layout"},
    {"comp", for12, "EXT_scalar_block_layout", "layout(binding = 0, scalar) buffer B { float x; vec4 v; };", "x = v.x;", "scalarBlockLayout"},
    {"comp", for11, "EXT_scalar_block_layout", "layout(binding = 0, scalar) buffer B { vec3 v[]; };", "v[0] = v[1];", "scalarBlockLayout VK_EXT_scalar_block_layout"},
    {"frag", for12, "EXT_scalar_block_layout", "layout(binding = 0, std430) uniform U { float w[4]; };", "w[1]", "uniformBufferStandardLayout"},
    {"comp", for12, "EXT_buffer_reference EXT_scalar_block_layout", "layout(buffer_reference, scalar) buffer R { mat3 m; }; layout(push_constant) uniform P { R r; };", "r.m[0].x = 1.0;", "bufferDeviceAddress scalarBlockLayout"},
    {"comp", for13, "", "layout(local_size_y_id = 1) in;", "", "maintenance4"},
    {"comp", "", "EXT_shader_16bit_storage", "layout(binding = 0) buffer B { float16_t h; float x; };", "x = float(h);", "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess VK_KHR_16bit_storage VK_KHR_storage_buffer_storage_class"},
    {"comp", for12, "EXT_shader_atomic_int64 ARB_gpu_shader_int64", "shared uint64_t n;", "atomicAdd(n, 1ul);", "shaderInt64 shaderSharedInt64Atomics"},
    {"comp", for12, "EXT_shader_atomic_float", "layout(binding = 0) buffer B { float x; };", "atomicAdd(x, atomicExchange(x, 1.0));", "shaderBufferFloat32AtomicAdd shaderBufferFloat32Atomics VK_EXT_shader_atomic_float"},
    {"comp", for12, "KHR_shader_subgroup_arithmetic ARB_gpu_shader_int64 EXT_shader_subgroup_extended_types_int64", "shared int64_t n;", "n = subgroupAdd(n);", "shaderInt64 shaderSubgroupExtendedTypes"},
    {"comp", for12, "EXT_null_initializer", "shared int n = {};", "n++;", "shaderZeroInitializeWorkgroupMemory VK_KHR_zero_initialize_workgroup_memory"},
    {"comp", for12, "ARB_shader_clock", "shared uvec2 t;", "t = clock2x32ARB();", "shaderSubgroupClock VK_KHR_shader_clock"},
    {"comp", "", "", "layout(binding = 0) writeonly uniform image2D i;", "imageStore(i, ivec2(0), vec4(0.0));", "shaderStorageImageWriteWithoutFormat"},
    {"comp", for13, "", "layout(binding = 0) writeonly uniform image2D i;", "imageStore(i, ivec2(0), vec4(0.0));", ""},
    {"frag", for12, "EXT_nonuniform_qualifier", "layout(binding = 0) uniform sampler2D t[];", "texture(t[nonuniformEXT(int(shade.x))], shade.xy).x", "runtimeDescriptorArray shaderSampledImageArrayDynamicIndexing shaderSampledImageArrayNonUniformIndexing"},
    {"comp", for12, "", "layout(binding = 0) buffer B { vec4 v; } b[2]; layout(binding = 0, r32f) uniform image2D i[2];", "b[0].v = imageLoad(i[1], ivec2(0));", "mutableDescriptorType VK_EXT_mutable_descriptor_type"},
    {"comp", for12, "EXT_ray_query", "shared bool hit;", "rayQueryEXT query; hit = rayQueryProceedEXT(query);", "accelerationStructure rayQuery VK_KHR_acceleration_structure VK_KHR_deferred_host_operations VK_KHR_ray_query"},
});
// clang-format on

class DeviceNeeds : public Workspace {
protected:
    /// Builds it as the program `name`, and returns its requirements.
    Json buildCase(const std::string& name, const NeedCase& test) const {
        std::string declarations;
        for (const std::string_view extension : split(test.extensions, ' ')) {
            if (!extension.empty()) declarations += formatText("#extension GL_{} : require\n", extension);
        }
        declarations += test.declarations;
        const auto shader = test.suffix == "comp"   ? computeShader
                            : test.suffix == "vert" ? vertexShader
                                                    : fragmentShader;
        if (test.suffix == "frag") write(name + "/p.vert", vertexShader());
        write(formatText("{}/p.{}", name, test.suffix), shader(declarations, test.code));
        if (test.extensions == "EXT_ray_query") replace(name + "/p.comp", "450", "460");
        build(formatText("{0}/p.* --name {0} {1}", name, test.options));
        const std::string file = readJson("out/" + name + "/manifest.json")["variants"][0]["reflection"];
        return readJson(formatText("out/{}/{}", name, file))["requirements"];
    }
};

TEST_F(DeviceNeeds, FollowFromTheShippedModulesAndSatisfyTheValidationLayer) {
    for (size_t index = 0; index < needCases.size(); ++index) {
        const Json requirements = buildCase(formatText("case{}", index), needCases[index]);
        std::string needs;
        for (const char* list : {"features", "extensions"}) {
            for (const Json& name : requirements[list]) appendItem(needs, name.get<std::string>(), " ");
        }
        EXPECT_EQ(needs, needCases[index].needs) << "case " << index;
    }

#ifdef PIPELINE_SWEEP
    if (vulkanPrefix().empty()) GTEST_SKIP() << "the validation layer's part needs VULKAN_PREFIX";
    const Ran swept = run(
        formatText("shaderkiln pack out -o all.pack && {} {} all.pack", currentVulkan(), shellWord(PIPELINE_SWEEP)));
    EXPECT_THAT(swept, Succeeds());
    size_t valid = 0;
    for (const std::string_view line : split(swept.out, '\n')) {
        valid += line.starts_with("valid") ? 1 : 0;
        // docs/devices.md says why the layer cannot see these.
        if (line.starts_with("unnoticed")) {
            EXPECT_THAT(std::string(line), HasMatch("ArrayDynamicIndexing|accelerationStructure"));
        }
    }
    EXPECT_EQ(valid, needCases.size()) << swept.out;
#endif
}

TEST_F(DeviceNeeds, IncludeLimits) {
    const Json limits = buildCase("p", {"comp", for11, "KHR_shader_subgroup_vote", R"(
        layout(push_constant) uniform P { mat4 bones[5]; };
        layout(set = 2, binding = 0) uniform sampler2D maps[20];
        shared vec4 tile[100];)",
                                        "if (subgroupAny(true)) tile[0] = bones[0][0];"})["limits"];
    EXPECT_EQ(limits, Json::parse(R"({"maxBoundDescriptorSets": 3, "maxComputeSharedMemorySize": 1600,
        "maxComputeWorkGroupInvocations": 1, "maxComputeWorkGroupSize": [1, 1, 1], "maxDescriptorSetSampledImages": 20,
        "maxDescriptorSetSamplers": 20, "maxPerStageDescriptorSampledImages": 20, "maxPerStageDescriptorSamplers": 20,
        "maxPerStageResources": 20, "maxPushConstantsSize": 320, "subgroupSupportedOperations": 3,
        "subgroupSupportedStages": 32})"));
}

TEST_F(DeviceNeeds, ThatAProfileLacksAreErrorsAtTheirLines) {
    write("p.comp", R"(#version 450
        layout(local_size_x = 64, local_size_y = 64) in;
        layout(push_constant) uniform P { mat4 bones[5]; };
        shared float small;
        shared float tile[32768];
        void main() {
            tile[0] = small;
        #if PRECISE
            small = float(double(small) / 3.0lf);
        #endif
        })");
    build("p.comp --permute PRECISE=0,1");
    const Ran ran = run("shaderkiln check p.comp --permute PRECISE=0,1 --profile vulkan1.3");
    EXPECT_THAT(ran, FailsWith(1, "[profile]"));
    EXPECT_THAT(ran.err,
                HasMatch("p.comp:2:[0-9]+: error: a workgroup has 4096 invocations, but 'vulkan1.3' guarantees 128"));
    EXPECT_THAT(ran.err, HasMatch("p.comp:3:[0-9]+: error: the push constants take 320 bytes"));
    EXPECT_THAT(ran.err, HasMatch("p.comp:5:[0-9]+: error: the shared variables take 131076 bytes"));
    EXPECT_THAT(ran.err, HasMatch("p.comp:9:[0-9]+: error: this needs the feature shaderFloat64"));
    EXPECT_THAT(ran.err, HasSubstr("in 1 of 2 variants, first with PRECISE=1"));
}

TEST_F(DeviceNeeds, AreComparedWithAFileOfProfiles) {
    write("p.comp", computeShader("layout(push_constant) uniform P { mat4 bones[3]; double d; };"));
    write("devices.json", R"({
        "capabilities": {
            "doubles": {"features": {"VkPhysicalDeviceFeatures": {"shaderFloat64": true}}},
            "small": {"properties": {"VkPhysicalDeviceProperties": {"limits": {"maxPushConstantsSize": 160}}}},
            "large": {"properties": {"VkPhysicalDeviceProperties": {"limits": {"maxPushConstantsSize": 256}}}}},
        "profiles": {
            "either": {"api-version": "1.1.0", "capabilities": ["doubles", ["small", "large"]]},
            "desktop": {"api-version": "1.1.0", "profiles": ["either"], "capabilities": ["large"]}}})");
    const std::string command = "shaderkiln build p.comp --profile devices.json";
    EXPECT_THAT(run(command), FailsWith(1, "take 200 bytes, but 'either' guarantees 160"));
    EXPECT_THAT(run(command + " --profile-name desktop"), Succeeds());
    EXPECT_THAT(run(command + " --profile-name desktop --target-env vulkan1.2"), FailsWith(1, "needs Vulkan 1.2"));
    EXPECT_THAT(run(command + " --profile-name phone"),
                FailsWith(2, "no profile 'phone'; the file has either, desktop"));
    replace("devices.json", "true", "false");
    EXPECT_THAT(run(command + " --profile-name desktop"), FailsWith(1, "shaderFloat64"));
    write("devices.json", "{}");
    EXPECT_THAT(run(command), FailsWith(2, "Vulkan Profiles"));
    EXPECT_THAT(run(command + " --profile vulkan1.9"), FailsWith(2, "name a file, or one of vulkan1.0, vulkan1.1"));
}

/// Just enough of a reader for the registry's regular text.
class Registry : public testing::Test {
protected:
    void SetUp() override {
        if (vulkanPrefix().empty()) GTEST_SKIP() << "needs VULKAN_PREFIX";
        xml_ = readRequiredFile(vulkanPrefix() + "/share/vulkan/registry/vk.xml");
    }

    /// Each text that stands between the two.
    static std::vector<std::string_view> between(std::string_view text, std::string_view start, std::string_view end) {
        std::vector<std::string_view> found;
        for (size_t at = text.find(start); at != std::string_view::npos; at = text.find(start, at)) {
            at += start.size();
            found.push_back(text.substr(at, text.find(end, at) - at));
        }
        return found;
    }
    static std::string_view attribute(std::string_view element, std::string_view name) {
        const auto values = between(element.substr(0, element.find('>')), formatText(" {}=\"", name), "\"");
        return values.empty() ? "" : values.front();
    }

    /// The members of each structure of features, by its `VkStructureType`.
    std::map<uint32_t, std::vector<std::string_view>> featureStructures() const {
        std::map<std::string_view, uint32_t> numbers;
        for (const std::string_view owner : {"feature", "extension"}) {
            for (const std::string_view part :
                 between(xml_, formatText("<{} {}=", owner, owner == "feature" ? "api" : "name"),
                         formatText("</{}>", owner))) {
                for (const std::string_view item : between(part, "<enum", "/>")) {
                    const auto number =
                        parseInteger<uint32_t>(attribute(item, "extnumber").empty() ? attribute(part, "number")
                                                                                    : attribute(item, "extnumber"));
                    const auto offset = parseInteger<uint32_t>(attribute(item, "offset"));
                    if (number && offset)
                        numbers[attribute(item, "name")] = 1'000'000'000 + (*number - 1) * 1000 + *offset;
                    if (const auto value = parseInteger<uint32_t>(attribute(item, "value")))
                        numbers[attribute(item, "name")] = *value;
                }
            }
        }
        std::map<uint32_t, std::vector<std::string_view>> structures;
        for (const std::string_view type :
             between(xml_, "<type category=\"struct\" name=\"VkPhysicalDevice", "<type category=")) {
            const auto tags = between(type, "<member values=\"", "\"");
            if (tags.empty() ? !type.starts_with("Features\"") : !numbers.contains(tags.front())) continue;
            for (const std::string_view member : between(type, "<type>VkBool32</type>", "</member>"))
                structures[tags.empty() ? 0 : numbers[tags.front()]].push_back(between(member, "<name>", "<").front());
        }
        return structures;
    }

    std::string xml_;
};

TEST_F(Registry, AgreesOnWhatEnablesEachCapability) {
    const char* grammar = std::getenv("SPIRV_GRAMMAR");
    if (grammar == nullptr) GTEST_SKIP() << "needs SPIRV_GRAMMAR";
    const Json kinds = Json::parse(readRequiredFile(grammar))["operand_kinds"];
    size_t compared = 0;
    for (const Json& kind : kinds) {
        for (const Json& capability : kind["kind"] == "Capability" ? kind["enumerants"] : Json::array()) {
            const std::string name = capability["enumerant"];
            const auto ways = between(xml_, formatText("<spirvcapability name=\"{}\">", name), "</spirvcapability>");
            if (ways.empty()) continue;
            const vulkan::CapabilityNeed* ours =
                vulkan::findCapability(spv::Capability{capability["value"].get<uint32_t>()});
            ASSERT_NE(ours, nullptr) << name;
            ++compared;
            // Where there is just one way, and that is a feature, no use of the capability can do without it.
            const bool isFixed =
                between(ways[0], "<enable", ">").size() == 1 && !between(ways[0], "feature=", " ").empty();
            EXPECT_FALSE(isFixed && ours->name.empty()) << name;
            EXPECT_THAT(std::string(ways[0]), HasSubstr(formatText("{}\"", ours->name))) << name;
        }
    }
    EXPECT_GT(compared, 150U);
}

TEST_F(Registry, AgreesOnWhereEachFeatureIs) {
    const auto structures = featureStructures();
    size_t compared = 0;
    for (const vulkan::Feature& feature : vulkan::allFeatures()) {
        // The table may be ahead of the registry.
        if (!structures.contains(feature.place.structureType)) continue;
        ++compared;
        EXPECT_EQ(structures.at(feature.place.structureType).at(feature.place.index), feature.name);
        if (feature.corePlace.structureType == 0) continue;
        EXPECT_EQ(structures.at(feature.corePlace.structureType).at(feature.corePlace.index), feature.name);
    }
    EXPECT_GT(compared, 150U);
}

TEST_F(Registry, AgreesOnExtensions) {
    for (const std::string_view spirv : between(xml_, "<spirvextension name=\"", "</spirvextension>")) {
        const vulkan::Extension* ours = vulkan::findSpirvExtension(spirv.substr(0, spirv.find('"')));
        ASSERT_NE(ours, nullptr) << spirv;
        EXPECT_THAT(std::string(spirv), HasSubstr(formatText("extension=\"{}\"", ours->name)));
    }
    for (const vulkan::Extension& extension : vulkan::allExtensions()) {
        for (const std::string_view name : split(extension.dependencies, ' '))
            EXPECT_TRUE(name.empty() || name.starts_with("VK_VERSION") || vulkan::findExtension(name)) << name;
        if (extension.coreSince == vulkan::Extension::neverCore) continue;
        const std::string_view element =
            between(xml_, formatText("<extension name=\"{}\"", extension.name), "</").at(0);
        EXPECT_EQ(attribute(element, "promotedto"), formatText("VK_VERSION_1_{}", extension.coreSince))
            << extension.name;
    }
}

TEST_F(Registry, HasARoadmapThatReadsAsProfiles) {
    const std::string text = readRequiredFile(vulkanPrefix() + "/share/vulkan/registry/profiles/VP_KHR_roadmap.json");
    const DeviceProfile profile = readProfiles(text, "VP_KHR_roadmap_2024").at(0);
    EXPECT_TRUE(profile.guarantees({Need::Kind::Feature, "runtimeDescriptorArray"}));
    EXPECT_FALSE(profile.guarantees({Need::Kind::Feature, "shaderFloat64"}));
    EXPECT_TRUE(profile.guarantees({Need::Kind::Limit, "maxComputeWorkGroupSize", 256, 1}));
    EXPECT_TRUE(profile.guarantees({Need::Kind::Limit, "subgroupSupportedStages", 0x30}));
    EXPECT_FALSE(profile.guarantees({Need::Kind::Limit, "subgroupSupportedStages", 0x1}));
}

}  // namespace
}  // namespace shaderkiln::tests
