#include "tests/cmake/project.hpp"

namespace shaderkiln::tests {
namespace {

class Package : public CMakeProject {
protected:
    Package() { write("src/p.comp", computeShader()); }

    void declareWith(std::string_view acquisition) const {
        write("src/CMakeLists.txt", formatText("cmake_minimum_required(VERSION 3.22)\nproject(User NONE)\n{}\n"
                                               "add_shader_program(p SOURCES p.comp)\n",
                                               acquisition));
    }

    static constexpr std::string_view asSubdirectory = "add_subdirectory([[" SOURCE_FOLDER "]] shaderkiln)";
};

TEST_F(Package, WorksAfterItsInstallationHasMoved) {
    ASSERT_THAT(run(shellWord(CMAKE_EXECUTABLE) + " --install " + shellWord(BUILD_FOLDER) +
                    " --prefix first && mv first moved"),
                Succeeds());
    declareWith("find_package(Shaderkiln 0.1 REQUIRED)");
    ASSERT_THAT(cmake("-S src -B build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/moved\""), Succeeds());
    EXPECT_EQ(rebuild(), Names{"p"});
    EXPECT_THAT(read("build/build.ninja"), HasSubstr("moved/bin/shaderkiln"));
    EXPECT_THAT(run("moved/bin/shaderkiln-glslc -O src/p.comp"), Succeeds());
}

TEST_F(Package, AsASubdirectoryItBuildsTheCompilerFirstAndLeavesTheParentAlone) {
    declareWith(asSubdirectory);
    configure();
    EXPECT_THAT(read("build/CMakeCache.txt"),
                testing::AllOf(HasSubstr("CMAKE_BUILD_TYPE:STRING=\n"), Not(HasSubstr("GTest"))));
    EXPECT_THAT(run("ninja -C build -t commands p").out,
                testing::ContainsRegex("-o shaderkiln/bin/shaderkiln .*\n.*--name=p "));
}

TEST_F(Package, FetchContentCanUseAReadyCompiler) {
    declareWith("include(FetchContent)\nFetchContent_Declare(Shaderkiln SOURCE_DIR [[" SOURCE_FOLDER
                "]])\nFetchContent_MakeAvailable(Shaderkiln)");
    configure("-DSHADERKILN_EXECUTABLE=" + shellWord(BIN_FOLDER "/shaderkiln"));
    EXPECT_EQ(rebuild(), Names{"p"});
    EXPECT_THAT(log_, Not(HasSubstr("CXX")));
}

TEST_F(Package, ACrossBuildAsksForAHostCompiler) {
    declareWith(asSubdirectory);
    EXPECT_THAT(tryToConfigure("-DCMAKE_SYSTEM_NAME=Linux"), FailsWith(1, "SHADERKILN_EXECUTABLE"));
    configure("-DSHADERKILN_EXECUTABLE=" + shellWord(BIN_FOLDER "/shaderkiln"));
    EXPECT_EQ(rebuild(), Names{"p"});
}

}  // namespace
}  // namespace shaderkiln::tests
