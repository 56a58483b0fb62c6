#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Embed : public Workspace {
protected:
    /// Compiles and runs C++ that uses the program `name`, with `body` as its `main`.
    Ran use(const std::string& name, const std::string& body) const {
        write("use.cpp", formatText("#include <vulkan/vulkan_core.h>\n#include <cassert>\n#include <cstdio>\n#include "
                                    "<shaders/{}.hpp>\nint main() {{\n{}\n}}\n",
                                    name, body));
        return run(formatText("{} -std=c++17 -Wall -Wextra -Wpedantic -Werror -Iout/embed use.cpp {} -o use && ./use",
                              shellWord(CXX_EXECUTABLE), shellWord("out/embed/shaders/" + name + ".cpp")));
    }

    /// The same in C99, with these headers and all the generated C.
    Ran useInC(const std::vector<std::string>& names, const std::string& body) const {
        std::string text = "#include <assert.h>\n#include <stdio.h>\n#include <string.h>\n";
        for (const std::string& name : names) text += formatText("#include <shaders/{}.h>\n", name);
        write("use.c", text + formatText("int main(void) {{\n{}\nreturn 0;\n}}\n", body));
        return run(shellWord(C_EXECUTABLE) +
                   " -std=c99 -Wall -Wextra -Wpedantic -Werror -Iout/embed use.c $(find out/embed -name '*.c') -o use "
                   "&& ./use");
    }
};

TEST_F(Embed, HoldsEachVariantsModules) {
    write("p.vert", vertexShader());
    write("p.frag", fragmentShader("", "GAIN"));
    build(R"(p.vert p.frag --embed --permute GAIN=1.0,2.0 --permute 'TEXT="a\n",b??/')");
    const Ran ran = use("p", R"(
        assert(shaders::p::variants.size() == 4 && !shaders::p::findVariant({{"GAIN", "3.0"}}));
        const shaders::Module& module = shaders::p::findVariant({{"TEXT", "\"a\\n\""}, {"GAIN", "2.0"}})->modules[1];
        assert(module.stage == 0x10);
        std::fwrite(module.code, 1, module.codeSize, stdout);)");
    ASSERT_THAT(ran, Succeeds());
    const std::string file = readJson("out/p/manifest.json")["variants"][2]["modules"][1]["spirv"];
    EXPECT_EQ(ran.out, read("out/p/" + file));
    // An older standard library brings it along with the others.
    EXPECT_THAT(read("out/embed/shaders/p.hpp"), HasSubstr("#include <cstdint>"));
}

