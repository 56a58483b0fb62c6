#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/SPIRV/disassemble.h>
#include <glslang/StandAlone/DirStackFileIncluder.h>

#include <deque>
#include <sstream>
#include <thread>

#include "plugin/base/system/files.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

using glslang::TShader;

/// What the tour cannot show, because glslang does otherwise or words it otherwise.
class Libglslang : public Workspace {
protected:
    static bool parse(TShader& shader, const std::string& source, unsigned messages = EShMsgVulkanRules) {
        const char* text = source.c_str();
        const char* name = "a.frag";
        shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
        return shader.parse(GetDefaultResources(), 100, false, static_cast<EShMessages>(messages));
    }

    /// The module's bytes, or else the logger's messages.
    static std::string generate(const glslang::TIntermediate* stage, glslang::SpvOptions options = {}) {
        std::vector<unsigned> module;
        ::spv::SpvBuildLogger logger;
        glslang::GlslangToSpv(*stage, module, &logger, &options);
        return std::string(reinterpret_cast<const char*>(module.data()), 4 * module.size()) + logger.getAllMessages();
    }

    static std::string moduleOf(const std::string& source, const glslang::SpvOptions& options = {}) {
        TShader shader(EShLangFragment);
        parse(shader, source, EShMsgVulkanRules | EShMsgDebugInfo);
        return generate(shader.getIntermediate(), options);
    }
};

TEST_F(Libglslang, GivesTheOriginalsStatusesAndInterfacesAndPrintsNothing) {
    const Ran ran = run(GLSLANG_TOUR " >tour && tr -d '\\r' <tour");
    EXPECT_EQ(ran.out, readRequiredFile(SOURCE_FOLDER "/tests/hosts/glslang_tour.txt"));
    EXPECT_EQ(ran.err, "");
}

TEST_F(Libglslang, ReportsEveryLackOfMemory) {
    EXPECT_THAT(run(GLSLANG_WITHOUT_MEMORY), FailsWith(0, " refused, 0 wrong"));
}

TEST_F(Libglslang, GivesTheBytesOfTheDropInOnEveryThread) {
    const std::string source = fragmentShader("float twice(float x) { return x + x; }", "twice(shade.x)");
    write("a.frag", source);
    const auto rows = std::to_array<std::pair<std::string, glslang::SpvOptions>>({
        {"", {}},
        {"-g", {.generateDebugInfo = true}},
        {"-gVS", {.emitNonSemanticShaderDebugInfo = true, .emitNonSemanticShaderDebugSource = true}},
        {"-Os -g0", {.stripDebugInfo = true, .disableOptimizer = false, .optimizeSize = true}},
        {"-O", {.disableOptimizer = false, .optimizePerformance = true}},
    });
    std::array<int, rows.size()> matches{};
    std::vector<std::thread> threads;
    for (size_t row = 0; row < rows.size(); ++row) {
        EXPECT_THAT(run("shaderkiln-glslang -V a.frag " + rows[row].first), Succeeds());
        threads.emplace_back([&, row, expected = read("frag.spv")] {
            for (int round = 0; round < 40; ++round)
                matches[row] += moduleOf(source, rows[row].second) == expected ? 1 : 0;
        });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_THAT(matches, testing::Each(40));
}

TEST_F(Libglslang, AShaderServesManyProgramsWhichOutliveIt) {
    std::deque<glslang::TProgram> programs(3);
    {
        std::vector<TShader> shaders;
        ASSERT_TRUE(parse(shaders.emplace_back(EShLangFragment),
                          fragmentShader("layout(binding = 1) uniform U { float u; };", "u")));
        ASSERT_TRUE(parse(shaders.emplace_back(EShLangVertex), vertexShader()));
        shaders[0].setShiftUboBinding(4);
        programs[2].addShader(&shaders[1]);
        for (glslang::TProgram& program : programs) {
            program.addShader(&shaders[0]);
            ASSERT_TRUE(program.link(EShMsgDefault)) << program.getInfoLog();
        }
        ASSERT_TRUE(parse(shaders[0], fragmentShader(), EShMsgDefault));
    }
    EXPECT_TRUE(programs[0].mapIO() && programs[0].mapIO());
    std::vector<int> bindings;
    for (glslang::TProgram& program : programs) {
        program.buildReflection();
        bindings.push_back(program.getUniformBlockBinding(0));
    }
    EXPECT_THAT(bindings, ElementsAre(5, 1, 1));
    EXPECT_THAT(generate(programs[1].getIntermediate(EShLangFragment)), StartsWith("\x03\x02\x23\x07"));
    EXPECT_EQ(generate(programs[1].getIntermediate(EShLangFragment)),
              generate(programs[2].getIntermediate(EShLangFragment)));
}

TEST_F(Libglslang, SaysWhyThereIsNoModule) {
    EXPECT_THAT(moduleOf("#version 450\nvoid other() {}"), HasSubstr("main"));
    EXPECT_THAT(moduleOf("#version 450\nwrong"), HasSubstr("has not been parsed without errors"));
    TShader plain(EShLangFragment);
    ASSERT_TRUE(parse(plain, fragmentShader(), EShMsgDefault));
    EXPECT_THAT(generate(plain.getIntermediate()), HasSubstr("pass EShMsgSpvRules"));

    TShader vertex(EShLangVertex);
    ASSERT_TRUE(parse(vertex, vertexShader()));
    glslang::TProgram mixed;
    mixed.addShader(&vertex);
    mixed.addShader(&plain);
    EXPECT_FALSE(mixed.link(EShMsgDefault));
    EXPECT_THAT(mixed.getInfoLog(), HasSubstr("the same API"));

    glslang_program_t* empty = glslang_program_create();
    glslang_program_SPIRV_generate(empty, GLSLANG_STAGE_COUNT);
    EXPECT_THAT(glslang_program_SPIRV_get_messages(empty), HasSubstr("no such linked stage"));
    glslang_program_delete(empty);
}

TEST_F(Libglslang, RefusesWhatItCannotDo) {
    const auto logAfter = [](EShLanguage stage, unsigned messages, void (*setUp)(TShader&)) {
        TShader shader(stage);
        setUp(shader);
        return parse(shader, fragmentShader(), messages) ? "parsed" : std::string(shader.getInfoLog());
    };
    const auto nothing = [](TShader&) {};
    EXPECT_THAT(logAfter(EShLangFragment, EShMsgReadHlsl, nothing), HasSubstr("compiles only GLSL"));
    EXPECT_THAT(
        logAfter(EShLangFragment, 0, [](TShader& s) { s.setEnvInput(glslang::EShSourceHlsl, EShLangFragment, {}, 0); }),
        HasSubstr("compiles only GLSL"));
    EXPECT_THAT(logAfter(EShLangCount, 0, nothing), HasSubstr("no stage 14"));
    EXPECT_THAT(logAfter(EShLangFragment, 0, [](TShader& s) { s.setSourceEntryPoint("start"); }),
                HasSubstr("is 'main'"));
    EXPECT_THAT(logAfter(EShLangFragment, 0, [](TShader& s) { s.setOverrideVersion(451); }),
                HasSubstr("451 is not a version"));
    EXPECT_THAT(
        logAfter(EShLangFragment, 0,
                 [](TShader& s) { s.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetLanguageVersionCount); }),
        HasSubstr("from 1.0 to 1.6"));
}

