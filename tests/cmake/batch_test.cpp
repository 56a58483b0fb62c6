// The programs of a directory share one command, and still behave as if each had its own.

#include "plugin/base/text.hpp"
#include "tests/cmake/project.hpp"

namespace shaderkiln::tests {
namespace {

class Batch : public AnyGenerator {
protected:
    Batch() {
        write("src/inc/k.glsl", "#define K 1.0\n");
        for (const char* name : {"a", "b", "c"})
            write(formatText("src/s/{}.frag", name), fragmentShader("#include \"k.glsl\"", "K"));
    }

    void start(const std::string& more = "", std::string_view languages = "NONE") {
        declare(
            "set_shader_defaults(INCLUDE_DIRECTORIES inc)\n" +
                (more.empty() ? "foreach(p a b c)\nadd_shader_program(${p} SOURCES s/${p}.frag)\nendforeach()" : more),
            languages);
        configure();
        rebuild();
    }

    void expectGain(const std::string& module, int gain) const {
        EXPECT_THAT(listing(module), HasSubstr(formatText("%float {}", gain)));
    }

    static size_t countOf(const std::string& text, std::string_view part) {
        size_t count = 0;
        for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
        return count;
    }
};
INSTANTIATE_FOR_GENERATORS(Batch);

TEST_P(Batch, SavingByRenamingBuildsOnlyThatProgram) {
    start();
    write("src/s/.new", fragmentShader("", "4.0"));
    run("mv src/s/.new src/s/b.frag");
    EXPECT_EQ(rebuild(), Names{"b"});
    EXPECT_THAT(log_, Not(HasSubstr("Checking")));
}

TEST_P(Batch, NoticesOlderFilesFoldersAndLinks) {
    for (int gain = 2; gain <= 6; ++gain)
        write(formatText("old/{}/k.glsl", gain), formatText("#define K {}.0\n", gain));
    run("ln -s 4 old/link && touch -d 2001-01-01 old/*/* old/*");
    start();
    int gain = 2;
    for (const char* change :
         {"mv old/2/k.glsl src/inc", "mv src/inc gone && mv old/3 src/inc",
          "rm -r src/inc && ln -s ../old/link src/inc", "ln -sfn 5 old/link", "ln -sfn ../old/6 src/inc"}) {
        ASSERT_THAT(run(change), Succeeds());
        EXPECT_EQ(rebuild(), (Names{"a", "b", "c"})) << change;
        expectGain("build/shaders/a/a.frag.spv", gain++);
    }
}

TEST_P(Batch, AnErrorNeitherHidesNorBlocksTheOthers) {
    start();
    write("src/s/a.frag", fragmentShader("", "first"));
    write("src/s/b.frag", fragmentShader("", "5.0"));
    write("src/s/c.frag", fragmentShader("", "second"));
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Ran ran = tryToBuild();
        EXPECT_THAT(ran, Not(Succeeds()));
        EXPECT_THAT(ran.out + ran.err, testing::AllOf(HasSubstr("a.frag:5:"), HasSubstr("c.frag:5:")));
    }
    expectGain("build/shaders/b/b.frag.spv", 5);
    EXPECT_THAT(tryToBuild("--target b"), Succeeds());
    EXPECT_THAT(tryToBuild("--target c"), Not(Succeeds()));
}

TEST_P(Batch, AWarningInAHeaderIsShownOnce) {
    write("src/inc/k.glsl", formatText("{}\n#define K 1.0\n", unknownExtension));
    declare("foreach(p a b c)\nadd_shader_program(${p} SOURCES s/${p}.frag INCLUDE_DIRECTORIES inc)\nendforeach()");
    configure();
    const Ran ran = tryToBuild();
    EXPECT_EQ(countOf(ran.out + ran.err, "warning:"), 1U);
}

TEST_P(Batch, WaitsForADependencyThatIsAddedLater) {
    start(R"(add_shader_program(a SOURCES s/a.frag)
        add_shader_program(b SOURCES s/b.frag PREAMBLE "#include <late.glsl>" INCLUDE_DIRECTORIES ${CMAKE_BINARY_DIR}/gen)
        add_custom_command(OUTPUT gen/late.glsl COMMAND ${CMAKE_COMMAND} -E make_directory gen COMMAND ${CMAKE_COMMAND} -E touch gen/late.glsl)
        add_custom_target(late DEPENDS gen/late.glsl)
        add_dependencies(late a)
        add_dependencies(b late))");
    EXPECT_TRUE(exists("build/shaders/b/b.frag.spv"));
}

TEST_P(Batch, TwoTargetsCannotWriteOneFileDifferently) {
    const auto refusal = [&](const std::string& first, const std::string& second) {
        write("src/sub/CMakeLists.txt", second);
        declare("set_shader_defaults(INCLUDE_DIRECTORIES inc OUTPUT_DIRECTORY shaders)\n" + first +
                "\nadd_subdirectory(sub)");
        remove("build");
        configure();
        const Ran ran = tryToBuild();
        return ran.status == 0 ? "" : ran.out + ran.err;
    };
    write("src/sub/a.frag", fragmentShader("", "Q + 7.0"));
    write("src/s/a.frag", fragmentShader("", "Q"));
    const std::string flat = "add_shader_program(x SOURCES s/a.frag PERMUTATIONS Q=0,1 FLAT_OUTPUT)\n";
    EXPECT_THAT(refusal(flat + "add_shader_program(y SOURCES sub/a.frag PERMUTATIONS Q=0,1 FLAT_OUTPUT)", ""),
                HasSubstr("different modules"));
    EXPECT_THAT(refusal(flat, "add_shader_program(y SOURCES a.frag PERMUTATIONS Q=0,1 FLAT_OUTPUT)"),
                HasSubstr("also writes"));
    EXPECT_EQ(refusal(flat, "add_shader_program(y SOURCES ../s/a.frag PERMUTATIONS Q=0,1 FLAT_OUTPUT)"), "");
    EXPECT_THAT(refusal("add_shader_programs(x SOURCES s DEFINES Q=1 PACK_FILE x.pack)\nadd_shader_programs(y SOURCES "
                        "s DEFINES Q=2 PACK_FILE y.pack)",
                        ""),
                HasSubstr("also writes the folder"));
}

TEST_P(Batch, AShaderThatIsGoneIsNeitherKeptNorInstalled) {
    start(
        "add_shader_programs(all_of SOURCES s SINGLE MODULE_FILE bin/@dir@/@file@.spv)\ninstall_shader_program(all_of "
        "DESTINATION data)");
    run("mkdir src/s/new && mv src/s/a.frag src/s/new && rm src/s/b.frag");
    EXPECT_THAT(tryToBuild(), Succeeds());
    rebuild();
    ASSERT_THAT(cmake("--install build --prefix installed"), Succeeds());
    EXPECT_EQ(
        run("find installed build/bin -type f | sort | xargs").out,
        "build/bin/c.frag.spv build/bin/new/a.frag.spv installed/data/c.frag.spv installed/data/new/a.frag.spv\n");
}

TEST_P(Batch, DefaultsHoldForTheDirectoriesBelow) {
    write("src/sub/CMakeLists.txt", "set_shader_defaults(DEFINES EXTRA=4.0)\nadd_shader_program(b SOURCES b.frag)");
    write("src/sub/b.frag", fragmentShader("#include <k.glsl>", "K + EXTRA"));
    write("src/s/a.frag", fragmentShader("#ifdef EXTRA\n#error leaked\n#endif"));
    start(R"(set_shader_defaults(TARGET_ENV vulkan1.1 MODULE_FILE bin/@file@.spv)
        add_subdirectory(sub)
        add_shader_program(a SOURCES s/a.frag TARGET_ENV vulkan1.2))");
    EXPECT_THAT(listing("build/bin/b.frag.spv"), testing::AllOf(HasSubstr("%float 5"), HasSubstr("Version: 1.3")));
    EXPECT_THAT(listing("build/bin/a.frag.spv"), HasSubstr("Version: 1.5"));
}

TEST_P(Batch, OtherRulesCanDependOnTheModuleFiles) {
    start(
        R"(add_shader_programs(all_of SOURCES s/a.frag s/b.frag s/c.frag NAMED_VARIANTS x y -DY PERMUTATIONS A?=1,2 SEVERITIES unused-axis=off
          MODULE_FILE bin/@stem@-@variant@-@A@.@stage@.spv)
        get_target_property(modules all_of SHADER_MODULE_FILES)
        add_custom_command(OUTPUT joined DEPENDS all_of ${modules} COMMAND ${CMAKE_COMMAND} -E cat ${modules} > joined)
        add_custom_target(join ALL DEPENDS joined))");
    EXPECT_EQ(read("build/joined").size(), run("cat build/bin/*").out.size());
    EXPECT_EQ(contents("build/bin").size(), 18U);
}

