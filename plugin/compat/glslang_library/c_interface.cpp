// The C interface, over the C++ one. The enumerations of the two have the same values.

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/StandAlone/DirStackFileIncluder.h>

#include "plugin/compat/glslang_library/shader_state.hpp"

struct glslang_shader_s {
    explicit glslang_shader_s(const glslang_input_t& input)
        : shader(static_cast<EShLanguage>(input.stage)), code(input.code) {}

    glslang::TShader shader;
    std::string code;
    std::string preamble;
    bool isPreprocessed = false;
    /// Few callers read it, so it is made when one asks.
    std::optional<std::string> preprocessed;
    /// The caller has set `preprocessed`.
    bool isReplaced = false;
};

struct glslang_program_s {
    glslang::TProgram program;
    bool lacksAShader = false;  ///< Memory ran out, or a shader was none.
    std::vector<unsigned> module;
    bool hasFailed = false;
    shaderkiln::libglslang::Log moduleLog;
};

namespace shaderkiln::libglslang {
namespace {

class CallbackIncluder final : public Includer {
public:
    explicit CallbackIncluder(const glslang_input_t& input)
        : callbacks_(input.callbacks), context_(input.callbacks_ctx) {}

    IncludeResult* includeSystem(const char* name, const char* includer, size_t depth) override {
        return callbacks_.include_system ? take(callbacks_.include_system(context_, name, includer, depth)) : nullptr;
    }

    IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
        return callbacks_.include_local ? take(callbacks_.include_local(context_, name, includer, depth)) : nullptr;
    }

    void releaseInclude(IncludeResult* result) override { delete result; }

private:
    /// The text is copied, so that the caller's answer is given back at once whatever happens.
    IncludeResult* take(glsl_include_result_t* given) {
        const auto release = [this](glsl_include_result_t* answer) {
            if (callbacks_.free_include_result) callbacks_.free_include_result(context_, answer);
        };
        const std::unique_ptr<glsl_include_result_t, decltype(release)> answer(given, release);
        if (!answer) return nullptr;
        text_.assign(answer->header_data ? answer->header_data : "", answer->header_data ? answer->header_length : 0);
        return new IncludeResult(answer->header_name ? answer->header_name : "", text_.data(), text_.size(), nullptr);
    }

    glsl_include_callbacks_t callbacks_;
    void* context_;
    std::string text_;  ///< Of the latest answer.
};

/// Runs a step on the unit that `code` and the input make.
template <typename Step>
bool readInC(glslang_shader_t* handle, const std::string& code, const glslang_input_t& input, bool isPreprocessing,
             Step step) {
    ShaderState& state = *ShaderState::of(handle->shader);
    return state.log.guard([&] {
        const char* text = code.c_str();
        handle->shader.setStrings(&text, 1);
        handle->shader.setPreamble(handle->preamble.c_str());
        const Reading reading{reinterpret_cast<const TBuiltInResource*>(input.resource),
                              input.default_version,
                              static_cast<EProfile>(input.default_profile),
                              input.force_default_version_and_profile != 0,
                              static_cast<EShMessages>(input.messages),
                              isPreprocessing};
        CallbackIncluder callbacks(input);
        glslang::FolderIncluder disk;
        Includer& includer =
            input.callbacks.include_local || input.callbacks.include_system ? static_cast<Includer&>(callbacks) : disk;
        return step(state.prepare(handle->shader, reading), includer, state.log);
    });
}

Unit& unitOf(glslang_shader_t* handle) {
    return *ShaderState::of(handle->shader)->intermediate.unit;
}

glslang::TIntermediate* intermediateOf(glslang_program_t* handle, glslang_stage_t stage) {
    return stage < GLSLANG_STAGE_COUNT ? handle->program.getIntermediate(static_cast<EShLanguage>(stage)) : nullptr;
}

void generateInC(glslang_program_t* handle, glslang_stage_t stage, const glslang::SpvOptions& options) {
    handle->module.clear();
    Log& log = handle->moduleLog = {};
    const glslang::TIntermediate* intermediate = intermediateOf(handle, stage);
    handle->hasFailed = !(intermediate ? Intermediate::of(*intermediate).generate(options, handle->module, log)
                                       : log.guard([]() -> bool { fail("the program has no such linked stage"); }));
}

}  // namespace
}  // namespace shaderkiln::libglslang

using namespace shaderkiln::libglslang;
using shaderkiln::CompileOptions;

void glslang_get_version(glslang_version_t* version) {
    const auto [major, minor, patch, flavor] = glslang::GetVersion();
    *version = {major, minor, patch, flavor};
}

int glslang_initialize_process() {
    return 1;
}

void glslang_finalize_process() {}

