#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Variants : public Workspace {
protected:
    Variants() {
        write("mesh.vert", vertexShader());
        write("mesh.frag", fragmentShader("#ifdef FOG\n#define GAIN 2.0\n#else\n#define GAIN 1.0\n#endif", "GAIN"));
    }

    /// The name and the macros of each variant.
    std::vector<std::string> variantsIn(const std::string& folder = "out/mesh") const {
        const Json manifest = readJson(folder + "/manifest.json");
        std::vector<std::string> variants;
        for (const Json& variant : manifest["variants"]) {
            std::string& text = variants.emplace_back(variant.value("name", ""));
            for (const auto& macro : variant["defines"].items()) {
                appendItem(text, macro.key() + '=' + macro.value().get<std::string>(), " ");
            }
        }
        return variants;
    }

    std::vector<std::string> variantsFor(const std::string& options) const {
        build("mesh.vert mesh.frag " + options);
        return variantsIn();
    }

    std::string fragmentModule(size_t variant) const {
        return "out/mesh/" +
               readJson("out/mesh/manifest.json")["variants"][variant]["modules"][1]["spirv"].get<std::string>();
    }

    Ran refusal(const std::string& options) const { return run("shaderkiln build mesh.vert mesh.frag " + options); }
};

TEST_F(Variants, AnAxisCanLeaveItsMacroUndefinedEvenIfTheProgramDefinesIt) {
    EXPECT_THAT(variantsFor("--permute FOG -DFOG"), ElementsAre("", "FOG=1"));
    EXPECT_THAT(listing(fragmentModule(0)), HasSubstr("%float 1"));
    EXPECT_THAT(listing(fragmentModule(1)), HasSubstr("%float 2"));
    EXPECT_THAT(variantsFor("--permute 'Q?=LOW,HIGH'"), ElementsAre("", "Q=LOW", "Q=HIGH"));
}

TEST_F(Variants, ACommaInBracketsSeparatesNothing) {
    EXPECT_THAT(variantsFor("--permute 'T=vec2(1,2),{a[3,4]}'"), ElementsAre("T=vec2(1,2)", "T={a[3,4]}"));
    EXPECT_THAT(variantsFor("--permute 'T=(,a'"), ElementsAre("T=(", "T=a"));
}

TEST_F(Variants, RefusesValuesThatTheSourceCannotTellApart) {
    for (const char* variants :
         {"--permute FOG=0,1", "--permute 'FOG?=0,1'", "--variant 'a -DFOG=0' --variant 'b -DFOG=1'"})
        EXPECT_THAT(refusal(variants), FailsWith(1, "write '#if FOG' in place of '#ifdef FOG'")) << variants;
    EXPECT_THAT(refusal("--permute FOG=0,1 --severity always-defined-axis=warning"),
                FailsWith(0, "warning: the program"));

    const std::string test = "#if QUALITY == HIGH\n#endif";
    write("mesh.vert", vertexShader(test));
    for (const char* variants : {"--permute QUALITY=LOW,HIGH", "--permute QUALITY=0,HIGH", "--permute 'QUALITY?=HIGH'",
                                 "--variant 'a -DQUALITY=LOW' --variant 'b -DQUALITY=HIGH'"})
        EXPECT_THAT(refusal(variants), FailsWith(1, "as in '#define HIGH 1'")) << variants;
    write("mesh.vert", vertexShader("#define LOW 0\n#define HIGH 1\n" + test));
    EXPECT_EQ(refusal("--permute QUALITY=LOW,HIGH").err, "");
    write("mesh.vert", vertexShader("const TYPE one = TYPE(1);"));
    EXPECT_EQ(refusal("--permute TYPE=int,float").err, "");
}

