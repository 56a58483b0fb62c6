// Shaderkiln's C++11 classes over shaderc.h, with the names of libshaderc's. Each member does what the C function
// that it calls does.
#ifndef SHADERC_SHADERC_HPP_
#define SHADERC_SHADERC_HPP_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "shaderc.h"

namespace shaderc {
namespace detail {

struct Release {
    void operator()(shaderc_compiler_t handle) const { shaderc_compiler_release(handle); }
    void operator()(shaderc_compile_options_t handle) const { shaderc_compile_options_release(handle); }
    void operator()(shaderc_compilation_result_t handle) const { shaderc_result_release(handle); }
};

}  // namespace detail

/// A range of words or of characters. One that is new or moved from is empty, with the status null_result_object.
template <typename Element>
class CompilationResult {
public:
    using element_type = Element;
    using const_iterator = const Element*;

    CompilationResult() = default;
    /// Takes the handle over.
    explicit CompilationResult(shaderc_compilation_result_t handle) : handle_(handle) {}

    shaderc_compilation_status GetCompilationStatus() const {
        return handle_ ? shaderc_result_get_compilation_status(handle_.get())
                       : shaderc_compilation_status_null_result_object;
    }
    std::string GetErrorMessage() const { return handle_ ? shaderc_result_get_error_message(handle_.get()) : ""; }
    size_t GetNumWarnings() const { return handle_ ? shaderc_result_get_num_warnings(handle_.get()) : 0; }
    size_t GetNumErrors() const { return handle_ ? shaderc_result_get_num_errors(handle_.get()) : 0; }

    const_iterator begin() const {
        return handle_ ? reinterpret_cast<const_iterator>(shaderc_result_get_bytes(handle_.get())) : nullptr;
    }
    const_iterator end() const {
        return handle_ ? begin() + shaderc_result_get_length(handle_.get()) / sizeof(Element) : nullptr;
    }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }

private:
    std::unique_ptr<shaderc_compilation_result, detail::Release> handle_;
};

using SpvCompilationResult = CompilationResult<uint32_t>;
using AssemblyCompilationResult = CompilationResult<char>;
using PreprocessedSourceCompilationResult = CompilationResult<char>;

class CompileOptions {
public:
    /// The two callbacks of shaderc.h.
    class IncluderInterface {
    public:
        virtual ~IncluderInterface() = default;
        virtual shaderc_include_result* GetInclude(const char* requested, shaderc_include_type type,
                                                   const char* requester, size_t depth) = 0;
        virtual void ReleaseInclude(shaderc_include_result* answer) = 0;
    };

    CompileOptions() : handle_(shaderc_compile_options_initialize()) {}
    /// The copy shares the includer, and keeps it alive.
    CompileOptions(const CompileOptions& other)
        : handle_(shaderc_compile_options_clone(other.handle_.get())), includer_(other.includer_) {}
    CompileOptions(CompileOptions&&) = default;
    CompileOptions& operator=(const CompileOptions&) = delete;

    void SetIncluder(std::unique_ptr<IncluderInterface>&& includer) {
        includer_ = std::move(includer);
        shaderc_compile_options_set_include_callbacks(handle_.get(), includer_ ? &Resolve : nullptr, &Release,
                                                      includer_.get());
    }

    void AddMacroDefinition(const char* name, size_t nameLength, const char* value, size_t valueLength) {
        shaderc_compile_options_add_macro_definition(handle_.get(), name, nameLength, value, valueLength);
    }
    void AddMacroDefinition(const std::string& name, const std::string& value) {
        AddMacroDefinition(name.data(), name.size(), value.data(), value.size());
    }
    void AddMacroDefinition(const std::string& name) { AddMacroDefinition(name.data(), name.size(), nullptr, 0); }

