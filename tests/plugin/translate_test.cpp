#include <regex>
#include <set>

#include "plugin/base/digest.hpp"
#include "plugin/build/spirv/tools.hpp"
#include "tests/support/translate_workspace.hpp"

namespace shaderkiln::tests {
namespace {

TEST_F(Translate, GivesEachResourceASlotThatTheStagesShare) {
    const std::string camera = "layout(set = 0, binding = 7) uniform Camera { float zoom; } camera;";
    write("s/p.vert", vertexShader(camera + "layout(push_constant) uniform P { float f; } p;", "camera.zoom + p.f"));
    write("s/p.frag", fragmentShader(camera + R"(layout(set = 1, binding = 0) uniform sampler2D maps[2];
        layout(set = 2, binding = 1) uniform texture2D t; layout(set = 2, binding = 2) uniform sampler s;
        layout(set = 0, binding = 0) uniform sampler2D unused;)",
                                     "camera.zoom + texture(maps[1], shade.xy).x + texture(sampler2D(t, s), "
                                     "shade.xy).x + texelFetch(sampler2D(t, s), ivec2(0), 0).x"));
    build("s -O --translate=essl,glsl450 --translate=HLSL,msl,essl");
    EXPECT_THAT(slots(0, "essl"), ElementsAre("uniform_buffer 0 vert_Camera 0.7", "push_constants 0 vert_p"));
    EXPECT_THAT(slots(1, "essl"),
                ElementsAre("uniform_buffer 0 frag_Camera 0.7", "combined_sampler 0 frag_maps 1.0+1.0",
                            "combined_sampler 2 frag_t_s 2.1+2.2"));
    EXPECT_THAT(text(1, "glsl450"), HasSubstr("layout(binding = 2) uniform sampler2D frag_t_s"));
    EXPECT_THAT(slots(0, "hlsl"), ElementsAre("uniform_buffer 0 Camera 0.7", "push_constants 1 P"));
    EXPECT_THAT(slots(1, "hlsl"), ElementsAre("uniform_buffer 0 Camera 0.7", "texture 0 maps 1.0",
                                              "sampler 0 _maps_sampler 1.0", "texture 2 t 2.1", "sampler 2 s 2.2"));
    EXPECT_THAT(text(0, "hlsl"), HasSubstr("register(b1)"));
    EXPECT_THAT(text(1, "hlsl"), testing::AllOf(HasSubstr("t : register(t2)"), HasSubstr("s : register(s2)")));
    EXPECT_THAT(slots(1, "msl"), ElementsAre("uniform_buffer 0 camera 0.7", "texture 0 maps 1.0",
                                             "sampler 0 mapsSmplr 1.0", "texture 2 t 2.1", "sampler 2 s 2.2"));
    EXPECT_THAT(text(0, "msl"), HasSubstr("p [[buffer(1)]]"));
    EXPECT_THAT(text(1, "msl"),
                testing::AllOf(HasSubstr("t [[texture(2)]]"), HasSubstr("s [[sampler(2)]]"), HasSubstr(" main0(")));
    EXPECT_EQ(reflected(1, "msl")["entry_point"], "main0");
    EXPECT_THAT(run("shaderkiln reflect out/p"), FailsWith(0, "frag_t_s"));
}

TEST_F(Translate, ComputeShadersGetWhatTheirTargetLacks) {
    write("p.comp",
          computeShader(
              "layout(binding = 3) readonly buffer In { uint a[]; } i; layout(binding = 4) buffer Out { uint b; } o;",
              "o.b = i.a[0] + i.a.length() + gl_NumWorkGroups.x;"));
    build("p.comp --translate=essl,glsl,hlsl,msl");
    EXPECT_THAT(text(0, "essl"), StartsWith("#version 310 es"));
    EXPECT_EQ(reflected(0, "glsl")["version"], 430);
    EXPECT_THAT(slots(0, "hlsl"), ElementsAre("read_only_buffer 0 i 0.3", "storage_buffer 0 o 0.4",
                                              "workgroup_counts 0 SPIRV_Cross_NumWorkgroups"));
    EXPECT_THAT(text(0, "hlsl"), testing::AllOf(HasSubstr("i : register(t0)"), HasSubstr("o : register(u0)"),
                                                HasSubstr("register(b0)")));
    EXPECT_THAT(slots(0, "msl"), ElementsAre("storage_buffer 0 i 0.3", "storage_buffer 1 o 0.4",
                                             "buffer_sizes 25 spvBufferSizeConstants"));
    EXPECT_THAT(text(0, "msl"), HasSubstr("spvBufferSizeConstants [[buffer(25)]]"));
}

TEST_F(Translate, VaryingsMatchByNameAndQualifierWhateverTheSourceCallsThem) {
    write("s/p.vert", R"(#version 450
        layout(location = 1) out int outId; layout(location = 2) out A { vec2 uv; float w; } a; layout(location = 5) out float unread;
        void main() { outId = gl_VertexIndex; a.uv = vec2(outId); a.w = a.uv.x; unread = a.w; })");
    write("s/p.frag", R"(#version 450
        layout(location = 1) flat in int inId; layout(location = 2) in B { vec2 st; flat float q; } b; layout(location = 0) out vec4 c;
        void main() { c = vec4(inId, b.st, b.q); })");
    for (const char* options : {"", "-O", "-Os --optimize-across-stages --debug-info=split"}) {
        build(formatText("s --translate=essl300,glsl330 {}", options));
        for (const std::string declaration :
             {"flat {} int vert_out1;", "{} vec2 vert_out2_m0;", "flat {} float vert_out2_m1;"}) {
            const size_t gap = declaration.find("{}");
            EXPECT_THAT(text(0, "essl300"), HasSubstr(std::string(declaration).replace(gap, 2, "out"))) << options;
            EXPECT_THAT(text(1, "essl300"), HasSubstr(std::string(declaration).replace(gap, 2, "in"))) << options;
        }
    }
}

TEST_F(Translate, BothStagesHaveOneSignatureInHlsl) {
    write("s/p.vert", R"(#version 450
        layout(location = 0) out vec2 unread[2]; layout(location = 2) out float w; layout(location = 3) out vec4 wide;
        void main() { unread[gl_VertexIndex] = vec2(1); w = gl_VertexIndex; wide = vec4(w); gl_Position = wide; })");
    write("s/p.frag", R"(#version 450
        layout(location = 2) flat in float q; layout(location = 3) in vec3 narrow; layout(location = 0) out vec4 c;
        void main() { c = vec4(narrow, q) + gl_FragCoord; })");
    build("s --translate=hlsl --severity wider-output=off");
    constexpr std::string_view members =
        "{{\n    float2 {}[2] : TEXCOORD0;\n    nointerpolation float {} : TEXCOORD2;\n    float4 {} : TEXCOORD3;\n"
        "    float4 {} : SV_Position;\n}};";
    EXPECT_THAT(text(0, "hlsl"), HasSubstr(formatText(members, "unread", "w", "out_location3", "gl_Position")));
    EXPECT_THAT(text(1, "hlsl"),
                HasSubstr(formatText(members, "SPIRV_Cross_Unused0", "q", "in_location3", "gl_FragCoord")));
}

TEST_F(Translate, NoNameMeetsOneOfTheLanguage) {
    write("p.frag", fragmentShader(R"(layout(binding = 0) uniform U { float new, half3x2, rotate; } u;
        float frac(float x) { return -x; } float powr(float x) { return x + 1.0; })",
                                   "frac(u.new) + fract(u.half3x2) + powr(u.rotate)"));
    build("p.frag --translate=hlsl,msl");
    EXPECT_THAT(text(0, "hlsl"), testing::AllOf(HasSubstr("float frac_("), HasSubstr("frac(u_half3x2_)")));
    EXPECT_THAT(text(0, "msl"), testing::AllOf(HasSubstr("float powr_("), HasSubstr("float new_;"),
                                               HasSubstr("float rotate;"), HasSubstr("float frac(")));
}