TEST_F(Libglslang, SurvivesAnIncluderThatThrows) {
    struct : TShader::ForbidIncluder {
        IncludeResult* includeSystem(const char*, const char*, size_t) override { throw std::runtime_error(""); }
    } includer;
    const char* text = "#version 450\n#extension GL_GOOGLE_include_directive : enable\n#include <x>\n";
    TShader shader(EShLangFragment);
    shader.setStrings(&text, 1);
    EXPECT_FALSE(shader.parse(nullptr, 100, false, EShMsgDefault, includer));
    EXPECT_THAT(shader.getInfoLog(), StartsWith("ERROR: an exception"));
    EXPECT_TRUE(parse(shader, fragmentShader()));
    EXPECT_STREQ(shader.getInfoLog(), "");
}

TEST_F(Libglslang, FindsIncludesBesideTheChainAndThenInTheLastFolder) {
    write("first/a.glsl", "#error");
    write("last/a.glsl", "#include \"deep\\b.glsl\"\n");
    write("last/deep/b.glsl", "#include \"c.glsl\"\n#include \"d.glsl\"\n");
    write("last/c.glsl", "void main() {}\n");
    write("first/c.glsl", "#error");
    write("first/d.glsl", "");
    DirStackFileIncluder includer;
    includer.pushExternalLocalDirectory(path("first"));
    includer.pushExternalLocalDirectory(path("last"));
    const char* text = "#version 450\n#extension GL_GOOGLE_include_directive : enable\n#include \"a.glsl\"\n";
    TShader shader(EShLangFragment);
    shader.setStrings(&text, 1);
    EXPECT_TRUE(shader.parse(nullptr, 100, false, EShMsgDefault, includer)) << shader.getInfoLog();
    EXPECT_THAT(includer.getIncludedFiles(),
                ElementsAre(path("first/d.glsl"), path("last/a.glsl"), path("last/c.glsl"), path("last/deep/b.glsl")));
}

TEST_F(Libglslang, DebugInformationHasAnIncludeThatHoldsOnlyMacros) {
    write("macros.glsl", "#define NEVER_USED 1\n");
    DirStackFileIncluder includer;
    includer.pushExternalLocalDirectory(path("."));
    const char* text =
        "#version 450\n#extension GL_GOOGLE_include_directive : enable\n#include \"macros.glsl\"\nvoid main() {}";
    TShader shader(EShLangFragment);
    shader.setStrings(&text, 1);
    ASSERT_TRUE(shader.parse(nullptr, 100, false, EShMsgVulkanRules, includer));
    EXPECT_THAT(generate(shader.getIntermediate(),
                         {.emitNonSemanticShaderDebugInfo = true, .emitNonSemanticShaderDebugSource = true}),
                HasSubstr("NEVER_USED"));
}

TEST_F(Libglslang, CountsLinesInEachStringOfASavedFile) {
    const std::array strings = {"\xEF\xBB\xBF#version 450\r\n\r\n", "\r\nwrong;\r\n"};
    TShader shader(EShLangFragment);
    shader.setStrings(strings.data(), 2);
    EXPECT_FALSE(shader.parse(GetDefaultResources(), 100, false, EShMsgDefault));
    EXPECT_THAT(shader.getInfoLog(), StartsWith("ERROR: 1:2: "));
}

TEST_F(Libglslang, ListsInstructionsThatLackTheirOperands) {
    for (unsigned opcode = 0; opcode < 400; ++opcode) {
        std::ostringstream listing;
        ::spv::Disassemble(listing, {0x07230203, 0x10000, 0, 1, 0, 1U << 16U | opcode});
        EXPECT_THAT(listing.str(), StartsWith("// Module Version 10000"));
    }
}

}  // namespace
}  // namespace shaderkiln::tests
