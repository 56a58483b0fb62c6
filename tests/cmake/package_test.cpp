#include <filesystem>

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

    /// A project that builds a shader, and a user of each library.
    void declareFullUser(std::string_view acquisition) const {
        std::filesystem::copy(SOURCE_FOLDER "/tests/hosts", path("src"));
        write("src/CMakeLists.txt", formatText(R"(cmake_minimum_required(VERSION 3.22)
            project(User C CXX)
            {}
            add_shader_program(p SOURCES p.comp OPTIMIZE performance)
            find_package(Threads REQUIRED)
            add_executable(eight_threads eight_threads.c)
            target_link_libraries(eight_threads PRIVATE Shaderkiln::plugin Threads::Threads)
            add_executable(compile_one compile_one.cpp)
            target_link_libraries(compile_one PRIVATE Shaderkiln::compiler)
            add_executable(compile_one_static compile_one.cpp)
            target_link_libraries(compile_one_static PRIVATE Shaderkiln::compiler_static))",
                                               acquisition));
    }

    void expectFullUserToWork() {
        EXPECT_EQ(rebuild(), Names{"p"});
        EXPECT_THAT(listing("build/shaders/p/p.comp.spv"), HasSubstr("OpEntryPoint GLCompute"));
        EXPECT_THAT(run("build/compile_one"), FailsWith(0, "magic 07230203, workgroup 8"));
        EXPECT_EQ(run("build/compile_one_static").out, run("build/compile_one").out);
        EXPECT_THAT(read("build/compile_one_static"), Not(HasSubstr("libshaderkiln-compiler")));
        const Ran threads = run("build/eight_threads");
        EXPECT_THAT(threads, FailsWith(0, "288 of 288 results match"));
        EXPECT_EQ(threads.err, "");
    }

    void expectInstallationToWork(const std::string& prefix) {
        declareFullUser("find_package(Shaderkiln 0.1 REQUIRED)");
        ASSERT_THAT(cmake("-S src -B build -G Ninja -DCMAKE_PREFIX_PATH=" + shellWord(path(prefix))), Succeeds());
        expectFullUserToWork();
        EXPECT_THAT(read("build/build.ninja"),
                    testing::AllOf(HasSubstr(prefix + "/bin/shaderkiln"), Not(HasSubstr(BUILD_FOLDER))));
        EXPECT_TRUE(exists(prefix + "/share/doc/shaderkiln/LICENSE"));
        const std::string compat = prefix + "/lib/shaderkiln/compat/";
        EXPECT_THAT(run(compat + "bin/glslc -S -o - src/p.comp"), FailsWith(0, "OpEntryPoint GLCompute"));
        for (const char* file : {"bin/glslangValidator", "lib/libshaderc.so.1", "lib/libshaderc_combined.a",
                                 "include/shaderc/shaderc.hpp"}) {
            EXPECT_TRUE(exists(compat + file)) << file;
        }
    }

    Ran pack(std::string_view generator) const {
        return run(formatText("{} --config {} -G {} -B \"$PWD\"", shellWord(CPACK_EXECUTABLE),
                              shellWord(BUILD_FOLDER "/CPackConfig.cmake"), generator));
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

TEST_F(Package, TheArchiveWorksWhereverItIsUnpacked) {
    ASSERT_THAT(pack("TGZ"), Succeeds());
    ASSERT_THAT(run("mkdir moved && tar -xf shaderkiln-*.tar.gz -C moved --strip-components=1"), Succeeds());
    expectInstallationToWork("moved");

    EXPECT_THAT(run(R"-(export PKG_CONFIG_PATH=$(dirname "$(find "$PWD/moved" -name shaderkiln.pc)")
        ${CC:-cc} $CFLAGS -std=c99 -Wall -Wextra -Wpedantic -Werror src/eight_threads.c -pthread $LDFLAGS \
            $(pkg-config --cflags --libs shaderkiln) &&
        LD_LIBRARY_PATH=$(pkg-config --variable=libdir shaderkiln) ./a.out)-"),
                FailsWith(0, "288 of 288"));
}

TEST_F(Package, FetchContentTakesTheArchiveAsItIs) {
    ASSERT_THAT(pack("TGZ"), Succeeds());
    ASSERT_THAT(run("mv shaderkiln-*.tar.gz kiln.tar.gz"), Succeeds());
    // From a directory beside the one that uses it.
    write("src/tools/CMakeLists.txt", formatText(R"(include(FetchContent)
        FetchContent_Declare(Shaderkiln URL [[file://{}]])
        FetchContent_MakeAvailable(Shaderkiln))",
                                                 path("kiln.tar.gz")));
    declareWith("add_subdirectory(tools)");
    configure("-Wno-dev");
    EXPECT_EQ(rebuild(), Names{"p"});
    EXPECT_THAT(read("build/build.ninja"), HasSubstr("shaderkiln-src/bin/shaderkiln"));
    EXPECT_THAT(read("build/CMakeCache.txt"), Not(HasMatch("CMAKE_C(XX)?_COMPILER")));
}

TEST_F(Package, TheDebianPackageHasAWorkingInstallation) {
    if (run("command -v dpkg-shlibdeps").status != 0) GTEST_SKIP() << "needs Debian's dpkg-dev";
    ASSERT_THAT(pack("DEB"), Succeeds());
    EXPECT_THAT(run("dpkg-deb --field shaderkiln_*.deb Depends").out, HasMatch("lib(std)?c\\+\\+"));
    ASSERT_THAT(run("dpkg-deb --extract shaderkiln_*.deb root"), Succeeds());
    EXPECT_FALSE(exists("root/usr/CMakeLists.txt"));
    expectInstallationToWork("root/usr");
}

/// These compile Shaderkiln again, so CTest leaves them to .ci/run.
class FetchedFromGit : public Package {
protected:
    /// Returns the CMake code that fetches a copy of the sources.
    std::string publishSources() const {
        EXPECT_THAT(run("mkdir origin && for part in CMakeLists.txt LICENSE README.md cmake compiler depscan plugin "
                        "samples tests; do cp -R " +
                        shellWord(SOURCE_FOLDER) +
                        "/$part origin; done && cd origin && git init -q -b main && git add . && "
                        "git -c user.name=test -c user.email=test@localhost commit -qm All"),
                    Succeeds());
        return formatText(R"(include(FetchContent)
            FetchContent_Declare(Shaderkiln GIT_REPOSITORY [[file://{}]] GIT_TAG main)
            FetchContent_MakeAvailable(Shaderkiln))",
                          path("origin"));
    }
};

TEST_F(FetchedFromGit, DISABLED_AGameForWindowsEmbedsItsShaders) {
    write("src/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.22)\nproject(Game LANGUAGES C)\n" + publishSources() + R"(
        add_shader_program(p SOURCES p.comp EMBED_C)
        add_executable(game game.c)
        target_link_libraries(game PRIVATE p))");
    write("src/p.comp", computeShader());
    write("src/game.c", R"(#include <shaders/p.h>
        #include <stdio.h>
        int main(void) { return printf("%08x", (unsigned)shaders_p_variants[0].modules[0].code[0]) < 0; })");
    configure("-DCMAKE_BUILD_TYPE=Release --toolchain " + shellWord(SOURCE_FOLDER "/cmake/mingw-w64.cmake"));
    EXPECT_EQ(rebuild(), Names{"p"});
    EXPECT_THAT(read("build/game.exe"), testing::StartsWith("MZ"));
    EXPECT_NE(read("build/game.exe").find(read("build/shaders/p/p.comp.spv")), std::string::npos);
}

TEST_F(FetchedFromGit, DISABLED_ItIsCleanUnderThreadSanitizer) {
    declareFullUser(publishSources());
    // The system's pair of compilers, so that the host and the library have the same sanitizer.
    configure(
        "-DCMAKE_C_COMPILER=cc -DCMAKE_C_FLAGS=-fsanitize=thread "
        "-DCMAKE_CXX_COMPILER=c++ -DCMAKE_CXX_FLAGS='-fsanitize=thread -g1'");
    expectFullUserToWork();
    EXPECT_THAT(log_, Not(HasMatch("tests/|samples/")));
}

TEST_F(Package, AsASubdirectoryItBuildsTheCompilerFirstAndLeavesTheParentAlone) {
    declareWith(asSubdirectory);
    configure();
    EXPECT_THAT(read("build/CMakeCache.txt"),
                testing::AllOf(HasSubstr("CMAKE_BUILD_TYPE:STRING=\n"), Not(HasSubstr("GTest"))));
    EXPECT_THAT(run("ninja -C build -t commands p").out, HasMatch("-o shaderkiln/bin/shaderkiln .*\n.*cmake-build"));
    EXPECT_THAT(run("ninja -C build -t targets all").out, Not(HasMatch("tests|samples|package")));
}

TEST_F(Package, AsASubdirectoryItCompilesGlslangsLibraryOnlyForWhatLinksIt) {
    declareWith(std::string(asSubdirectory) + R"(
        enable_language(CXX)
        file(TOUCH user.cpp)
        add_executable(user EXCLUDE_FROM_ALL user.cpp)
        target_link_libraries(user PRIVATE Shaderkiln::glslang))");
    configure();
    EXPECT_THAT(run("ninja -C build -t commands all").out,
                testing::AllOf(HasSubstr("cmake-build"), Not(HasSubstr("libglslang"))));
    EXPECT_THAT(run("ninja -C build -t commands user").out, HasSubstr("compat/lib/libglslang"));
}

TEST_F(Package, AsASubdirectoryItAddsNoFlagToTheParentsTargets) {
    declareFullUser(asSubdirectory);
    // Without the flags of the environment, which are the parent's own.
    configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS=");
    std::string commands;
    for (const Json& entry : readJson("build/compile_commands.json")) {
        if (entry["file"].get<std::string>().starts_with(path("src"))) commands += entry["command"].get<std::string>();
    }
    EXPECT_THAT(commands, testing::AllOf(HasSubstr("api/plugin/include"), HasSubstr("compiler/api/include")));
    EXPECT_THAT(commands, Not(HasMatch(" -(W|f|O|D|std=[a-z]+\\+\\+20)")));
}

TEST_F(Package, AsASubdirectoryItIsOptimizedInADebugBuild) {
    declareWith(asSubdirectory);
    configure("-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS= '-DCMAKE_CXX_FLAGS_DEBUG=-g -O0 -D_GLIBCXX_DEBUG'");
    const std::string command = run("ninja -C build -t commands p | grep -m 1 'c .*/shaderkiln_compiler.dir/'").out;
    EXPECT_THAT(command, testing::AllOf(HasMatch(" -O[123] "), HasSubstr("-DNDEBUG"), HasSubstr("-D_GLIBCXX_DEBUG")));
    EXPECT_THAT(command, Not(HasMatch(" -(g|O0) ")));
}

TEST_F(Package, ADependencyIsTheParentsOrInstalledOrFetched) {
    write("own_fmt/CMakeLists.txt", R"(add_library(headers INTERFACE)
        target_compile_definitions(headers INTERFACE OWN_FMT)
        add_library(fmt::fmt-header-only ALIAS headers))");
    const auto usesOwn = [&](const std::string& options) {
        configure(options);
        return run("ninja -C build -t commands p | grep -q OWN_FMT").status == 0;
    };
    declareWith(asSubdirectory);
    EXPECT_FALSE(usesOwn("-DFETCHCONTENT_SOURCE_DIR_FMT=" + shellWord(path("own_fmt"))));
    EXPECT_TRUE(usesOwn("-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON"));
    declareWith("add_subdirectory(../own_fmt own_fmt)\n" + std::string(asSubdirectory));
    EXPECT_TRUE(usesOwn("-DCMAKE_DISABLE_FIND_PACKAGE_fmt=OFF"));
}

TEST_F(Package, AProgramThatNeedsASharedLibraryIsNotStatic) {
    declareWith(R"(add_library(SPIRV-Tools SHARED IMPORTED)
        file(TOUCH ${CMAKE_BINARY_DIR}/tools.so)
        set_target_properties(SPIRV-Tools PROPERTIES IMPORTED_LOCATION ${CMAKE_BINARY_DIR}/tools.so)
        set(CMAKE_DISABLE_FIND_PACKAGE_SPIRV-Tools-opt ON)
        )" + std::string(asSubdirectory));
    configure();
    const std::string links = run("ninja -C build -t commands p | grep tools.so").out;
    EXPECT_THAT(links, testing::AllOf(HasSubstr("bin/shaderkiln-spirv "), HasSubstr("bin/shaderkiln ")));
    EXPECT_THAT(links, Not(HasSubstr(" -static ")));
}

TEST_F(Package, AnOptionalLibraryIsFetchedOnlyOnRequest) {
    write("own_zstd/build/cmake/CMakeLists.txt", "file(TOUCH zstd.c)\nadd_library(libzstd_static zstd.c)");
    declareWith(asSubdirectory);
    EXPECT_THAT(tryToConfigure("-DCMAKE_DISABLE_FIND_PACKAGE_zstd=ON -DFETCHCONTENT_SOURCE_DIR_ZSTD=" +
                               shellWord(path("own_zstd"))),
                FailsWith(0, "there are no packs (SHADERKILN_FETCH=packs adds it)"));
    EXPECT_THAT(tryToConfigure("-DSHADERKILN_FETCH=pack"), FailsWith(1, "the features are packs,"));
    configure("-DSHADERKILN_FETCH=packs");
    EXPECT_THAT(run("ninja -C build -t commands p").out, HasSubstr("liblibzstd_static.a"));
}

TEST_F(Package, ASystemWithoutSharedLibrariesCanUseTheTools) {
    declare("add_shader_program(p SOURCES p.comp)");
    configure("-DCMAKE_SYSTEM_NAME=Generic");
    EXPECT_EQ(rebuild(), Names{"p"});
}

TEST_F(Package, FetchContentCanUseAReadyCompiler) {
    declareWith("include(FetchContent)\nFetchContent_Declare(Shaderkiln SOURCE_DIR [[" SOURCE_FOLDER
                "]])\nFetchContent_MakeAvailable(Shaderkiln)");
    configure("-DSHADERKILN_EXECUTABLE=" + shellWord(BIN_FOLDER "/shaderkiln"));
    EXPECT_EQ(rebuild(), Names{"p"});
    EXPECT_THAT(log_, Not(HasSubstr("CXX")));
}

TEST_F(Package, ACrossBuildMakesAHostCompilerUnlessItIsGivenOne) {
    declareWith(asSubdirectory);
    configure("-DCMAKE_SYSTEM_NAME=Linux");
    const std::string plan = run("ninja -C build -t commands p").out;
    EXPECT_THAT(plan, HasSubstr("host/shaderkiln/bin/shaderkiln cmake-build"));
    EXPECT_THAT(plan, Not(HasSubstr(".cpp")));
    configure("-DSHADERKILN_EXECUTABLE=" + shellWord(BIN_FOLDER "/shaderkiln"));
    EXPECT_EQ(rebuild(), Names{"p"});
}

}  // namespace
}  // namespace shaderkiln::tests
