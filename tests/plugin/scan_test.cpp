#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Scan : public Workspace {
protected:
    Scan() {
        write("s/a.frag", fragmentShader("#if FOG\n#include \"fog.glsl\"\n#endif\n// #include \"comment.glsl\""));
        write("s/b.comp", computeShader("#include <noise.glsl>"));
        write("inc/fog.glsl", "#include \"noise.glsl\"\n");
        write("inc/noise.glsl", "\n");
    }

    Ran scan(const std::string& arguments) const {
        return run("shaderkiln scan s -Iinc --permute FOG=0,1 " + arguments);
    }
};

TEST_F(Scan, MakeRulesListTheFoldersOfFailedLookUps) {
    EXPECT_EQ(
        scan("-o o").out,
        "o/a/manifest.json: inc/fog.glsl inc/noise.glsl s s/a.frag\no/b/manifest.json: inc/noise.glsl s/b.comp\n");
}

TEST_F(Scan, JsonHasTheGraphOfEachVariant) {
    const Json variants = Json::parse(scan("--format json").out)["programs"][0]["variants"];
    EXPECT_EQ(variants[0]["modules"][0]["includes"], Json::array());
    EXPECT_EQ(variants[1]["modules"][0], Json::parse(R"({"stage": "frag", "source": "s/a.frag",
        "includes": ["inc/fog.glsl", "inc/noise.glsl"], "missing": ["s/fog.glsl"],
        "edges": [{"from": "inc/fog.glsl", "to": "inc/noise.glsl"}, {"from": "s/a.frag", "to": "inc/fog.glsl"}]})"));
}

TEST_F(Scan, GraphvizHasAnEdgeForEachInclude) {
    EXPECT_THAT(scan("--format dot").out, HasSubstr("\"inc/fog.glsl\" -> \"inc/noise.glsl\";"));
}

TEST_F(Scan, NamesTheAffectedPrograms) {
    EXPECT_EQ(scan("--affected ./inc/noise.glsl").out, "a\nb\n");
    EXPECT_EQ(scan("--affected \"$PWD/s/b.comp\"").out, "b\n");
    EXPECT_EQ(scan("--affected s/fog.glsl").out, "a\n");
    EXPECT_EQ(scan("--affected inc/comment.glsl").out, "");
    remove("inc/fog.glsl");
    EXPECT_EQ(scan("--affected inc/fog.glsl").out, "a\n");
    EXPECT_THAT(scan(""), FailsWith(1, "s/a.frag:3:"));
}

}  // namespace
}  // namespace shaderkiln::tests