TEST_P(Batch, CodeThatIncludesAModuleFollowsItInTheSameBuild) {
    write("src/main.c",
          "#include <stdint.h>\n#include <stdio.h>\n#include <A.h>\nint main(void) { fwrite(A, 1, sizeof A, stdout); "
          "}\n");
    // CMake foresees the second pattern, and learns the first from the build.
    for (const char* pattern : {"@stem:upper@.h", "A.h"}) {
        remove("build");
        declare(
            formatText(
                "add_shader_program(a SOURCES s/a.frag INCLUDE_DIRECTORIES inc MODULE_FILE gen/{} MODULE_TEMPLATE vn)\n"
                "add_executable(main main.c)\ntarget_link_libraries(main PRIVATE a)",
                pattern),
            "C");
        configure();
        for (const char* gain : {"2.0", "3.0", "4.0"}) {
            write("src/inc/k.glsl", formatText("#define K {}\n", gain));
            EXPECT_THAT(tryToBuild(), Succeeds());
            EXPECT_THAT(run("shaderkiln-glslc src/s/a.frag -Isrc/inc -o a.spv && build/main | cmp - a.spv"), Succeeds())
                << pattern << gain;
        }
        EXPECT_THAT(rebuild(), IsEmpty());
    }
}

TEST_P(Batch, SeveralTargetsFillOneHeader) {
    write("src/all.h.in", "@each@\nconst unsigned @stem@[] = {@words@};\n@end@\n");
    write("src/main.c", "#include <stdio.h>\n#include <all.h>\nint main(void) { fwrite(b, 1, sizeof b, stdout); }\n");
    start(R"(
        set_shader_defaults(INCLUDE_DIRECTORIES inc GATHER_FILES gen/all.h GATHER_TEMPLATES all.h.in)
        add_executable(main main.c)
        add_shader_program(a SOURCES s/a.frag)
        add_shader_program(b SOURCES s/b.frag MODULE_FILE $<TARGET_FILE_DIR:main>/@file@.spv)
        target_link_libraries(main PRIVATE a))",
          "C");
    write("src/s/b.frag", fragmentShader("", "7.0"));
    EXPECT_THAT(rebuild("--target main"), ElementsAre("b"));
    EXPECT_THAT(run("build/main | cmp - build/b.frag.spv"), Succeeds());

    // A header that lacked the one program would pass for the whole.
    write("src/s/b.frag", "broken");
    EXPECT_THAT(tryToBuild("--target main"), FailsWith(generator_ == "Ninja" ? 1 : 2, "waits for another target"));
}