TEST_F(Translate, WhatTheHostMustSupplyHasASlot) {
    write("p.vert", vertexShader("layout(binding = 0) uniform U { float f; } u; layout(location = 3) in mat2 m;",
                                 "u.f + m[1].x + gl_InstanceIndex"));
    build("p.vert --translate=hlsl,essl");
    EXPECT_THAT(slots(0, "hlsl"), ElementsAre("uniform_buffer 0 U 0.0", "draw_bases 1 SPIRV_Cross_VertexInfo"));
    EXPECT_THAT(text(0, "hlsl"),
                testing::AllOf(HasSubstr("SPIRV_Cross_VertexInfo : register(b1)"), HasSubstr(": TEXCOORD4;")));
    EXPECT_THAT(slots(0, "essl"), ElementsAre("uniform_buffer 0 vert_U 0.0", "draw_bases 0 SPIRV_Cross_BaseInstance"));

    write("p.comp", computeShader("layout(binding = 0, r32ui) uniform uimage2D heads;"
                                  "layout(binding = 1) buffer B { uint v; } b;",
                                  "b.v = imageAtomicAdd(heads, ivec2(0), 1u);"));
    build("p.comp --translate=msl");
    EXPECT_THAT(slots(0, "msl"),
                ElementsAre("image 0 heads 0.0", "storage_buffer 0 b 0.1", "image_atomics 1 heads_atomic 0.0"));
    EXPECT_THAT(text(0, "msl"), HasSubstr("heads_atomic [[buffer(1)]]"));
}

