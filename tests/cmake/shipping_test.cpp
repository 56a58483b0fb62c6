#include "tests/cmake/project.hpp"

namespace shaderkiln::tests {
namespace {

class CMakePack : public AnyGenerator {
protected:
    CMakePack() {
        write("src/lit.vert", vertexShader());
        write("src/lit.frag", fragmentShader("", "0.5"));
        write("src/more/a.comp", computeShader());
    }
};

TEST_P(CMakePack, IsWrittenOnlyWhenAProgramsBytesChange) {
    write("src/sub/CMakeLists.txt", "add_shader_program(a SOURCES ../more/a.comp)");
    declare(R"(add_shader_program(lit SOURCES lit.vert lit.frag DEBUG_INFO $<IF:$<CONFIG:Debug>,source,split>)
        add_subdirectory(sub)
        add_shader_pack(game PROGRAMS lit a OUTPUT packs/game.pack)
        add_shader_programs(more SOURCES more OUTPUT_DIRECTORY more PACK_FILE packs/more.pack)
        install_shader_program(game more lit DESTINATION share COMPONENT data))");
    configure();
    rebuild();
    const FileTimes before = times("build/packs");
    replace("src/lit.frag", "void", "/* A comment. */ void");
    EXPECT_EQ(rebuild(), Names{"lit"});
    EXPECT_THAT(log_, Not(HasSubstr("Writing shader pack")));
    EXPECT_EQ(times("build/packs"), before);

    replace("src/lit.frag", "0.5", "0.25");
    rebuild();
    EXPECT_NE(times("build/packs"), before);
    const FileBytes packs = contents("build/packs");
    remove("build/packs");
    rebuild();
    EXPECT_EQ(contents("build/packs"), packs);
    // So watching writes the same packs.
    remove("build/packs");
    build("--project build/shaderkiln-project.json");
    EXPECT_EQ(contents("build/packs"), packs);

    ASSERT_THAT(cmake("--install build --prefix installed"), Succeeds());
    EXPECT_EQ(run("ls installed/share | xargs").out, "game.pack lit more.pack\n");
    EXPECT_EQ(run("ls build/shaders/lit/*.debug.spv | wc -l").out, "2\n");
    ASSERT_THAT(run("shaderkiln unpack installed/share/game.pack -o unpacked"), Succeeds());
    EXPECT_EQ(contents("unpacked/lit"), contents("installed/share/lit"));
    EXPECT_EQ(contents("unpacked/a"), contents("build/sub/shaders/a"));
}

INSTANTIATE_FOR_GENERATORS(CMakePack);

using CMakeShipping = CMakeProject;

TEST_F(CMakeShipping, KeywordsMeanWhatTheOptionsDo) {
    write("src/p.vert", vertexShader("layout(location = 1) out float unread;"));
    write("src/p.frag", fragmentShader());
    write("src/main.c", "#include <shaders/p.h>\nint main(void) { return game_p_variants[0].module_count != 2; }\n");
    const std::string languages = CAN_TRANSLATE ? "essl msl21" : "";
    declare(formatText(R"(add_shader_program(p SOURCES p.vert p.frag OPTIMIZE size OPTIMIZE_ACROSS_STAGES KEEP_NAMES
            PEDANTIC_GLSL RELAXED_RULES $<CONFIG:Debug> DEBUG_INFO OFF EMBED_C EMBED_NAMESPACE game TRANSLATE_TO {})
        add_executable(main main.c)
        target_link_libraries(main PRIVATE p))",
                       languages),
            "C");
    configure();
    rebuild();
    EXPECT_THAT(run("build/main"), Succeeds());
    build(std::string("src/p.vert src/p.frag -Os --optimize-across-stages --keep-names") +
          (CAN_TRANSLATE ? " --translate=msl21,essl" : ""));
    EXPECT_EQ(contents("build/shaders"), contents("out"));
    const Json entry = readJson("build/shaderkiln-project.json")["programs"][0];
    EXPECT_EQ(entry["pedantic"], true);
    EXPECT_EQ(entry["relaxed_rules"], false);
}

TEST_F(CMakeShipping, EachConfigurationHasItsOwnPack) {
    generator_ = "Ninja Multi-Config";
    write("src/a.comp", computeShader("shared int x;", "x = 1;"));
    declare("add_shader_program(a SOURCES a.comp)\nadd_shader_pack(game PROGRAMS a)");
    configure();
    rebuild("--config Debug");
    rebuild("--config Release");
    EXPECT_GT(read("build/Debug/game.pack").size(), read("build/Release/game.pack").size());
    EXPECT_THAT(run("shaderkiln build --check --project build/shaderkiln-project-Release.json"), Succeeds());
}

TEST_F(CMakeShipping, APackOfManyProgramsHasAShortCommand) {
    write("src/a.comp", computeShader());
    declare(R"(foreach(number RANGE 1 20)
          add_shader_program(p${number} SOURCES a.comp OUTPUT_DIRECTORY "my shaders")
          list(APPEND programs p${number})
        endforeach()
        add_shader_pack(game PROGRAMS ${programs}))");
    configure();
    rebuild();
    EXPECT_THAT(run("ninja -C build -t commands game | tail -n 1").out, Not(HasSubstr("p20")));
    EXPECT_THAT(run("shaderkiln unpack build/game.pack -o unpacked"), Succeeds());
    EXPECT_TRUE(exists("unpacked/p20/manifest.json"));
}

TEST_F(CMakeShipping, RefusesAWrongCall) {
    const auto refusal = [&](const std::string& calls) {
        declare("add_shader_program(a SOURCES a.comp)\n" + calls);
        return tryToConfigure();
    };
    EXPECT_THAT(refusal("add_shader_pack(game a)"), FailsWith(1, "give PROGRAMS"));
    EXPECT_THAT(refusal("add_shader_pack(game PROGRAMS b)"), FailsWith(1, "\"b\" was not made"));
    EXPECT_THAT(refusal("add_shader_pack(x PROGRAMS a)\nadd_shader_pack(y PROGRAMS a)"),
                FailsWith(1, "\"a\" is in the pack"));
    EXPECT_THAT(refusal("add_shader_program(b SOURCES a.comp EMBED_C)"), FailsWith(1, "EMBED_C generates code"));
}

}  // namespace
}  // namespace shaderkiln::tests