TEST_P(Batch, ADirectoryThatIsGoneLeavesNoModules) {
    const std::string top = R"(
        set_shader_defaults(MODULE_FILE spv/@file@.spv)
        add_shader_program(a SOURCES s/a.frag)
    )";
    write("src/s/CMakeLists.txt", "add_shader_programs(more SOURCES a.frag b.frag)");
    start(top + "add_subdirectory(s)");
    EXPECT_THAT(contents("build/spv"), testing::SizeIs(2));
    start(top);
    EXPECT_THAT(contents("build/spv"), ElementsAre(testing::Key("a.frag.spv")));
}

TEST_P(Batch, DefaultsPlaceAGatheredFileForTheDirectoriesBelow) {
    write("src/all.in", "@each@@file@@end@");
    write("src/s/CMakeLists.txt", "add_shader_programs(more SOURCES a.frag b.frag)");
    start("set_shader_defaults(GATHER_FILES gen/all GATHER_TEMPLATES all.in)\nadd_subdirectory(s)");
    EXPECT_EQ(read("build/gen/all"), "a.fragb.frag");
}

TEST_P(Batch, AFolderMayBeGeneratedAndThenHasNoListOfModules) {
    start(R"(
        add_custom_command(OUTPUT made/g.frag
          COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/s/a.frag made/g.frag)
        add_custom_target(maker DEPENDS made/g.frag)
        add_shader_programs(found SOURCES s/b.frag ${CMAKE_BINARY_DIR}/made DEPENDS maker MODULE_FILE @file@.spv)
        add_shader_programs(listed SOURCES s/a.frag s/c.frag MODULE_FILE other/@file@.spv)
        file(GENERATE OUTPUT lists
          CONTENT "$<TARGET_PROPERTY:found,SHADER_MODULE_FILES> $<TARGET_PROPERTY:listed,SHADER_MODULE_FILES>"))");
    EXPECT_TRUE(exists("build/g.frag.spv"));
    EXPECT_THAT(read("build/lists"), HasMatch("^SHADER_MODULE_FILES-NOTFOUND .*/[ac].frag.spv;.*/[ac].frag.spv$"));
}

TEST_P(Batch, AWholeFolderCanBeEmbedded) {
    write("src/main.cpp",
          "#include <shaders/a.hpp>\n#include <shaders/b.h>\n"
          "int main() { return sizeof(shaders::a::blocks::u) + shaders_b_variant_count; }\n");
    write("src/s/a.frag", fragmentShader("layout(binding = 0) uniform U { vec4 x; } u;", "u.x.x"));
    start(
        "add_shader_programs(all_of SOURCES s EMBED EMBED_C)\nadd_executable(main "
        "main.cpp)\ntarget_link_libraries(main PRIVATE all_of)",
        "C CXX");
    EXPECT_EQ(run("build/main").status, 17);
    replace("src/s/a.frag", "vec4 x;", "vec4 x, y;");
    EXPECT_EQ(rebuild(), Names{"a"});
    EXPECT_EQ(run("build/main").status, 33);
}

TEST_P(Batch, CleanDeletesNothingThatNoBuildHasWritten) {
    const FileBytes mine = {
        {"a/manifest.json", "{}"}, {"a/a.frag.spv", "mine"}, {"b.frag.spv", "mine"}, {"game.pack", "mine"}};
    for (const auto& [name, bytes] : mine) write("build/shaders/" + name, bytes);
    declare(R"(add_shader_program(a SOURCES s/a.frag)
        add_shader_program(b SOURCES s/b.frag FLAT_OUTPUT)
        add_shader_pack(game PROGRAMS a OUTPUT shaders/game.pack))");
    configure();
    EXPECT_THAT(tryToBuild("--target clean"), Succeeds());
    EXPECT_EQ(contents("build/shaders"), mine);
}

}  // namespace
}  // namespace shaderkiln::tests