TEST_F(Translate, TheSlotsAreJustWhatTheTextBinds) {
    write("p.comp",
          computeShader(
              R"(layout(set = 1, binding = 0) uniform U { vec4 v; } u;
        layout(push_constant) uniform P { float weights[3]; } p;
        layout(set = 0, binding = 9) uniform sampler2D maps[2]; layout(set = 0, binding = 1) uniform texture2D t;
        layout(set = 0, binding = 2) uniform sampler s; layout(set = 0, binding = 3) uniform samplerBuffer texels;
        layout(set = 2, binding = 0, r32ui) uniform uimage2D counts; layout(set = 3, binding = 0) uniform sampler2D unused;
        layout(set = 2, binding = 1) readonly buffer In { vec4 all[]; } i; layout(set = 2, binding = 2) buffer Out { vec4 sum; } o;)",
              R"(o.sum = u.v * p.weights[1] + textureLod(maps[1], u.v.xy, 0) + textureLod(sampler2D(t, s), u.v.xy, 0) +
        texelFetch(texels, 1) + i.all[i.all.length() - 1] + imageAtomicAdd(counts, ivec2(gl_NumWorkGroups), 1u);)"));
    struct Spelling {
        const char* language;
        /// Finds each declaration, and takes out what `format` puts in order.
        const char* pattern;
        const char* format;
        std::map<std::string, std::string> spaces;
    };
    const std::vector<Spelling> spellings = {
        {"hlsl",
         R"((\w+)(\[\d+\])? : register\((\w)(\d+))",
         "$3 $4 $1",
         {{"uniform_buffer", "b"},
          {"push_constants", "b"},
          {"workgroup_counts", "b"},
          {"texture", "t"},
          {"read_only_buffer", "t"},
          {"sampler", "s"},
          {"storage_buffer", "u"},
          {"image", "u"}}},
        {"msl",
         R"((\w+) \[\[(buffer|texture|sampler)\((\d+)\))",
         "$2 $3 $1",
         {{"uniform_buffer", "buffer"},
          {"push_constants", "buffer"},
          {"storage_buffer", "buffer"},
          {"buffer_sizes", "buffer"},
          {"image_atomics", "buffer"},
          {"texture", "texture"},
          {"image", "texture"},
          {"sampler", "sampler"}}},
        {"glsl",
         R"(binding = (\d+).* (\w+)(\[\d+\])?[;\n])",
         "binding $1 $2",
         {{"uniform_buffer", "binding"},
          {"storage_buffer", "binding"},
          {"combined_sampler", "binding"},
          {"image", "binding"}}},
    };
    for (const char* options : {"", "-O"}) {
        build(formatText("p.comp --translate=hlsl,msl,glsl {}", options));
        for (const auto& [language, pattern, format, spaces] : spellings) {
            const std::string whole = text(0, language);
            const std::regex declaration(pattern);
            std::multiset<std::string> declared;
            for (std::sregex_iterator match(whole.begin(), whole.end(), declaration); match != std::sregex_iterator();
                 ++match)
                declared.insert(match->format(format));
            std::multiset<std::string> listed;
            for (const Json translation = reflected(0, language); const Json& slot : translation["slots"]) {
                if (const auto space = spaces.find(slot["kind"]); space != spaces.end())
                    listed.insert(
                        formatText("{} {} {}", space->second, slot["slot"].dump(), slot["name"].get<std::string>()));
            }
            EXPECT_GE(listed.size(), 7U);
            EXPECT_EQ(declared, listed) << whole;
        }
    }
}

