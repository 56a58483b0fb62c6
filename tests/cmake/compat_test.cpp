#include "tests/cmake/project.hpp"

namespace shaderkiln::tests {
namespace {

/// An installation that has been moved, and builds that know nothing of Shaderkiln.
class CompatPrefix : public CMakeProject {
protected:
    void SetUp() override {
        ASSERT_THAT(run(shellWord(CMAKE_EXECUTABLE) + " --install " + shellWord(BUILD_FOLDER) +
                        " --prefix first && mv first moved"),
                    Succeeds());
        write("src/p.comp", computeShader());
        write("src/user.c", R"(#include <shaderc/shaderc.h>
            #include <stdio.h>
            int main(void) {
                shaderc_compiler_t compiler = shaderc_compiler_initialize();
                shaderc_compilation_result_t result = shaderc_compile_into_spv_assembly(compiler,
                    "#version 450\nvoid main() {}", 27, shaderc_compute_shader, "a", "main", NULL);
                puts(shaderc_result_get_bytes(result));
                shaderc_result_release(result);
                shaderc_compiler_release(compiler);
                return 0;
            })"
                            "\n");
    }

    Ran runWithSdk(const std::string& command) const {
        return run("export VULKAN_SDK=\"$PWD/moved/lib/shaderkiln/compat\"\n" + command);
    }
};

TEST_F(CompatPrefix, FindVulkanTakesItsPrograms) {
    write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
        project(User NONE)
        find_package(Vulkan QUIET)
        execute_process(COMMAND "${Vulkan_GLSLC_EXECUTABLE}" -S -o - ../src/p.comp WORKING_DIRECTORY "${CMAKE_BINARY_DIR}")
        execute_process(COMMAND "${Vulkan_GLSLANG_VALIDATOR_EXECUTABLE}" --version))");
    const Ran ran = runWithSdk(shellWord(CMAKE_EXECUTABLE) + " -S src -B build -G Ninja");
    EXPECT_THAT(ran, FailsWith(0, "OpEntryPoint GLCompute"));
    EXPECT_THAT(ran.out, HasSubstr("This is not glslang, but Shaderkiln"));
    EXPECT_THAT(read("build/CMakeCache.txt"), HasSubstr("moved/lib/shaderkiln/compat/bin/glslc"));
}

TEST_F(CompatPrefix, PkgConfigLinksEachLibraryIntoACProgram) {
    for (const std::string package : {"shaderc", "shaderc_combined", "shaderc_static"}) {
        EXPECT_THAT(runWithSdk(formatText(R"-(export PKG_CONFIG_PATH=$VULKAN_SDK/lib/pkgconfig
            ${{CC:-cc}} $CFLAGS -std=c99 -Wall -Wextra -Wpedantic -Werror src/user.c $LDFLAGS \
                $(pkg-config --cflags --libs '{} >= 2019.1') && LD_LIBRARY_PATH=$VULKAN_SDK/lib ./a.out)-",
                                          package)),
                    FailsWith(0, "OpEntryPoint GLCompute"))
            << package;
    }
    write("src/user.cpp", "#include <shaderc/shaderc.hpp>\ntemplate class shaderc::CompilationResult<char>;\n");
    EXPECT_THAT(runWithSdk(shellWord(CXX_EXECUTABLE) +
                           " -std=c++11 -Wall -Wextra -Werror -fsyntax-only -I\"$VULKAN_SDK/include\" src/user.cpp"),
                Succeeds());
}

#ifdef __ELF__
TEST_F(CompatPrefix, EachSharedLibraryHasItsOwnSonameAndExportsOnlyTheInterface) {
    for (const std::string name : {"libshaderc.so.1", "libshaderc_shared.so.1"}) {
        EXPECT_THAT(runWithSdk("readelf -d \"$VULKAN_SDK\"/lib/" + name).out, HasSubstr("soname: [" + name + ']'));
        EXPECT_EQ(runWithSdk("nm -D --defined-only \"$VULKAN_SDK\"/lib/" + name + " | grep -v ' shaderc_'").out, "");
    }
    EXPECT_EQ(run("find moved -name '*shaderc*' -o -name 'glsl[ac]*' | grep -v -e /compat/ -e /doc/").out, "");
}
#endif

}  // namespace
}  // namespace shaderkiln::tests
