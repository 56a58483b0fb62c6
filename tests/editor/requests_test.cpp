#include "tests/editor/editor.hpp"

namespace shaderkiln::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

constexpr std::string_view commonText = R"(#define SQUARE(x) ((x) * (x))
const int count = 2 + 2;
struct Light { vec3 place; float power; };
// Falls with the distance.
float falloff(float d) { return 1.0 / SQUARE(d); }
float falloff(vec3 d) { return falloff(length(d)); }
)";

constexpr std::string_view litText = R"(#version 450
#include "common.glsl"
layout(binding = 1) uniform Scene { float time; Light lights[count]; } scene;
layout(location = 0) out vec4 colour;
void main() {
    float sum = SQUARE(scene.time);
    for (int i = 0; i < count; ++i) {
        float inner = falloff(scene.lights[i].place);
        sum += inner * scene.lights[i].power;
    }
#ifdef FOG
    sum *= falloff(0.5);
#endif
    colour = vec4(mix(sum, 1.0, 0.5));
}
)";

class Requests : public Editor {
protected:
    Requests() {
        write("shaderkiln.json", R"({"format": 1, "programs": [
            {"sources": ["lit.frag"], "permutations": ["FOG"]}, {"sources": ["other.comp"]}]})");
        write("common.glsl", commonText);
        write("lit.frag", litText);
        write("other.comp", computeShader("#include \"common.glsl\"", "falloff(float(count));"));
        open("lit.frag");
    }

    std::vector<std::string> places(const std::string& method, std::string_view place) {
        return describe(request("textDocument/" + method, at("lit.frag", place)));
    }

    std::string hover(std::string_view place) {
        return request("textDocument/hover", at("lit.frag", place))["contents"]["value"];
    }

    /// Asks with `typed`, which has the cursor, in place of `before`.
    Json whileTyping(const std::string& method, std::string_view before, std::string typed) {
        const std::string place = typed;
        typed.erase(typed.find('|'), 1);
        type("lit.frag", before, typed);
        Json result = request("textDocument/" + method, at("lit.frag", place));
        open("lit.frag");
        return result;
    }

    std::vector<std::string> offered(std::string_view before, std::string typed) {
        const Json result = whileTyping("completion", before, std::move(typed));
        std::vector<std::string> labels;
        for (const Json& item : result["items"]) labels.push_back(item["label"]);
        return labels;
    }

    Json rename(std::string_view place, std::string_view name) {
        Json params = at("lit.frag", place);
        params["newName"] = name;
        return call("textDocument/rename", params);
    }
};

TEST_F(Requests, Definitions) {
    EXPECT_THAT(places("definition", "+= in|ner"), ElementsAre("lit.frag:8:inner"));
    EXPECT_THAT(places("definition", "< co|unt"), ElementsAre("common.glsl:2:count"));
    EXPECT_THAT(places("definition", ".pow|er"), ElementsAre("common.glsl:3:power"));
    EXPECT_THAT(places("definition", "Li|ght "), ElementsAre("common.glsl:3:Light"));
    EXPECT_THAT(places("definition", "= fall|off"), ElementsAre("common.glsl:6:falloff"));
    EXPECT_THAT(places("definition", "SQU|ARE"), ElementsAre("common.glsl:1:SQUARE"));
    EXPECT_THAT(places("definition", "(scene.ti|me)"), ElementsAre("lit.frag:3:time"));
    EXPECT_THAT(places("definition", "comm|on.glsl"), ElementsAre("common.glsl:1:"));
    EXPECT_THAT(places("definition", "mi|x"), IsEmpty());
}

TEST_F(Requests, ReferencesReachClosedShadersAndOtherVariants) {
    EXPECT_THAT(places("references", "< co|unt"), UnorderedElementsAre("common.glsl:2:count", "lit.frag:3:count",
                                                                       "lit.frag:7:count", "other.comp:4:count"));
    EXPECT_THAT(places("references", "SQU|ARE"),
                UnorderedElementsAre("common.glsl:1:SQUARE", "common.glsl:5:SQUARE", "lit.frag:6:SQUARE"));
    EXPECT_THAT(places("references", "float s|um"), Contains("lit.frag:12:sum"));
    EXPECT_THAT(places("references", "comm|on.glsl"),
                UnorderedElementsAre(StartsWith("lit.frag:2"), StartsWith("other.comp:2")));
    EXPECT_THAT(request("textDocument/documentHighlight", at("lit.frag", "in|ner")), testing::SizeIs(2));
}

TEST_F(Requests, Hover) {
    EXPECT_EQ(hover("float s|um"), "float sum");
    EXPECT_EQ(hover("< co|unt"), "const int count = 4");
    EXPECT_THAT(hover("SQU|ARE"), HasSubstr("((scene.time) * (scene.time))"));
    EXPECT_THAT(hover("scene.li|ghts"), HasSubstr("offset 16, size 64 (std140)"));
    EXPECT_THAT(hover("mi|x"), StartsWith("float mix(float, float, float)\n"));
    EXPECT_THAT(hover("|colour ="), HasSubstr("layout(location = 0) out vec4 colour"));
    open("common.glsl");
    EXPECT_THAT(request("textDocument/hover", at("common.glsl", "return fall|off")).dump(), HasSubstr("Falls with"));
    EXPECT_EQ(request("textDocument/hover", at("lit.frag", "1.|0")), nullptr);
}