glslang_shader_t* glslang_shader_create(const glslang_input_t* input) {
    if (!input || !input->code) return nullptr;
    try {
        auto handle = std::make_unique<glslang_shader_t>(*input);
        glslang::TShader& shader = handle->shader;
        const auto client = static_cast<glslang::EShClient>(input->client);
        shader.setEnvInput(static_cast<glslang::EShSource>(input->language), shader.getStage(), client, 100);
        shader.setEnvClient(client, static_cast<glslang::EShTargetClientVersion>(input->client_version));
        shader.setEnvTarget(static_cast<glslang::EShTargetLanguage>(input->target_language),
                            static_cast<glslang::EShTargetLanguageVersion>(input->target_language_version));
        return ShaderState::of(shader) ? handle.release() : nullptr;
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void glslang_shader_delete(glslang_shader_t* shader) {
    delete shader;
}

int glslang_shader_preprocess(glslang_shader_t* shader, const glslang_input_t* input) {
    if (!shader) return 0;
    shader->preprocessed.reset();
    shader->isReplaced = false;
    return shader->isPreprocessed =
               readInC(shader, shader->code, *input, true, [](Unit& unit, Includer& includer, Log& log) {
                   unit.includes.clear();
                   return unit.preprocess(&includer, false, log).has_value();
               });
}

const char* glslang_shader_get_preprocessed_code(glslang_shader_t* shader) {
    if (shader->isPreprocessed && !shader->preprocessed) {
        Log log;
        log.guard([&] { return (shader->preprocessed = unitOf(shader).preprocess(nullptr, true, log)).has_value(); });
    }
    return shader->preprocessed ? shader->preprocessed->c_str() : "";
}

void glslang_shader_set_preprocessed_code(glslang_shader_t* shader, const char* code) {
    shader->isReplaced = true;
    unitOf(shader).change([&](CompileOptions&) { shader->preprocessed = std::string(code); });
}

/// glslang parses the preprocessed text. The code itself gives the same module, and its messages and debug information
/// have the includes' lines. The callbacks are not asked again.
int glslang_shader_parse(glslang_shader_t* shader, const glslang_input_t* input) {
    if (!shader) return 0;
    const std::string& code = shader->isReplaced && shader->preprocessed ? *shader->preprocessed : shader->code;
    return readInC(shader, code, *input, false,
                   [](Unit& unit, Includer& includer, Log& log) { return unit.parse(includer, log); });
}

const char* glslang_shader_get_info_log(glslang_shader_t* shader) {
    return shader ? shader->shader.getInfoLog() : "ERROR: the shader had no code, or memory ran out\n";
}

const char* glslang_shader_get_info_debug_log(glslang_shader_t* shader) {
    return shader ? shader->shader.getInfoDebugLog() : "";
}

void glslang_shader_set_options(glslang_shader_t* shader, int options) {
    if (options & GLSLANG_SHADER_AUTO_MAP_BINDINGS) shader->shader.setAutoMapBindings(true);
    if (options & GLSLANG_SHADER_AUTO_MAP_LOCATIONS) shader->shader.setAutoMapLocations(true);
    if (options & GLSLANG_SHADER_VULKAN_RULES_RELAXED) shader->shader.setEnvInputVulkanRulesRelaxed();
    if (options & GLSLANG_SHADER_BINDINGS_PER_RESOURCE_TYPE) shader->shader.setBindingsPerResourceType();
}

void glslang_shader_set_glsl_version(glslang_shader_t* shader, int version) {
    shader->shader.setOverrideVersion(version);
}

void glslang_shader_set_preamble(glslang_shader_t* shader, const char* text) {
    unitOf(shader).change([&](CompileOptions&) { shader->preamble = text ? text : ""; });
}

void glslang_shader_set_entry_point(glslang_shader_t* shader, const char* name) {
    shader->shader.setEntryPoint(name);
}

void glslang_shader_set_source_entry_point(glslang_shader_t* shader, const char* name) {
    shader->shader.setSourceEntryPoint(name);
}

void glslang_shader_set_invert_y(glslang_shader_t* shader, bool inverts) {
    shader->shader.setInvertY(inverts);
}

void glslang_shader_set_default_uniform_block_name(glslang_shader_t* shader, const char* name) {
    shader->shader.setGlobalUniformBlockName(name);
}

void glslang_shader_set_default_uniform_block_set_and_binding(glslang_shader_t* shader, unsigned set,
                                                              unsigned binding) {
    shader->shader.setGlobalUniformSet(set);
    shader->shader.setGlobalUniformBinding(binding);
}

void glslang_shader_set_resource_set_binding(glslang_shader_t* shader, const char* const* words, unsigned count) {
    unitOf(shader).change([&](CompileOptions&) { shader->shader.setResourceSetBinding({words, words + count}); });
}

void glslang_shader_shift_binding(glslang_shader_t* shader, glslang_resource_type_t type, unsigned base) {
    shader->shader.setShiftBinding(static_cast<glslang::TResourceType>(type), base);
}

void glslang_shader_shift_binding_for_set(glslang_shader_t* shader, glslang_resource_type_t type, unsigned base,
                                          unsigned set) {
    shader->shader.setShiftBindingForSet(static_cast<glslang::TResourceType>(type), base, set);
}

glslang_program_t* glslang_program_create() {
    return new (std::nothrow) glslang_program_t;
}

void glslang_program_delete(glslang_program_t* program) {
    delete program;
}

void glslang_program_add_shader(glslang_program_t* program, glslang_shader_t* shader) {
    if (!program) return;
    program->lacksAShader |= !shader || shader->shader.getStage() >= EShLangCount || !Log().guard([&] {
        program->program.addShader(&shader->shader);
        return true;
    });
}

int glslang_program_link(glslang_program_t* program, int messages) {
    return program && !program->lacksAShader && program->program.link(static_cast<EShMessages>(messages));
}

const char* glslang_program_get_info_log(glslang_program_t* program) {
    if (!program) return Log::outOfMemory;
    return program->lacksAShader ? "ERROR: a shader had no code or no stage, or memory ran out\n"
                                 : program->program.getInfoLog();
}

const char* glslang_program_get_info_debug_log(glslang_program_t* program) {
    return program ? program->program.getInfoDebugLog() : "";
}

int glslang_program_map_io(glslang_program_t* program) {
    return program->program.mapIO();
}

int glslang_program_map_io_with_resolver_and_mapper(glslang_program_t* program, glslang_resolver_t* resolver,
                                                    glslang_mapper_t* mapper) {
    return program->program.mapIO(reinterpret_cast<glslang::TIoMapResolver*>(resolver),
                                  reinterpret_cast<glslang::TIoMapper*>(mapper));
}

glslang_mapper_t* glslang_glsl_mapper_create() {
    return reinterpret_cast<glslang_mapper_t*>(glslang::GetGlslIoMapper());
}

void glslang_glsl_mapper_delete(glslang_mapper_t* mapper) {
    delete reinterpret_cast<glslang::TIoMapper*>(mapper);
}

glslang_resolver_t* glslang_glsl_resolver_create(glslang_program_t* program, glslang_stage_t stage) {
    return reinterpret_cast<glslang_resolver_t*>(program->program.getGlslIoResolver(static_cast<EShLanguage>(stage)));
}

void glslang_glsl_resolver_delete(glslang_resolver_t* resolver) {
    delete reinterpret_cast<glslang::TIoMapResolver*>(resolver);
}

void glslang_program_set_source_file(glslang_program_t* program, glslang_stage_t stage, const char* path) {
    if (glslang::TIntermediate* intermediate = intermediateOf(program, stage)) intermediate->setSourceFile(path);
}

void glslang_program_add_source_text(glslang_program_t* program, glslang_stage_t stage, const char* text,
                                     size_t length) {
    if (glslang::TIntermediate* intermediate = intermediateOf(program, stage))
        intermediate->addSourceText(text, length);
}

void glslang_program_SPIRV_generate(glslang_program_t* program, glslang_stage_t stage) {
    generateInC(program, stage, {});
}

void glslang_program_SPIRV_generate_with_options(glslang_program_t* program, glslang_stage_t stage,
                                                 glslang_spv_options_t* options) {
    if (!options) return generateInC(program, stage, {});
    generateInC(program, stage,
                {.generateDebugInfo = options->generate_debug_info,
                 .stripDebugInfo = options->strip_debug_info,
                 .disableOptimizer = options->disable_optimizer,
                 .optimizeSize = options->optimize_size,
                 .optimizePerformance = options->optimize_performance,
                 .disassemble = options->disassemble,
                 .emitNonSemanticShaderDebugInfo = options->emit_nonsemantic_shader_debug_info,
                 .emitNonSemanticShaderDebugSource = options->emit_nonsemantic_shader_debug_source});
}

const char* glslang_program_SPIRV_get_messages(glslang_program_t* program) {
    return program->hasFailed ? program->moduleLog.text() : nullptr;
}

size_t glslang_program_SPIRV_get_size(glslang_program_t* program) {
    return program->module.size();
}

unsigned* glslang_program_SPIRV_get_ptr(glslang_program_t* program) {
    return program->module.data();
}

void glslang_program_SPIRV_get(glslang_program_t* program, unsigned* copy) {
    std::ranges::copy(program->module, copy);
}