TEST_F(Variants, WarnsOfAnAxisThatChangesNothing) {
    EXPECT_THAT(refusal("--permute FGO --warnings-as-errors"), FailsWith(0, "'FGO' [unused-axis]"));
    EXPECT_THAT(refusal("--permute FGO --severity unused-axis=error"), FailsWith(1, "[unused-axis]"));
    EXPECT_EQ(refusal("--permute FOG").err, "");
    write("mesh.vert", vertexShader("#if defined(FOG) && FOG > 1\n#endif\n#undef FOG"));
    EXPECT_EQ(refusal("--permute FOG=0,1").err, "");
}

TEST_F(Variants, ExclusionsLeaveCombinationsOut) {
    EXPECT_THAT(variantsFor("--permute FOG --permute UV --exclude 'FOG=1,!UV'"), ElementsAre("", "UV=1", "FOG=1 UV=1"));
    EXPECT_THAT(variantsFor("--permute 'Q?=1,2' --variant a --variant 'b -DB' --exclude Q,B"),
                ElementsAre("a", "a Q=1", "a Q=2", "b B=1"));
    EXPECT_THAT(refusal("--permute FOG --exclude '!FGO'"), FailsWith(2, "names 'FGO'"));
    EXPECT_THAT(refusal("--permute FOG --exclude FOG=0"), FailsWith(2, "to be '0'"));
    EXPECT_THAT(refusal("--permute FOG --exclude FOG --exclude '!FOG'"), FailsWith(2, "leave no variant"));
}

TEST_F(Variants, ANamedOneHasItsOwnOptionsAndFiles) {
    EXPECT_THAT(
        variantsFor("-O --target-spv=spv1.1 --variant plain --variant 'fog -DFOG=a b --target-env=vulkan1.1 -O0'"),
        ElementsAre("plain", "fog FOG=a b"));
    EXPECT_THAT(listing("out/mesh/mesh.plain.frag.spv"),
                testing::AllOf(HasSubstr("Version: 1.1"), Not(HasSubstr("OpName"))));
    EXPECT_THAT(listing("out/mesh/mesh.fog.frag.spv"),
                testing::AllOf(HasSubstr("Version: 1.3"), HasSubstr("OpName"), HasSubstr("%float 2")));
    EXPECT_THAT(variantsFor("--variant plain"), ElementsAre("plain"));
    EXPECT_FALSE(exists("out/mesh/mesh.fog.frag.spv"));

    EXPECT_THAT(refusal("--variant ../a"), FailsWith(2, "cannot name a variant"));
    EXPECT_THAT(refusal("--variant a --variant A"), FailsWith(2, "two variants"));
    EXPECT_THAT(refusal("--variant 'a --embed'"), FailsWith(2, "but not '--embed'"));
    EXPECT_THAT(refusal("--variant a --variant b $(seq -f '--permute A%g' 12)"), FailsWith(2, "8192 variants"));
}

TEST_F(Variants, TheProjectFileSaysAllOfIt) {
    write("shade.glsl", fragmentShader("#ifndef STAGE_FRAGMENT\n#error\n#endif"));
    write("mesh.vert", vertexShader("#ifdef STAGE_FRAGMENT\n#error\n#endif"));
    write("shaderkiln.json", R"({"format": 1, "programs": [{"name": "mesh",
        "sources": ["mesh.vert", {"file": "shade.glsl", "stage": "frag", "defines": ["STAGE_FRAGMENT"]}],
        "permutations": ["FOG", "UV"], "exclude": [{"FOG": "1", "UV": null}],
        "variants": [{"name": "plain"}, {"name": "oit", "defines": ["OIT"], "target_env": "vulkan1.1", "optimize": "none"}]}]})");
    build("");
    EXPECT_THAT(variantsIn(), ElementsAre("plain", "plain UV=1", "plain FOG=1 UV=1", "oit OIT=1", "oit OIT=1 UV=1",
                                          "oit OIT=1 FOG=1 UV=1"));
    EXPECT_EQ(build("")["compiled"], 0);
    replace("shaderkiln.json", "\"STAGE_FRAGMENT\"", "\"OTHER\"");
    EXPECT_THAT(run("shaderkiln build"), FailsWith(1, "shade.glsl:3"));
}

