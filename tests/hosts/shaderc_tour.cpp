// Calls libshaderc's functions, and prints each result's status, counts and interface. shaderc_tour.txt is what it
// prints with shaderc 2026.3, and it builds against either library's headers.

#include <functional>
#include <iostream>
#include <shaderc/shaderc.hpp>

#include "module_summary.hpp"

namespace {

using Options = shaderc::CompileOptions;
using Setup = std::function<void(Options&)>;

std::string shader(const std::string& declarations = "", const std::string& body = "") {
    return "#version 450\n" + declarations + "\nvoid main() {" + body + "}\n";
}

template <typename Result>
void show(const std::string& label, const Result& result, const std::string& content) {
    std::cout << label << ": status " << result.GetCompilationStatus() << ", " << result.GetNumErrors() << " errors, "
              << result.GetNumWarnings() << " warnings" << (content.empty() ? "" : ", ") << content << '\n';
}

void showModule(const std::string& label, const shaderc::SpvCompilationResult& result) {
    const std::vector<uint32_t> words(result.cbegin(), result.cend());
    show(label, result, words.empty() ? "" : ModuleSummary(words).text());
}

void compile(const std::string& label, const std::string& source, const Setup& setup = {},
             shaderc_shader_kind kind = shaderc_fragment_shader) {
    Options options;
    if (setup) setup(options);
    const Options copy = options;
    showModule(label, shaderc::Compiler().CompileGlslToSpv(source, kind, "main.glsl", "ignored", copy));
}

class Includer : public Options::IncluderInterface {
public:
    ~Includer() override { std::cout << "  " << unreleased_ << " unreleased\n"; }

    shaderc_include_result* GetInclude(const char* name, shaderc_include_type type, const char* requester,
                                       size_t depth) override {
        std::cout << "  " << requester << " wants " << name << ", type " << type << ", depth " << depth << '\n';
        ++unreleased_;
        const auto file = files_.find(std::string("lib/") + name);
        if (file == files_.end()) return new shaderc_include_result{"", 0, "absent", 6, nullptr};
        return new shaderc_include_result{file->first.data(), file->first.size(), file->second.data(),
                                          file->second.size(), nullptr};
    }

