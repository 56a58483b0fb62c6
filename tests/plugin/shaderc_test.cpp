#include <shaderc/shaderc.hpp>
#include <thread>

#include "plugin/base/system/files.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Libshaderc : public Workspace {
protected:
    shaderc::SpvCompilationResult compile(const std::string& source) const {
        return compiler_.CompileGlslToSpv(source, shaderc_fragment_shader, "a.frag", options_);
    }

    static std::string bytesIn(const shaderc::SpvCompilationResult& result) {
        return {reinterpret_cast<const char*>(result.begin()), reinterpret_cast<const char*>(result.end())};
    }

    /// The C++ header has no way to a null answer.
    static std::string messageWith(shaderc_include_resolve_fn resolver) {
        shaderc_compile_options_t options = shaderc_compile_options_initialize();
        shaderc_compile_options_set_include_callbacks(options, resolver, nullptr, nullptr);
        const std::string source = fragmentShader("#include <x>");
        const shaderc::SpvCompilationResult result(shaderc_compile_into_spv(
            nullptr, source.data(), source.size(), shaderc_fragment_shader, "a.frag", "main", options));
        shaderc_compile_options_release(options);
        return formatText("{} {}", static_cast<int>(result.GetCompilationStatus()), result.GetErrorMessage());
    }

    shaderc::Compiler compiler_;
    shaderc::CompileOptions options_;
};

TEST_F(Libshaderc, GivesTheOriginalsStatusesCountsAndInterfacesAndPrintsNothing) {
    const Ran ran = run(SHADERC_TOUR " >tour && tr -d '\\r' <tour");
    EXPECT_EQ(ran.out, readRequiredFile(SOURCE_FOLDER "/tests/hosts/shaderc_tour.txt"));
    EXPECT_EQ(ran.err, "");
}

TEST_F(Libshaderc, ReportsEveryLackOfMemory) {
    // The disassembler of SPIRV-Tools is compiled without exceptions, so it frees nothing when one passes through.
    EXPECT_THAT(run("LSAN_OPTIONS=detect_leaks=0 " SHADERC_WITHOUT_MEMORY), FailsWith(0, " refused, 0 wrong"));
}

TEST_F(Libshaderc, GivesTheBytesOfGlslcOnEveryThread) {
    const std::string source = fragmentShader("float twice(float x) { return x + x; }", "twice(shade.x)");
    write("a.frag", source);
    const std::string expected = run("shaderkiln-glslc -O -g a.frag -o -").out;
    options_.SetOptimizationLevel(shaderc_optimization_level_performance);
    options_.SetGenerateDebugInfo();
    std::vector<int> matches(8);
    std::vector<std::thread> threads;
    for (int& count : matches) {
        threads.emplace_back([&] {
            for (int round = 0; round < 20; ++round) count += bytesIn(compile(source)) == expected ? 1 : 0;
        });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_THAT(matches, testing::Each(20));
}

TEST_F(Libshaderc, SaysWhereAndWhat) {
    EXPECT_THAT(compile(fragmentShader("", "nothing")).GetErrorMessage(), StartsWith("a.frag:5: error: "));
    EXPECT_THAT(compiler_.CompileGlslToSpv(fragmentShader(), shaderc_glsl_infer_from_source, "a").GetErrorMessage(),
                HasSubstr("#pragma shader_stage"));
    options_.SetOptimizationLevel(shaderc_optimization_level_size);
    options_.SetMaxIdBound(5);
    EXPECT_THAT(compile(fragmentShader()).GetErrorMessage(), HasSubstr("at most 5"));
}

TEST_F(Libshaderc, RefusesHlslButNotItsOptions) {
    options_.SetHlslFunctionality1(true);
    options_.SetHlsl16BitTypes(true);
    EXPECT_EQ(compile(fragmentShader()).GetCompilationStatus(), shaderc_compilation_status_success);
    options_.SetSourceLanguage(shaderc_source_language_hlsl);
    EXPECT_THAT(compile("float4 main() : SV_Target { return 1; }").GetErrorMessage(), HasSubstr("compiles only GLSL"));
}

TEST_F(Libshaderc, ReportsWrongAssemblyWithItsPlace) {
    const shaderc::SpvCompilationResult result = compiler_.AssembleToSpv("OpCapability Shader\nOpNothing");
    EXPECT_EQ(result.GetCompilationStatus(), shaderc_compilation_status_invalid_assembly);
    EXPECT_EQ(result.GetNumErrors(), 1U);
    EXPECT_THAT(result.GetErrorMessage(), StartsWith("2:"));
}

TEST_F(Libshaderc, SurvivesCallbacksThatFail) {
    using Answer = shaderc_include_result*;
    EXPECT_EQ(messageWith([](void*, const char*, int, const char*, size_t) -> Answer { return nullptr; }),
              "2 a.frag:2: error: cannot read 'x': the include callback gave no answer\n");
    EXPECT_THAT(
        messageWith([](void*, const char*, int, const char*, size_t) -> Answer { throw std::runtime_error(""); }),
        StartsWith("3 error: an exception"));
    EXPECT_THAT(messageWith([](void*, const char*, int, const char*, size_t) -> Answer {
                    static shaderc_include_result itself{"x", 1, "#include <x>", 12, nullptr};
                    return &itself;
                }),
                HasSubstr("nested more than"));
}

}  // namespace
}  // namespace shaderkiln::tests