TEST_F(Translate, AnArrayMayBeAsLongAsASpecializedWorkgroup) {
    write("p.comp", R"(#version 450
        #extension GL_EXT_debug_printf : require
        layout(local_size_x_id = 7) in; shared uint lanes[gl_WorkGroupSize.x * 2];
        void main() { lanes[gl_LocalInvocationIndex] = 1u; debugPrintfEXT("%u", lanes[0]); })");
    build("p.comp --translate=essl,hlsl,msl");
    for (const char* language : {"essl", "hlsl", "msl"}) {
        EXPECT_THAT(text(0, language), HasSubstr("#define SPIRV_CROSS_CONSTANT_ID_7"));
        EXPECT_THAT(text(0, language), Not(HasMatch("function_constant|debugPrintf")));
    }
}

TEST_F(Translate, HlslTakesTheModelThatTheCodeNeeds) {
    const std::string shadow =
        "layout(binding = 0) uniform sampler2DShadow s[2]; layout(binding = 1) uniform U { int k; };";
    write("p.frag", fragmentShader(shadow, "textureLod(s[1], shade.xyz, 0.0)"));
    build("p.frag --translate=hlsl");
    EXPECT_EQ(reflected(0, "hlsl")["version"], 50);
    write("p.frag", fragmentShader(shadow, "textureLod(s[k], shade.xyz, 0.0)"));
    build("p.frag --translate=hlsl");
    EXPECT_EQ(reflected(0, "hlsl")["version"], 51);
    write("p.frag", fragmentShader(shadow, "textureLod(s[1], shade.xyz, 2.0)"));
    EXPECT_THAT(run("shaderkiln build p.frag --translate=hlsl"), FailsWith(1, "a shadow sampler is read with a level"));
}

TEST_F(Translate, ResultsAreHashedCachedAndPacked) {
    write("p.frag", fragmentShader());
    build("p.frag --translate=msl --pack game.pack");
    const std::string name = Digest::of(text(0, "msl")).hex() + ".metal";
    EXPECT_EQ(variant()["modules"][0]["translations"]["msl"], name);
    EXPECT_EQ(build("p.frag --translate=msl -o again")["compiled"], 0);
    ASSERT_THAT(run("shaderkiln unpack game.pack -o unpacked"), Succeeds());
    EXPECT_EQ(contents("again"), contents("out"));
    EXPECT_EQ(contents("unpacked"), contents("out"));
    build("p.frag");
    EXPECT_FALSE(exists("out/p/" + name));
}