    void ReleaseInclude(shaderc_include_result* answer) override {
        --unreleased_;
        delete answer;
    }

private:
    std::map<std::string, std::string> files_ = {{"lib/outer", "#include <inner>\n"},
                                                 {"lib/inner", "layout(location = 3) out vec4 included;\n"}};
    int unreleased_ = 0;
};

void tourStages() {
    struct Stage {
        shaderc_shader_kind forced;
        shaderc_shader_kind byDefault;
        std::string needs;
    };
    const std::string rays = "#extension GL_EXT_ray_tracing : enable";
    const std::string meshes = "#extension GL_EXT_mesh_shader : enable\n";
    const std::vector<Stage> stages = {
        {shaderc_vertex_shader, shaderc_glsl_default_vertex_shader},
        {shaderc_fragment_shader, shaderc_glsl_default_fragment_shader},
        {shaderc_compute_shader, shaderc_glsl_default_compute_shader},
        {shaderc_geometry_shader, shaderc_glsl_default_geometry_shader,
         "layout(points) in; layout(points, max_vertices = 1) out;"},
        {shaderc_tess_control_shader, shaderc_glsl_default_tess_control_shader, "layout(vertices = 3) out;"},
        {shaderc_tess_evaluation_shader, shaderc_glsl_default_tess_evaluation_shader, "layout(quads) in;"},
        {shaderc_raygen_shader, shaderc_glsl_default_raygen_shader, rays},
        {shaderc_anyhit_shader, shaderc_glsl_default_anyhit_shader, rays},
        {shaderc_closesthit_shader, shaderc_glsl_default_closesthit_shader, rays},
        {shaderc_miss_shader, shaderc_glsl_default_miss_shader, rays},
        {shaderc_intersection_shader, shaderc_glsl_default_intersection_shader, rays},
        {shaderc_callable_shader, shaderc_glsl_default_callable_shader, rays},
        {shaderc_task_shader, shaderc_glsl_default_task_shader, meshes},
        {shaderc_mesh_shader, shaderc_glsl_default_mesh_shader,
         meshes + "layout(points, max_vertices = 1, max_primitives = 1) out;"},
        {shaderc_glsl_infer_from_source, shaderc_spirv_assembly},
    };
    const Setup recent = [](Options& o) {
        o.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    };
    for (const Stage& stage : stages) {
        for (const shaderc_shader_kind kind : {stage.forced, stage.byDefault}) {
            compile("kind " + std::to_string(kind), "#version 460\n" + stage.needs + "\nvoid main() {}", recent, kind);
        }
    }
    for (const auto kind :
         {shaderc_vertex_shader, shaderc_glsl_default_vertex_shader, shaderc_glsl_infer_from_source}) {
        compile("pragma and kind " + std::to_string(kind), shader("#pragma shader_stage(compute)"), {}, kind);
    }
}

void tourMessages() {
    const std::string warns = shader("#extension GL_first : warn\n#extension GL_second : warn");
    compile("empty", "");
    compile("no main", "#version 450\n");
    compile("two errors", shader("#error one\n#error two"));
    compile("undeclared", shader("", "first; second;"));
    compile("warnings", warns);
    compile("warnings as errors", warns, [](Options& o) { o.SetWarningsAsErrors(); });
    compile("suppressed", warns, [](Options& o) { o.SetSuppressWarnings(), o.SetWarningsAsErrors(); });
    compile("GLSL as HLSL", shader(), [](Options& o) { o.SetSourceLanguage(shaderc_source_language_hlsl); });
    showModule("no name", shaderc::Compiler().CompileGlslToSpv(shader(), shaderc_vertex_shader, nullptr));
    showModule("no options", shaderc::Compiler().CompileGlslToSpv(shader(), shaderc_vertex_shader, "a"));
    showModule("no result", {});
}

void tourSources() {
    const Setup includes = [](Options& o) { o.SetIncluder(std::make_unique<Includer>()); };
    compile("includes", shader("#include \"outer\""), includes);
    compile("absent include", shader("#include \"other\""), includes);
    compile("no includer", shader("#include <outer>"));
    compile("macros", shader("layout(location = N) EMPTY out vec4 o;"), [](Options& o) {
        o.AddMacroDefinition("EMPTY"), o.AddMacroDefinition("N", "1"), o.AddMacroDefinition("Nx", 1, "23", 1);
    });
    for (const int version : {140, 310, 450}) {
        for (const auto profile :
             {shaderc_profile_none, shaderc_profile_core, shaderc_profile_compatibility, shaderc_profile_es}) {
            compile("forced " + std::to_string(version) + ' ' + std::to_string(profile), "void main() {}",
                    [&](Options& o) { o.SetForcedVersionProfile(version, profile); });
        }
    }
    compile("forced 451", "void main() {}", [](Options& o) { o.SetForcedVersionProfile(451, shaderc_profile_none); });
    compile("overridden", shader(), [](Options& o) { o.SetForcedVersionProfile(460, shaderc_profile_core); });
    const std::string loose = shader("uniform vec4 tint; layout(location = 0) out vec4 o;", "o = tint;");
    for (const bool relaxed : {false, true}) {
        compile("loose uniform", loose,
                [&](Options& o) { o.SetVulkanRulesRelaxed(relaxed), o.SetAutoBindUniforms(true); });
    }
}

void tourTargets() {
    for (const auto environment :
         {shaderc_target_env_vulkan, shaderc_target_env_opengl, shaderc_target_env_opengl_compat}) {
        for (const uint32_t version : {0, 450, 460, 0x400000, 0x401000, 0x402000, 0x403000, 0x404000, 0x403007}) {
            if (environment != shaderc_target_env_vulkan && version > 0x400000) break;
            compile("environment " + std::to_string(environment) + ' ' + std::to_string(version), shader(),
                    [&](Options& o) { o.SetTargetEnvironment(environment, version); });
        }
    }
    for (const auto version : {shaderc_spirv_version_1_1, shaderc_spirv_version_1_6}) {
        compile("SPIR-V", shader(), [&](Options& o) { o.SetTargetSpirv(version); });
    }
    const std::string limited =
        shader("layout(location = gl_MaxDrawBuffers) in vec4 a; layout(location = gl_MaxSamples) in vec4 b;");
    compile("default limits", limited);
    compile("limits", limited, [](Options& o) {
        o.SetLimit(shaderc_limit_max_draw_buffers, 1), o.SetLimit(shaderc_limit_max_samples, 2);
    });
}

void tourCode() {
    const std::string source = shader(
        "layout(binding = 1) uniform sampler2D unused; layout(location = 0) in vec4 i;"
        "vec4 f(vec4 v) { if (v.x > 0) return i; return max(v, i); }",
        "gl_Position = f(i * i) + f(i + i);");
    const auto vertex = [&](const char* label, const Setup& setup) {
        compile(label, source, setup, shaderc_vertex_shader);
    };
    const auto optimize = [](Options& o) { o.SetOptimizationLevel(shaderc_optimization_level_performance); };
    vertex("plain", [](Options& o) { o.SetOptimizationLevel(shaderc_optimization_level_zero); });
    vertex("size", [](Options& o) { o.SetOptimizationLevel(shaderc_optimization_level_size); });
    vertex("performance", optimize);
    vertex("preserved", [&](Options& o) { optimize(o), o.SetPreserveBindings(true); });
    vertex("enough ids", [&](Options& o) { optimize(o), o.SetMaxIdBound(1000); });
    vertex("debug", [](Options& o) { o.SetGenerateDebugInfo(); });
    vertex("inverted", [](Options& o) { o.SetInvertY(true); });
    vertex("NaN", [](Options& o) { o.SetNanClamp(true); });
}

void tourInterfaces() {
    const std::string source = shader(
        "uniform sampler2D unused, both; uniform texture2D tex; uniform sampler smp; layout(r32f) uniform image2D img;"
        "uniform U { float x; vec3 y; } ubo; buffer B { vec4 z; } ssbo; in vec2 uv; out vec4 o;",
        "o = texture(both, uv) + texture(sampler2D(tex, smp), uv) + imageLoad(img, ivec2(0)) + ubo.x + ssbo.z;");
    const auto mapped = [&](const std::string& label, const Setup& setup) {
        compile(label, source, [&](Options& o) { o.SetAutoBindUniforms(true), o.SetAutoMapLocations(true), setup(o); });
    };
    for (int number = 0; number <= shaderc_uniform_kind_unordered_access_view; ++number) {
        mapped("base " + std::to_string(number),
               [&](Options& o) { o.SetBindingBase(static_cast<shaderc_uniform_kind>(number), 20); });
    }
    mapped("stage's base", [](Options& o) {
        o.SetBindingBaseForStage(shaderc_fragment_shader, shaderc_uniform_kind_buffer, 30);
        o.SetBindingBaseForStage(shaderc_vertex_shader, shaderc_uniform_kind_buffer, 40);
    });
    mapped("combined", [](Options& o) { o.SetAutoSampledTextures(true); });
    mapped("HLSL offsets", [](Options& o) { o.SetHlslOffsets(true); });
    mapped("HLSL mapping", [](Options& o) {
        o.SetHlslIoMapping(true), o.SetBindingBase(shaderc_uniform_kind_unordered_access_view, 20);
    });
    mapped("HLSL registers", [](Options& o) {
        o.SetHlslRegisterSetAndBinding("t0", "1", "2");
        o.SetHlslRegisterSetAndBindingForStage(shaderc_fragment_shader, "tex", "1", "2");
    });
}

void tourTexts() {
    const shaderc::Compiler compiler;
    const std::string source = shader("#define NAME color\nlayout(location = 2) out vec4 NAME;");
    const auto preprocessed = compiler.PreprocessGlsl(source, shaderc_glsl_infer_from_source, "a", {});
    const std::string text(preprocessed.begin(), preprocessed.end());
    show("preprocessed", preprocessed, text.find("NAME") == std::string::npos ? "expanded" : "");
    compile("compiled from that", text);
    show("not preprocessed", compiler.PreprocessGlsl(shader("#error"), shaderc_vertex_shader, "a", {}), "");
    const auto assembly = compiler.CompileGlslToSpvAssembly(source, shaderc_fragment_shader, "a", {});
    show("assembly", assembly, std::string(assembly.begin(), assembly.end()).substr(0, 8));
    showModule("assembled from that", compiler.AssembleToSpv(assembly.begin(), assembly.end() - assembly.begin(), {}));

    unsigned newest = 0;
    unsigned revision = 0;
    shaderc_get_spv_version(&newest, &revision);
    std::cout << "newest SPIR-V: " << newest << ' ' << revision << '\n';
    for (const char* word :
         {"450", "450core", "450 core", "310es", "460compatibility", "450es", "451", "450none", "es", ""}) {
        int version = 0;
        shaderc_profile profile = shaderc_profile_none;
        const bool known = shaderc_parse_version_profile(word, &version, &profile);
        std::cout << '\'' << word << "': " << known << ' ' << version << ' ' << profile << '\n';
    }
}

}  // namespace

int main() {
    for (const auto tour : {tourStages, tourMessages, tourSources, tourTargets, tourCode, tourInterfaces, tourTexts})
        tour();
}