    void SetGenerateDebugInfo() { shaderc_compile_options_set_generate_debug_info(handle_.get()); }
    void SetOptimizationLevel(shaderc_optimization_level level) {
        shaderc_compile_options_set_optimization_level(handle_.get(), level);
    }
    void SetForcedVersionProfile(int version, shaderc_profile profile) {
        shaderc_compile_options_set_forced_version_profile(handle_.get(), version, profile);
    }
    void SetSuppressWarnings() { shaderc_compile_options_set_suppress_warnings(handle_.get()); }
    void SetWarningsAsErrors() { shaderc_compile_options_set_warnings_as_errors(handle_.get()); }
    void SetSourceLanguage(shaderc_source_language language) {
        shaderc_compile_options_set_source_language(handle_.get(), language);
    }
    void SetTargetEnvironment(shaderc_target_env target, uint32_t version) {
        shaderc_compile_options_set_target_env(handle_.get(), target, version);
    }
    void SetTargetSpirv(shaderc_spirv_version version) {
        shaderc_compile_options_set_target_spirv(handle_.get(), version);
    }
    void SetLimit(shaderc_limit limit, int value) { shaderc_compile_options_set_limit(handle_.get(), limit, value); }
    void SetAutoBindUniforms(bool on) { shaderc_compile_options_set_auto_bind_uniforms(handle_.get(), on); }
    void SetAutoMapLocations(bool on) { shaderc_compile_options_set_auto_map_locations(handle_.get(), on); }
    void SetAutoSampledTextures(bool on) { shaderc_compile_options_set_auto_combined_image_sampler(handle_.get(), on); }
    void SetBindingBase(shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base(handle_.get(), kind, base);
    }
    void SetBindingBaseForStage(shaderc_shader_kind stage, shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base_for_stage(handle_.get(), stage, kind, base);
    }
    void SetPreserveBindings(bool on) { shaderc_compile_options_set_preserve_bindings(handle_.get(), on); }
    void SetMaxIdBound(uint32_t bound) { shaderc_compile_options_set_max_id_bound(handle_.get(), bound); }
    void SetVulkanRulesRelaxed(bool on) { shaderc_compile_options_set_vulkan_rules_relaxed(handle_.get(), on); }
    void SetInvertY(bool on) { shaderc_compile_options_set_invert_y(handle_.get(), on); }
    void SetNanClamp(bool on) { shaderc_compile_options_set_nan_clamp(handle_.get(), on); }
    void SetHlslOffsets(bool on) { shaderc_compile_options_set_hlsl_offsets(handle_.get(), on); }
    void SetHlslIoMapping(bool on) { shaderc_compile_options_set_hlsl_io_mapping(handle_.get(), on); }
    void SetHlslFunctionality1(bool on) { shaderc_compile_options_set_hlsl_functionality1(handle_.get(), on); }
    void SetHlsl16BitTypes(bool on) { shaderc_compile_options_set_hlsl_16bit_types(handle_.get(), on); }
    void SetHlslRegisterSetAndBinding(const std::string& reg, const std::string& set, const std::string& binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding(handle_.get(), reg.c_str(), set.c_str(),
                                                                  binding.c_str());
    }
    void SetHlslRegisterSetAndBindingForStage(shaderc_shader_kind stage, const std::string& reg, const std::string& set,
                                              const std::string& binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(handle_.get(), stage, reg.c_str(),
                                                                            set.c_str(), binding.c_str());
    }

private:
    friend class Compiler;

    static shaderc_include_result* Resolve(void* includer, const char* requested, int type, const char* requester,
                                           size_t depth) {
        return static_cast<IncluderInterface*>(includer)->GetInclude(requested, static_cast<shaderc_include_type>(type),
                                                                     requester, depth);
    }
    static void Release(void* includer, shaderc_include_result* answer) {
        static_cast<IncluderInterface*>(includer)->ReleaseInclude(answer);
    }

    std::unique_ptr<shaderc_compile_options, detail::Release> handle_;
    std::shared_ptr<IncluderInterface> includer_;
};

class Compiler {
public:
    Compiler() : handle_(shaderc_compiler_initialize()) {}