TEST_F(Translate, AnErrorNamesTheShaderAndTheFeature) {
    write("s/p.vert", vertexShader());
    const auto refusal = [&](std::string_view declarations, std::string_view value, const std::string& options) {
        write("s/p.frag", fragmentShader(declarations, value));
        const Ran ran = run("shaderkiln build s --translate=" + options);
        EXPECT_THAT(ran, FailsWith(1, "error: cannot translate to "));
        EXPECT_THAT(ran.err, HasMatch("s/p.frag:[0-9]+:[0-9]+: error"));
        return ran.err;
    };
    EXPECT_THAT(refusal("layout(binding = 0) uniform U { double d; };", "float(d)", "msl"), HasSubstr("Float64"));
    EXPECT_THAT(refusal("layout(binding = 0) uniform U { double d; };", "float(d)", "essl"), HasMatch("FP64|double"));
    EXPECT_THAT(refusal("layout(binding = 0) buffer B { float b; };", "b", "essl300"), HasSubstr("buffer"));
    EXPECT_THAT(refusal("", "bitCount(int(shade.x))", "essl300 --permute A=1"),
                testing::AllOf(HasSubstr("bitCount"), HasSubstr("with A=1")));
    EXPECT_THAT(refusal("#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 0) uniform sampler2D t[];",
                        "texture(t[int(shade.x)], shade.xy).x", "hlsl"),
                HasSubstr("RuntimeDescriptorArray"));
    write("g.geom", "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}");
    EXPECT_THAT(run("shaderkiln build g.geom --translate=msl"),
                FailsWith(1, "g.geom: error: cannot translate to MSL 3.0: geometry shaders"));
    EXPECT_FALSE(exists("out"));
    EXPECT_THAT(run("shaderkiln build s --translate=wgsl"), FailsWith(2, "choose essl, glsl, hlsl or msl"));
    EXPECT_THAT(run("shaderkiln build s --translate=essl100"), FailsWith(2, "essl300, essl310, essl320"));
    EXPECT_THAT(run("shaderkiln build s --translate=essl --target-env=opengl"), FailsWith(2, "starts from Vulkan's"));
}

TEST_F(Translate, AnErrorIsAtItsLineWhoeverFindsIt) {
    write("count.glsl", "int count(int bits) {\n    bits += 2;\n    return bitCount(bits);\n}\n");
    write("p.frag", R"(#version 450
        #extension GL_GOOGLE_include_directive : require
        #include "count.glsl"
        layout(binding = 0) uniform sampler2DShadow map;
        layout(location = 0) out vec4 color;
        void main() {
            color = gl_FragCoord;
            color.x += count(int(color.y));
            if (color.z > 0.5) color.y = textureGather(map, color.xy, 0.5).x;
            color.z += gl_PointCoord.x;
            color.w = float(double(color.x) * 0.1lf);
        })");
    for (const std::string options : {"", "-O", "-O --optimizer=spirv-tools"}) {
        if (options.ends_with("spirv-tools") && !hasToolsOptimizer()) continue;
        const auto refusal = [&](const char* language) {
            return run(formatText("shaderkiln build p.frag --translate={} {}", language, options));
        };
        EXPECT_THAT(refusal("glsl330"), FailsWith(1, "p.frag:9:"));
        EXPECT_THAT(refusal("hlsl"), FailsWith(1, "p.frag:10:"));
        EXPECT_THAT(refusal("msl"), FailsWith(1, "p.frag:11:"));
    }
    replace("p.frag", "textureGather(map, color.xy, 0.5).x", "1.0");
    replace("p.frag", "float(double(color.x) * 0.1lf)", "1.0");
    EXPECT_THAT(run("shaderkiln build p.frag --translate=glsl330"), FailsWith(1, "count.glsl:3:"));
}

TEST_F(Translate, OnlyTranslatingNeedsTheHelper) {
    write("p.frag", fragmentShader());
    EXPECT_THAT(run("cp \"$(command -v shaderkiln)\" alone && ./alone build p.frag -O --pack game.pack"), Succeeds());
    EXPECT_THAT(run("./alone build p.frag --translate=essl"),
                FailsWith(2, "built only where SPIRV-Cross is installed"));
}

}  // namespace
}  // namespace shaderkiln::tests