TEST_F(Requests, CompletesWhatIsInScope) {
    const std::vector<std::string> within = offered("sum += inner * scene.lights[i].power;", "sum += |");
    EXPECT_THAT(within, IsSupersetOf({"inner", "i", "sum", "scene", "falloff", "Light", "SQUARE", "gl_FragCoord",
                                      "dFdx", "vec3"}));
    EXPECT_THAT(within, Not(Contains(testing::AnyOf("gl_VertexIndex", "EmitVertex", "gl_FragColor", "power"))));
    EXPECT_THAT(offered("colour = vec4(mix(sum, 1.0, 0.5));\n}", "if (su|"),
                AllOf(Contains("sum"), Not(Contains("inner"))));
    EXPECT_THAT(offered("colour =", "// su|\ncolour ="), IsEmpty());
}

TEST_F(Requests, CompletesMembersAndSwizzlesInHalfTypedCode) {
    EXPECT_THAT(offered("power;", "|"), Contains("inner").Times(0));
    EXPECT_THAT(offered("inner * scene.lights[i].power;", "2 * scene.lights[i].|"),
                UnorderedElementsAre("place", "power"));
    EXPECT_THAT(offered("inner * scene.lights[i].power;", "max(scene.lights.|"), ElementsAre("length"));
    const std::vector<std::string> swizzles = offered("[i].power;", "[0].place.z|");
    EXPECT_THAT(swizzles, IsSupersetOf({"x", "xyz", "rgb", "zy"}));
    EXPECT_THAT(swizzles, Not(Contains("w")));
}

TEST_F(Requests, CompletesLayoutsAndDirectives) {
    EXPECT_THAT(offered("binding = 1", "std140, se|"), AllOf(IsSupersetOf({"set", "binding"}), Not(Contains("vec3"))));
    EXPECT_THAT(offered("#ifdef FOG", "#ifdef SQ|"), AllOf(Contains("SQUARE"), Not(Contains("count"))));
    EXPECT_THAT(offered("#include", "#extension GL_|\n#include"), Contains("GL_EXT_ray_query"));
    write("parts/fog.glsl", "");
    EXPECT_THAT(offered("\"common.glsl\"", "\"|"), IsSupersetOf({"common.glsl", "parts/"}));
    EXPECT_THAT(offered("\"common.glsl\"", "\"parts/f|"), ElementsAre("fog.glsl"));
}

TEST_F(Requests, SignatureHelp) {
    const Json own = whileTyping("signatureHelp", "falloff(scene.lights[i].place);", "falloff(|");
    EXPECT_EQ(own["signatures"].at(1)["label"], "float falloff(vec3 d)");
    const Json builtIn = whileTyping("signatureHelp", "mix(sum, 1.0, 0.5));", "mix(max(1, 2), /* , */ |");
    EXPECT_THAT(builtIn["signatures"].at(0)["label"].get<std::string>(), HasSubstr(" mix("));
    EXPECT_EQ(builtIn["activeParameter"], 1);
    EXPECT_EQ(request("textDocument/signatureHelp", at("lit.frag", "|colour =")), nullptr);
}

TEST_F(Requests, Symbols) {
    const auto namesIn = [](const Json& symbols) {
        std::vector<std::string> names;
        for (const Json& symbol : symbols) names.push_back(symbol["name"]);
        return names;
    };
    EXPECT_THAT(namesIn(request("textDocument/documentSymbol", document("lit.frag"))),
                UnorderedElementsAre("Scene", "time", "lights", "scene", "colour", "main"));
    EXPECT_THAT(namesIn(request("workspace/symbol", {{"query", "FLF"}})), ElementsAre("falloff", "falloff"));
}

TEST_F(Requests, ARenameLeavesEveryVariantAsItWas) {
    build("--project shaderkiln.json -O -o before");
    open("common.glsl");
    Json params = at("common.glsl", "fall|off(float");
    params["newName"] = "fade";
    const Json edit = request("textDocument/rename", params);
    for (const char* name : {"common.glsl", "lit.frag", "other.comp"}) write(name, edited(name, edit));
    EXPECT_THAT(read("lit.frag"), AllOf(HasSubstr("fade(0.5)"), HasSubstr("falloff(scene")));
    build("--project shaderkiln.json -O -o after");
    EXPECT_EQ(contents("after"), contents("before"));
}

TEST_F(Requests, ARenameThatWouldChangeTheMeaningIsRefused) {
    EXPECT_THAT(rename("in|ner", "sum").dump(), HasSubstr("already in use"));
    EXPECT_THAT(rename("in|ner", "SQUARE").dump(), HasSubstr("already in use"));
    EXPECT_THAT(rename("in|ner", "vec3").dump(), HasSubstr("reserved"));
    EXPECT_THAT(rename("in|ner", "a b").dump(), HasSubstr("not an identifier"));
    EXPECT_THAT(rename("mi|x", "blend").dump(), HasSubstr("part of GLSL"));
    EXPECT_THAT(edited("lit.frag", rename("in|ner", "d")["result"]), HasSubstr("sum += d * "));
}

}  // namespace
}  // namespace shaderkiln::tests