    bool IsValid() const { return handle_ != nullptr; }

    SpvCompilationResult CompileGlslToSpv(const char* text, size_t size, shaderc_shader_kind kind, const char* name,
                                          const char* entry, const CompileOptions& options) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(handle_.get(), text, size, kind, name, entry, options.handle_.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const char* text, size_t size, shaderc_shader_kind kind, const char* name,
                                          const CompileOptions& options) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(handle_.get(), text, size, kind, name, "main", options.handle_.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const char* text, size_t size, shaderc_shader_kind kind,
                                          const char* name) const {
        return SpvCompilationResult(shaderc_compile_into_spv(handle_.get(), text, size, kind, name, "main", nullptr));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string& text, shaderc_shader_kind kind, const char* name,
                                          const char* entry, const CompileOptions& options) const {
        return SpvCompilationResult(shaderc_compile_into_spv(handle_.get(), text.data(), text.size(), kind, name, entry,
                                                             options.handle_.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string& text, shaderc_shader_kind kind, const char* name,
                                          const CompileOptions& options) const {
        return SpvCompilationResult(shaderc_compile_into_spv(handle_.get(), text.data(), text.size(), kind, name,
                                                             "main", options.handle_.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string& text, shaderc_shader_kind kind, const char* name) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(handle_.get(), text.data(), text.size(), kind, name, "main", nullptr));
    }

    AssemblyCompilationResult CompileGlslToSpvAssembly(const char* text, size_t size, shaderc_shader_kind kind,
                                                       const char* name, const char* entry,
                                                       const CompileOptions& options) const {
        return AssemblyCompilationResult(
            shaderc_compile_into_spv_assembly(handle_.get(), text, size, kind, name, entry, options.handle_.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const char* text, size_t size, shaderc_shader_kind kind,
                                                       const char* name, const CompileOptions& options) const {
        return AssemblyCompilationResult(
            shaderc_compile_into_spv_assembly(handle_.get(), text, size, kind, name, "main", options.handle_.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string& text, shaderc_shader_kind kind,
                                                       const char* name, const char* entry,
                                                       const CompileOptions& options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(handle_.get(), text.data(), text.size(),
                                                                           kind, name, entry, options.handle_.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string& text, shaderc_shader_kind kind,
                                                       const char* name, const CompileOptions& options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(handle_.get(), text.data(), text.size(),
                                                                           kind, name, "main", options.handle_.get()));
    }

    PreprocessedSourceCompilationResult PreprocessGlsl(const char* text, size_t size, shaderc_shader_kind kind,
                                                       const char* name, const CompileOptions& options) const {
        return PreprocessedSourceCompilationResult(shaderc_compile_into_preprocessed_text(
            handle_.get(), text, size, kind, name, "main", options.handle_.get()));
    }
    PreprocessedSourceCompilationResult PreprocessGlsl(const std::string& text, shaderc_shader_kind kind,
                                                       const char* name, const CompileOptions& options) const {
        return PreprocessedSourceCompilationResult(shaderc_compile_into_preprocessed_text(
            handle_.get(), text.data(), text.size(), kind, name, "main", options.handle_.get()));
    }

    SpvCompilationResult AssembleToSpv(const char* text, size_t size, const CompileOptions& options) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(handle_.get(), text, size, options.handle_.get()));
    }
    SpvCompilationResult AssembleToSpv(const char* text, size_t size) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(handle_.get(), text, size, nullptr));
    }
    SpvCompilationResult AssembleToSpv(const std::string& text, const CompileOptions& options) const {
        return SpvCompilationResult(
            shaderc_assemble_into_spv(handle_.get(), text.data(), text.size(), options.handle_.get()));
    }
    SpvCompilationResult AssembleToSpv(const std::string& text) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(handle_.get(), text.data(), text.size(), nullptr));
    }

private:
    std::unique_ptr<shaderc_compiler, detail::Release> handle_;
};

}  // namespace shaderc

#endif
