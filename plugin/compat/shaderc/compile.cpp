#include <new>
#include <utility>

#include "compiler/compilation.hpp"
#include "plugin/build/spirv/assembly.hpp"
#include "plugin/compat/shaderc/enums.hpp"
#include "plugin/compat/shaderc/includer.hpp"

namespace shaderkiln::libshaderc {
namespace {

using Options = shaderc_compile_options;
using Result = shaderc_compilation_result;

enum class Product : uint8_t { Module, Assembly, Preprocessed };

struct Call {
    shaderc_compiler* compiler;
    Product product;
    const char* text;
    size_t size;
    shaderc_shader_kind kind;
    const char* name;
};

Result refusal(std::string_view name, std::string_view message) {
    return {.status = shaderc_compilation_status_compilation_error,
            .messages = formatText("{}: error: {}\n", name, message),
            .errors = 1};
}

/// Completes `compile` from what the setters could only note. Returns what is wrong, if anything is.
std::string_view settle(const Options& options, CompileOptions& compile) {
    const std::optional<Target> target = targetOf(options.environment, options.environmentVersion);
    if (!target) return "the target must be Vulkan 1.0 to 1.4, or OpenGL 4.5 without the compatibility profile";
    compile.target = *target;
    if (options.spirvVersion) {
        const std::optional<MinorVersion> spirv = Target::spirvOfWord(*options.spirvVersion);
        if (!spirv) return "the version of SPIR-V must be from 1.0 to 1.6";
        compile.target.spirv = *spirv;
    }
    if (options.forcedVersion) {
        compile.forcedVersion = forcedVersionOf(options.forcedVersion->first, options.forcedVersion->second);
        if (!compile.forcedVersion) return "the forced version and profile are not those of any GLSL";
    }
    stripNamesIfOptimizing(compile);
    return {};
}

void noteForcedVersion(Result& result, const Call& call, const CompileOptions& options,
                       const Compilation& compilation) {
    const std::optional<LanguageVersion> stated = compilation.latestStatedVersion();
    if (!options.forcedVersion || !stated || stated == options.forcedVersion) return;
    if (options.warnings == WarningPolicy::Suppress) return;
    const bool isError = options.warnings == WarningPolicy::AsErrors;
    ++(isError ? result.errors : result.warnings);
    result.messages += formatText("{}: {}: the options force another version or profile than '#version {}' has\n",
                                  call.name, isError ? "error" : "warning", stated->number);
}

/// Every message starts with `file:line: error: ` or `warning: `, which is what libshaderc's users search for.
void noteDiagnostics(Result& result, const Compilation& compilation) {
    const auto place = [&](SourceLoc loc) {
        if (!loc) return std::string();
        const Position position = compilation.sources().position(loc);
        return formatText("{}:{}: ", position.file, position.line);
    };
    for (const Diagnostic& diagnostic : compilation.diagnostics()) {
        const bool isError = diagnostic.severity == Severity::Error;
        ++(isError ? result.errors : result.warnings);
        result.messages +=
            formatText("{}{}: {}\n", place(diagnostic.loc), isError ? "error" : "warning", diagnostic.message);
        for (const Diagnostic::Note& note : diagnostic.notes)
            result.messages += formatText("{}note: {}\n", place(note.loc), note.message);
    }
}

Result compile(const Call& call, const Options& options) {
    if (!call.name) return refusal("shaderc", "the input file's name is null");
    if (options.language == shaderc_source_language_hlsl) {
        return refusal(call.name,
                       "the source language is HLSL, and this libshaderc is Shaderkiln, which compiles only GLSL");
    }
    CompileOptions settled = options.compile;
    if (const std::string_view problem = settle(options, settled); !problem.empty()) return refusal(call.name, problem);

    const StageChoice choice = stageOf(call.kind);
    Source source{call.name, call.text ? std::string(call.text, call.size) : "", choice.stage, {}, choice.isForced};
    Includer includer(call.compiler, options);
    Compilation compilation(settled, includer);
    Result result;
    if (call.product == Product::Preprocessed) {
        // Preprocessing needs no stage, but for the macros that tell the stages apart.
        source.stage = source.stage.value_or(Stage::Vertex);
        result.text = compilation.preprocess(std::move(source)).value_or("");
    } else if (compilation.add(std::move(source)) && compilation.link(StageMatching::Separate)) {
        result.module = compilation.generateSpirv(compilation.stages().front()).value_or(std::vector<uint32_t>());
    }
    noteForcedVersion(result, call, settled, compilation);
    noteDiagnostics(result, compilation);

    if (compilation.latestLacksStage() && result.errors == 1) {
        return {.status = shaderc_compilation_status_invalid_stage, .messages = std::move(result.messages)};
    }
    if (result.errors != 0) {
        result.status = shaderc_compilation_status_compilation_error;
        result.module.clear();
        result.text.clear();
    } else if (call.product == Product::Assembly) {
        SpirvResult listed = disassembleModule(std::exchange(result.module, {}));
        if (!listed.error.empty()) return refusal(call.name, listed.error);
        // SPIRV-Tools writes through a stream, which falls silent when it runs out of memory.
        if (!listed.assembly.ends_with("OpFunctionEnd\n")) throw std::bad_alloc();
        result.text = std::move(listed.assembly);
    }
    return result;
}

Result assemble(std::string_view text, const Options& options) {
    CompileOptions settled;
    if (const std::string_view problem = settle(options, settled); !problem.empty()) return refusal("shaderc", problem);
    SpirvResult assembled = assembleModule(text, settled.target.spirv);
    if (assembled.error.empty()) return {.module = std::move(assembled.module)};
    return {.status = shaderc_compilation_status_invalid_assembly, .messages = assembled.error + '\n', .errors = 1};
}

/// The border of the library: no exception passes it.
template <typename Work>
Result* guard(const Options* options, Work work) noexcept {
    auto* result = new (std::nothrow) Result;
    if (!result) return nullptr;
    const char* emergency = "error: out of memory\n";
    try {
        if (options && options->lacksASetting) throw std::bad_alloc();
        *result = options ? work(*options) : work(Options());
        return result;
    } catch (const std::bad_alloc&) {
        // The message is ready.
    } catch (...) {
        emergency = "error: an exception ended the compilation; did an include callback throw it?\n";
    }
    result->status = shaderc_compilation_status_internal_error;
    result->emergency = emergency;
    result->errors = 1;
    return result;
}

Result* guardedCompile(const Call& call, const Options* options) {
    return guard(options, [&](const Options& given) { return compile(call, given); });
}

}  // namespace
}  // namespace shaderkiln::libshaderc