TEST_F(Variants, OneFileCanBeSeveralStages) {
    write("both.glsl", "#version 450\nvoid main() {\n#ifdef V\ngl_Position = vec4(0.0);\n#endif\n}\n");
    build("--source 'both.glsl --stage=vert -DV' --source 'both.glsl --stage=fragment'");
    EXPECT_THAT(listing("out/both/both.vert.spv"), HasSubstr("OpStore"));
    EXPECT_THAT(listing("out/both/both.frag.spv"), HasSubstr("Fragment"));

    write("trace.rgen", computeShader());
    build("trace.rgen --stage comp");
    EXPECT_THAT(listing("out/trace.rgen/trace.rgen.comp.spv"), HasSubstr("GLCompute"));
    EXPECT_THAT(run("shaderkiln build trace.rgen --stage pixel"), FailsWith(2, "'pixel' is no stage"));
}

TEST_F(Variants, APragmaGivesAStageToAFileWithoutOne) {
    write("stage.h", "#ifdef PASS\n#pragma shader_stage(compute)\n#endif\n");
    write("pass.glsl", computeShader("#include \"stage.h\""));
    build("pass.glsl -DPASS");
    EXPECT_TRUE(exists("out/pass/pass.comp.spv"));
    EXPECT_THAT(run("shaderkiln build pass.glsl"), FailsWith(2, "gives no stage"));
}

TEST_F(Variants, SingleMakesEachFileAProgram) {
    write("sub/mesh.comp.glsl", computeShader());
    build(". --single -o ../out");
    for (const char* module : {"mesh.vert/mesh.vert.spv", "mesh.frag/mesh.frag.spv", "sub/mesh.comp/mesh.comp.spv"}) {
        EXPECT_TRUE(exists(std::string("../out/") + module)) << module;
    }
}

TEST_F(Variants, AFlatLayoutNamesEveryModuleBesideTheFolders) {
    build("mesh.vert mesh.frag --flat --permute 'FOG?=a/b'");
    EXPECT_EQ(read("out/mesh.frag.spv"), read(fragmentModule(0)));
    EXPECT_EQ(read("out/mesh.FOG-a_b.frag.spv"), read(fragmentModule(1)));
    write("out/mine.frag.spv", read("out/mesh.frag.spv"));
    build("mesh.vert mesh.frag");
    EXPECT_EQ(run("ls out").out, "mesh\nmine.frag.spv\n");
}

TEST_F(Variants, ProgramsShareAFlatFileOnlyIfTheyAgreeOnIt) {
    write("shaderkiln.json", R"({"format": 1, "flat": true, "programs": [{"name": "a", "sources": ["mesh.frag"]},
        {"name": "b", "sources": ["mesh.frag"], "defines": ["UNREAD"]}]})");
    build("");
    replace("shaderkiln.json", R"("a", "sources": ["mesh.frag"])", R"("a", "sources": ["mesh.vert"])");
    build("--shard 1/2");
    EXPECT_TRUE(exists("out/mesh.frag.spv"));
    replace("shaderkiln.json", "mesh.vert", "mesh.frag");
    replace("shaderkiln.json", "UNREAD", "FOG");
    EXPECT_THAT(run("shaderkiln build"), FailsWith(2, "would write different modules to 'out/mesh.frag.spv'"));
}

TEST_F(Variants, MayDefineAgainAMacroThatHasNoValue) {
    write("p.comp", computeShader("#if RAYS\n#define RAYS\n#else\n#error\n#endif"));
    EXPECT_THAT(run("shaderkiln build p.comp -o out -DRAYS"), Succeeds());
    EXPECT_THAT(run("shaderkiln build p.comp -o out -DRAYS=1"), FailsWith(1, "already defined"));
}

}  // namespace
}  // namespace shaderkiln::tests