TEST_F(Embed, StructuresHaveTheBlocksLayouts) {
    write("p.comp", computeShader(R"(#extension GL_EXT_scalar_block_layout : require
        #extension GL_EXT_buffer_reference : require
        struct Light { vec3 position; bool on; mat2 turn; float tail; };
        layout(buffer_reference) buffer Node { int value; };
        layout(set = 1, binding = 2) uniform A { float x; vec3 v; float w[2][3]; mat3 m; Light lights[2]; dvec2 d; } a;
        layout(binding = 0, scalar) buffer B { float x; vec3 v[2]; layout(row_major) mat2x3 m; Light rest[]; } b;
        layout(push_constant) uniform C { layout(offset = 16) Node node; } c;
        layout(constant_id = 9) const bool fast = true;)"));
    build("p.comp --embed --embed-c --target-env=vulkan1.2");
    EXPECT_THAT(use("p", R"(
        using namespace shaders::p;
        static_assert(offsetof(blocks::a, w[1][0].value) == 80 && offsetof(blocks::a, m[2][1]) == 164);
        static_assert(offsetof(blocks::a, lights[1].tail) == 288 && sizeof(blocks::a) == 320);
        static_assert(offsetof(blocks::b, m[2]) == 44 && blocks::b::rest_offset == 52);
        static_assert(sizeof(blocks::b::rest_element) == 36 && sizeof(blocks::c) == 24);
        static_assert(bindings::a.set == 1 && bindings::a.binding == 2 && bindings::a.descriptorType == 6);
        static_assert(bindings::b.stages == 0x20 && constants::fast == 9);)"),
                Succeeds());
    EXPECT_THAT(useInC({"p"}, R"(
        typedef shaders_p_blocks_a A;
        assert(offsetof(A, w[1][0].value) == 80 && offsetof(A, m[2][1]) == 164);
        assert(offsetof(A, lights[1].tail) == 288 && sizeof(A) == 320);
        assert(offsetof(shaders_p_blocks_b, m[2]) == 44 && shaders_p_blocks_b_rest_offset == 52);
        assert(sizeof(shaders_p_blocks_b_rest_element) == 36 && sizeof(shaders_p_blocks_c) == 24);
        assert(shaders_p_bindings_a.set == 1 && shaders_p_bindings_a.descriptor_type == 6);
        assert(shaders_p_constants_fast == 9 && shaders_p_workgroups_comp.size[0] == 1);)"),
                Succeeds());
}

TEST_F(Embed, ListsWhatAPipelineLayoutNeedsWithVulkansValues) {
    write("p.vert", vertexShader(R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(location = 0) in mat2x3 turn;
        layout(location = 2, component = 2) in int late;
        layout(location = 2) in ivec2 early;
        layout(location = 3) in dvec4 wide[2];
        layout(location = 7) in f16vec2 small;
        layout(location = 8) in u16vec4 joints;
        layout(push_constant) uniform P { mat4 m; };
        layout(set = 1, binding = 3) uniform sampler2D t[4];)"));
    write("p.frag", fragmentShader(R"(layout(push_constant) uniform P { layout(offset = 64) float f; };
        layout(set = 1, binding = 3) uniform sampler2D t[4];
        layout(binding = 5) buffer B { float b; };)"));
    build("p.vert p.frag --embed --target-env=vulkan1.2");
    EXPECT_THAT(use("p", R"(
        const shaders::Variant& variant = shaders::p::variants[0];
        const VkFormat formats[] = {VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32_SINT,
            VK_FORMAT_R64G64B64A64_SFLOAT, VK_FORMAT_R64G64B64A64_SFLOAT, VK_FORMAT_R16G16_SFLOAT,
            VK_FORMAT_R16G16B16A16_UINT};
        const VkFormat* format = formats;
        for (const auto& input : variant.vertexInputs) {
            assert(VkFormat(input.format) == *format++);
            std::printf("%u:%u ", input.location, input.size);
        }
        for (const auto& range : variant.pushConstants) std::printf("%u+%u ", range.offset, range.size);
        assert(variant.pushConstants[1].stages == VK_SHADER_STAGE_FRAGMENT_BIT);
        assert(variant.bindings.size() == 2 && variant.bindings[0].descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
        assert(variant.bindings[1].set == 1 && variant.bindings[1].count == 4 && variant.bindings[1].stages == 0x11);)"),
                FailsWith(0, "0:12 1:12 2:12 3:32 5:32 7:4 8:8 0+64 64+4 "));
}

TEST_F(Embed, FindsNamedAndSparseVariantsAndDescribesTheirInterface) {
    write("p.comp", R"(#version 450
        layout(local_size_x = 8, local_size_y = 2, local_size_y_id = 5) in;
        layout(constant_id = 3) const int count = 2;
        layout(binding = 0) uniform sampler2D maps[count];
        layout(binding = 1) uniform Unused { float u; };
        layout(binding = 1) buffer Data { float d; } data;
        void main() { data.d = texture(maps[0], vec2(0.0)).x; })");
    build("p.comp --embed --variant plain --variant 'oit -DOIT' --permute FOG --exclude 'OIT,!FOG'");
    EXPECT_THAT(use("p", R"(
        using namespace shaders::p;
        assert(variants.size() == 3 && findVariant({}) == &variants[0] && findVariant({{"FOG", "1"}}) == &variants[1]);
        assert(findVariant("oit") == &variants[2] && variants[2].name == "oit" && !findVariant("other"));
        assert(findVariant("plain", {{"FOG", shaders::Define::undefined}}) == &variants[0]);
        assert(!findVariant("oit", {{"FOG", shaders::Define::undefined}}));
        static_assert(bindings::Unused.descriptorType == 6 && bindings::data.descriptorType == 7);
        static_assert(bindings::maps.countConstantId == 3 && bindings::data.countConstantId == shaders::notSpecialized);
        static_assert(workgroups::comp.size[0] == 8 && workgroups::comp.constantIds[1] == 5);
        assert(variants[0].modules[0].workgroup.size[1] == 2);
        assert(std::string_view(variants[0].bindings[1].name) == "data" && variants[0].bindings[1].descriptorType == 7);)"),
                Succeeds());
}

TEST_F(Embed, MakesNamesSafe) {
    write("2d-blur.comp",
          computeShader(
              "layout(binding = 0) uniform U { float new, new_, std, near, delete, padding20; vec4 v; } delete;"));
    build("2d-blur.comp --embed");
    EXPECT_THAT(use("2d-blur", "static_assert(offsetof(shaders::_2d_blur::blocks::delete_, near_) == 12);"),
                Succeeds());
}

TEST_F(Embed, CompilesBesideMacrosAndKeepsProgramsApart) {
    write(
        "p.comp",
        computeShader(R"(layout(constant_id = 0) const int SIZE_MAX = 4; layout(constant_id = 1) const float NEAR = 0.1;
        layout(binding = 0) uniform U { float slots, MVP; } GAME;)"));
    write("水.comp", computeShader());
    write("火.comp", computeShader());
    build(". --embed --embed-c");
    for (const char* header : {"p.h", "p.hpp"}) {
        const std::string name = formatText("out/embed/shaders/{}", header);
        write(name, "#define slots\n#define NEAR\n#define MVP 1\n#define GAME 2\n" + read(name));
    }
    EXPECT_THAT(use("p", "static_assert(shaders::p::constants::NEAR_ == MVP && shaders::p::defaults::SIZE_MAX_ == 4);"),
                Succeeds());
    EXPECT_THAT(
        useInC({"p", "水", "火"}, "assert(shaders_xe6xb0xb4_variant_count + shaders_xe7x81xab_variant_count == GAME);"),
        Succeeds());
}

TEST_F(Embed, StructuresAreAsLargeAsWhatIsUploaded) {
    write("p.vert", vertexShader(R"(#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Cell { float heat; };
        layout(binding = 0) uniform Sun { vec4 tint; float power; } sun;
        layout(push_constant) uniform Roots { Cell first; uint count; } roots;)"));
    write("p.frag", fragmentShader("layout(push_constant) uniform Start { uvec2 first; } start;"));
    build("p.vert p.frag --embed --embed-c --target-env=vulkan1.2");
    EXPECT_THAT(use("p", R"(using namespace shaders::p;
        static_assert(sizeof(blocks::sun) == 32 && sizeof(blocks::roots) == 12 && sizeof(blocks::start) == 12);
        assert(variants[0].pushConstants.size() == 1 && variants[0].pushConstants[0].size == 12);)"),
                Succeeds());
    EXPECT_THAT(useInC({"p"}, "assert(sizeof(shaders_p_blocks_sun) == 32 && sizeof(shaders_p_blocks_roots) == 12);"),
                Succeeds());
}

TEST_F(Embed, AStructureIsOneTypeForEachLayoutInAllPrograms) {
    const std::string types = "struct Tint { vec4 colour; }; struct Material { Tint tint; float gloss[2]; };\n";
    write("a.comp", computeShader(types + "layout(binding = 0) buffer A { Material one, all[]; } a;"));
    write("b.comp", computeShader(types + "layout(binding = 0) buffer B { uint n; Material few[2]; } b;"));
    write("c.comp", computeShader(types + "layout(binding = 0) uniform C { Material padded; } c;"));
    build(". --embed --embed-c");
    write("out/embed/shaders/a.hpp",
          "#include <type_traits>\n#include \"b.hpp\"\nusing Early = shaders::types::Material;\n#include \"c.hpp\"\n" +
              read("out/embed/shaders/a.hpp"));
    EXPECT_THAT(use("a", R"(using namespace shaders;
        static_assert(std::is_same_v<Early, a::types::Material> && std::is_same_v<Early, a::blocks::a::all_element>);
        static_assert(sizeof(Early) == 32 && sizeof(c::types::Material) == 48 && std::is_same_v<types::Tint, c::types::Tint>);)"),
                Succeeds());
    EXPECT_THAT(useInC({"a", "b"}, R"(shaders_a_blocks_a a = {0}; shaders_b_blocks_b b = {0};
        shaders_types_Material material = a.one;
        b.few[1] = material;
        assert(b.few[1].gloss[1] == 0);)"),
                Succeeds());
    EXPECT_THAT(useInC({"a", "c"}, "shaders_types_Material material;"), FailsWith(1, "has_several_layouts"));
}

TEST_F(Embed, UsesTheUsersOwnTypesAndChecksTheirSize) {
    write("p.comp", computeShader("struct S { vec3 v; }; layout(binding = 0) uniform U { vec3 w[2]; mat4 m; "
                                  "layout(row_major) mat4 rows; S s; } u;"));
    write("out/embed/maths.h",
          "#pragma once\ntypedef struct { float x, y, z; } V3;\ntypedef struct { float e[16]; } M4;\n");
    build("p.comp --embed --embed-c --embed-type vec3=V3 --embed-type mat4x4=M4 --embed-include maths.h");
    EXPECT_THAT(
        use("p", "shaders::p::blocks::u u{}; assert(u.w[1].value.z + u.m.e[15] + u.rows[3][3] + u.s.v.x == 0);"),
        Succeeds());
    EXPECT_THAT(useInC({"p"}, "shaders_p_blocks_u u = {0}; assert(u.w[1].value.z + u.m.e[15] + u.s.v.x == 0);"),
                Succeeds());
    build("p.comp --embed --embed-c --embed-type vec3=::M4 --embed-include maths.h");
    EXPECT_THAT(use("p", ""), FailsWith(1, "sizeof(::M4) == 12"));
    EXPECT_THAT(useInC({"p"}, ""), Succeeds());
    EXPECT_THAT(run("shaderkiln build p.comp --embed --embed-type 'vec3=V3;'"),
                FailsWith(2, "write it like vec3=glm::vec3"));
}

TEST_F(Embed, GivesConstantsRequirementsAndTheEntryPoint) {
    write(
        "p.comp",
        computeShader(R"(layout(constant_id = 3) const int steps = -4; layout(constant_id = 4) const double scale = 0.5;
        layout(constant_id = 5) const bool on = true; layout(constant_id = 6) const float gain = 2;)"));
    build("p.comp --embed --embed-c --entry-point start");
    EXPECT_THAT(use("p", R"(using namespace shaders::p;
        static_assert(defaults::steps == -4 && defaults::scale == 0.5 && sizeof defaults::on == 4 && defaults::gain == 2);
        assert(variants[0].constants[0].defaultBits == 0xFFFFFFFC && variants[0].constants[1].size == 8);
        assert(variants[0].requirements.apiVersion == VK_API_VERSION_1_0 && variants[0].layoutHash != 0);
        std::printf("%s %s", variants[0].entryPoint, variants[0].requirements.features[0].name);)"),
                FailsWith(0, "start shaderFloat64"));
    EXPECT_THAT(useInC({"p"}, R"(const KilnVariant* variant = shaders_p_variants;
        assert(shaders_p_defaults_steps == -4 && variant->constants[3].default_bits == 0x40000000);
        printf("%s %s", variant->entry_point, variant->requirements.features[0].name);)"),
                FailsWith(0, "start shaderFloat64"));
}

TEST_F(Embed, SeparatesWhatVariantsDeclareDifferently) {
    write("p.comp", computeShader("layout(binding = 0) uniform U { vec4 items[N]; } u;"));
    build("p.comp --embed --permute N=1,4");
    EXPECT_THAT(use("p", R"(
        static_assert(sizeof(shaders::p::variant0::blocks::u) == 16 && sizeof(shaders::p::variant1::blocks::u) == 64);
        static_assert(shaders::p::bindings::u.count == 1);)"),
                Succeeds());
}

TEST_F(Embed, CHasTheVariantsAndTheirInterface) {
    write("s/p.vert", vertexShader("layout(location = 3) in vec2 uv; layout(push_constant) uniform P { float f; };"));
    write("s/p.frag", fragmentShader("layout(binding = 2) uniform U { vec4 items[N]; } u;"));
    write("s/post/2d-blur.comp", computeShader("layout(binding = 0) buffer Only { float rest[N * 0 + 1], more[]; "
                                               "};\nlayout(binding = 1) buffer Empty { int all[]; };"));
    // Windows' command line cannot hold a byte that is not UTF-8.
    write("second.rsp", "--variant \"b -DTEXT=\\\"\xE9?\?/\\\"\"");
    build("s --embed-c --embed-namespace=game::gfx --variant a @second.rsp --permute N=1,4");
    EXPECT_FALSE(exists("out/embed/shaders/p.hpp"));
    const Ran ran = useInC({"p", "post/2d-blur", "p"}, R"(
        const KilnDefine four = {"N", "4"}, plain = {"TEXT", NULL}, text = {"TEXT", "\"\351?\?/\""};
        const KilnVariant* variant = game_gfx_p_find_variant("b", &four, 1);
        assert(game_gfx_p_variant_count == 4 && variant == &game_gfx_p_variants[3] && strcmp(variant->name, "b") == 0);
        assert(!game_gfx_p_find_variant("b", &plain, 1) && game_gfx_p_find_variant(NULL, &text, 1) == variant - 1);
        assert(variant->binding_count == 1 && variant->bindings[0].binding == 2 && variant->push_constants[0].size == 4);
        assert(variant->vertex_inputs[0].location == 3 && variant->vertex_inputs[0].format == 103);
        assert(sizeof(game_gfx_p_variant0_blocks_u) == 16 && sizeof(game_gfx_p_variant1_blocks_u) == 64);
        assert(game_gfx_post_2d_blur_blocks_Only_more_offset == 4 && sizeof(game_gfx_post_2d_blur_blocks_Empty_all_element) == 4);
        fwrite(variant->modules[1].code, 1, variant->modules[1].code_size, stdout);)");
    ASSERT_THAT(ran, Succeeds());
    const std::string file = readJson("out/p/manifest.json")["variants"][3]["modules"][1]["spirv"];
    EXPECT_EQ(ran.out, read("out/p/" + file));
}

TEST_F(Embed, TheNamespaceIsTheUsersChoice) {
    write("p.comp", computeShader("layout(binding = 0) uniform U { float w[2]; } u;"));
    build("p.comp --embed --embed-c --embed-namespace=game::gfx");
    write("out/embed/shaders/p.hpp", "int shaders();\n#include \"p.h\"\n" + read("out/embed/shaders/p.hpp"));
    EXPECT_THAT(use("p", R"(
        const game::gfx::Variant* variant = game::gfx::p::findVariant({});
        static_assert(sizeof(game::gfx::p::blocks::u) == sizeof(game_gfx_p_blocks_u));
        assert(variant->modules[0].translations.size() == 0);)"),
                Succeeds());
    for (const char* wrong : {"a:b", "a::", "class", "2d", "a-b"}) {
        EXPECT_THAT(run(formatText("shaderkiln build p.comp --embed --embed-namespace={}", wrong)),
                    FailsWith(2, "write it like game::shaders"));
    }
}

TEST_F(Embed, HoldsTheTranslations) {
    if (!CAN_TRANSLATE) GTEST_SKIP() << "needs SPIRV-Cross";
    write("p.frag", fragmentShader("layout(set = 1, binding = 4) uniform sampler2D t;", "texture(t, shade.xy).x"));
    build("p.frag --embed --embed-c --translate=essl");
    const std::string file = readJson("out/p/manifest.json")["variants"][0]["modules"][0]["translations"]["essl"];
    EXPECT_EQ(use("p", R"(
        const auto& essl = shaders::p::variants[0].modules[0].translations[0];
        assert(essl.language == "essl" && essl.resourceSlots[0].set == 1 && essl.resourceSlots[0].samplerBinding == 4);
        std::fputs(essl.text, stdout);)")
                  .out,
              read("out/p/" + file));
    EXPECT_EQ(useInC({"p"}, R"(
        const KilnTranslation* essl = shaders_p_variants[0].modules[0].translations;
        assert(essl->version == 300 && strcmp(essl->resource_slots[0].name, "frag_t") == 0);
        fputs(essl->text, stdout);)")
                  .out,
              read("out/p/" + file));
}

TEST_F(Embed, HoldsBytecodeOfAnyLength) {
    if (!CAN_TRANSLATE) GTEST_SKIP() << "needs SPIRV-Cross";
    write("p.frag", fragmentShader());
    write("metal", "#!/bin/sh\ntest $# = 1 || printf 'MTLB\\0\\377' >\"$3\"\n");
    ASSERT_THAT(run("chmod +x metal"), Succeeds());
    build("p.frag --embed --embed-c --translate=essl,msl --metal ./metal");
    const std::string bytes("MTLB\0\377", 6);
    EXPECT_EQ(use("p", R"(
        const auto& all = shaders::p::variants[0].modules[0].translations;
        assert(all[0].bytecode == nullptr && all[0].bytecodeFormat.empty() && all[1].bytecodeFormat == "metallib");
        std::fwrite(all[1].bytecode, 1, all[1].bytecodeSize, stdout);)")
                  .out,
              bytes);
    EXPECT_EQ(useInC({"p"}, R"(
        const KilnTranslation* msl = &shaders_p_variants[0].modules[0].translations[1];
        fwrite(msl->bytecode, 1, msl->bytecode_size, stdout);)")
                  .out,
              bytes);
}

}  // namespace
}  // namespace shaderkiln::tests