using namespace shaderkiln::libshaderc;

shaderc_compiler_t shaderc_compiler_initialize() {
    return new (std::nothrow) shaderc_compiler;
}

void shaderc_compiler_release(shaderc_compiler_t compiler) {
    delete compiler;
}

shaderc_compilation_result_t shaderc_compile_into_spv(shaderc_compiler_t compiler, const char* source_text,
                                                      size_t source_text_size, shaderc_shader_kind shader_kind,
                                                      const char* input_file_name, const char* /*entry_point_name*/,
                                                      shaderc_compile_options_t additional_options) {
    return guardedCompile({compiler, Product::Module, source_text, source_text_size, shader_kind, input_file_name},
                          additional_options);
}

shaderc_compilation_result_t shaderc_compile_into_spv_assembly(shaderc_compiler_t compiler, const char* source_text,
                                                               size_t source_text_size, shaderc_shader_kind shader_kind,
                                                               const char* input_file_name,
                                                               const char* /*entry_point_name*/,
                                                               shaderc_compile_options_t additional_options) {
    return guardedCompile({compiler, Product::Assembly, source_text, source_text_size, shader_kind, input_file_name},
                          additional_options);
}

shaderc_compilation_result_t shaderc_compile_into_preprocessed_text(
    shaderc_compiler_t compiler, const char* source_text, size_t source_text_size, shaderc_shader_kind shader_kind,
    const char* input_file_name, const char* /*entry_point_name*/, shaderc_compile_options_t additional_options) {
    return guardedCompile(
        {compiler, Product::Preprocessed, source_text, source_text_size, shader_kind, input_file_name},
        additional_options);
}

shaderc_compilation_result_t shaderc_assemble_into_spv(shaderc_compiler_t /*compiler*/, const char* source_assembly,
                                                       size_t source_assembly_size,
                                                       shaderc_compile_options_t additional_options) {
    const std::string_view text(source_assembly, source_assembly ? source_assembly_size : 0);
    return guard(additional_options, [&](const Options& given) { return assemble(text, given); });
}
