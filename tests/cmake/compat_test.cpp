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

    /// Each prints 7230203, the first word of a module.
    void writeUsersOfGlslang() const {
        write("src/glslang.c", R"(#include <glslang/Public/resource_limits_c.h>
            #include <stdio.h>
            int main(void) {
                const glslang_input_t input = {.stage = GLSLANG_STAGE_COMPUTE, .code = "#version 450\nvoid main() {}",
                    .messages = GLSLANG_MSG_VULKAN_RULES_BIT, .resource = glslang_default_resource()};
                glslang_shader_t* shader = glslang_shader_create(&input);
                glslang_program_t* program = glslang_program_create();
                glslang_program_add_shader(program, shader);
                if (!glslang_shader_parse(shader, &input) || !glslang_program_link(program, 0)) return 1;
                glslang_program_SPIRV_generate(program, input.stage);
                printf("%x", *glslang_program_SPIRV_get_ptr(program));
                glslang_shader_delete(shader);
                glslang_program_delete(program);
                return 0;
            })"
                               "\n");
        write("src/glslang.cpp", R"(#include <SPIRV/GlslangToSpv.h>
            #include <glslang/Public/ResourceLimits.h>
            #include <glslang/SPIRV/GlslangToSpv.h>
            #include <cstdio>
            struct Shader : glslang::TShader { using TShader::TShader; };
            int main() {
                const char* text = "#version 450\nvoid main() {}";
                Shader shader(EShLangCompute);
                shader.setStrings(&text, 1);
                if (!shader.parse(GetDefaultResources(), 100, false, EShMsgVulkanRules)) return 1;
                std::vector<unsigned> module;
                glslang::GlslangToSpv(*shader.getIntermediate(), module);
                std::printf("%x", module[0]);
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

TEST_F(CompatPrefix, FindPackageGivesGlslangsTargets) {
    writeUsersOfGlslang();
    write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
        project(User C CXX)
        find_package(glslang 16 CONFIG REQUIRED)
        find_package(glslang CONFIG REQUIRED)
        add_executable(in_c glslang.c)
        add_executable(in_cpp glslang.cpp)
        target_link_libraries(in_c PRIVATE glslang::glslang glslang::glslang-default-resource-limits)
        target_link_libraries(in_cpp PRIVATE glslang::SPIRV glslang::glslang-default-resource-limits)
        add_custom_target(module ALL COMMAND glslang::glslang-standalone -V ../src/p.comp))");
    EXPECT_THAT(
        runWithSdk(shellWord(CMAKE_EXECUTABLE) + " -S src -B build -G Ninja -DCMAKE_PREFIX_PATH=\"$VULKAN_SDK\" &&"
                                                 "ninja -C build && build/in_c && build/in_cpp"),
        FailsWith(0, "72302037230203"));
    EXPECT_TRUE(exists("build/comp.spv"));
}

TEST_F(CompatPrefix, GlslangsLibraryLinksUnderEachOfItsNames) {
    writeUsersOfGlslang();
    EXPECT_THAT(runWithSdk(R"-(export PKG_CONFIG_PATH=$VULKAN_SDK/lib/pkgconfig LD_LIBRARY_PATH=$VULKAN_SDK/lib
        flags="-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags 'glslang >= 16')"
        ${CC:-cc} $CFLAGS -std=c11 $flags -c src/glslang.c -o c.o &&
        ${CC:-cc} c.o $LDFLAGS $(pkg-config --libs spirv) && ./a.out &&
        ${CC:-cc} c.o $LDFLAGS $(pkg-config --libs --static glslang | sed 's|-lglslang|-l:libglslang.a|') && ./a.out &&
        ${CXX:-c++} $CXXFLAGS -std=c++11 -fno-rtti -fno-exceptions $flags src/glslang.cpp $LDFLAGS -L$VULKAN_SDK/lib \
            -lSPIRV -lMachineIndependent -lGenericCodeGen -lOSDependent -lglslang-default-resource-limits && ./a.out)-"),
                FailsWith(0, "723020372302037230203"));
}

#ifdef __ELF__
TEST_F(CompatPrefix, EachSharedLibraryHasItsOwnSonameAndExportsOnlyTheInterface) {
    for (const std::string name : {"libshaderc.so.1", "libshaderc_shared.so.1"}) {
        EXPECT_THAT(runWithSdk("readelf -d \"$VULKAN_SDK\"/lib/" + name).out, HasSubstr("soname: [" + name + ']'));
        EXPECT_EQ(runWithSdk("nm -D --defined-only \"$VULKAN_SDK\"/lib/" + name + " | grep -v ' shaderc_'").out, "");
    }
    EXPECT_THAT(runWithSdk("readelf -d \"$VULKAN_SDK\"/lib/libSPIRV.so.16").out,
                HasSubstr("soname: [libglslang.so.16]"));
    EXPECT_EQ(runWithSdk("nm -DC --defined-only \"$VULKAN_SDK\"/lib/libglslang.so | grep -Ev "
                         "' (glslang_|glslang::|spv::|Sh|StageName|Get|Decode)'")
                  .out,
              "");
    EXPECT_EQ(
        run("find moved -name '*shaderc*' -o -name '*glslang.*' -o -name 'glsl[ac]*' | grep -v -e /compat/ -e /doc/")
            .out,
        "");
}
#endif

}  // namespace
}  // namespace shaderkiln::tests
