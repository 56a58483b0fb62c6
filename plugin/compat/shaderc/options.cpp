#include "plugin/compat/shaderc/enums.hpp"
#include "plugin/compat/shaderc/handles.hpp"

using namespace shaderkiln;

namespace {

template <typename Change>
void allocateFor(shaderc_compile_options& options, Change change) noexcept {
    try {
        change();
    } catch (const std::exception&) {
        options.lacksASetting = true;
    }
}

void addShift(shaderc_compile_options& options, shaderc_uniform_kind kind, uint32_t base, std::optional<Stage> stage) {
    const std::optional<ResourceClass> resources = libshaderc::classOf(kind);
    if (!resources) return;
    std::vector<BindingShift>& shifts = options.compile.bindingShifts;
    // Options may live as long as the program, and be set again for every shader.
    std::erase_if(shifts, [&](const BindingShift& old) { return old.resources == resources && old.stage == stage; });
    allocateFor(options, [&] { shifts.push_back({*resources, base, stage}); });
}

}  // namespace

shaderc_compile_options_t shaderc_compile_options_initialize() {
    return shaderc_compile_options_clone(nullptr);
}

shaderc_compile_options_t shaderc_compile_options_clone(shaderc_compile_options_t options) {
    try {
        return options ? new shaderc_compile_options(*options) : new shaderc_compile_options;
    } catch (const std::exception&) {
        return nullptr;
    }
}

void shaderc_compile_options_release(shaderc_compile_options_t options) {
    delete options;
}

void shaderc_compile_options_add_macro_definition(shaderc_compile_options_t options, const char* name,
                                                  size_t name_length, const char* value, size_t value_length) {
    if (!options) return;
    allocateFor(*options, [&] {
        MacroOption macro{{name, name_length}, value ? std::string(value, value_length) : ""};
        std::vector<MacroOption>& macros = options->compile.macros;
        const size_t place = options->placesOfMacros.try_emplace(macro.name, macros.size()).first->second;
        macros.resize(std::max(macros.size(), place + 1));
        macros[place] = std::move(macro);
    });
}

void shaderc_compile_options_set_include_callbacks(shaderc_compile_options_t options,
                                                   shaderc_include_resolve_fn resolver,
                                                   shaderc_include_result_release_fn result_releaser, void* user_data) {
    if (!options) return;
    options->resolveInclude = resolver;
    options->releaseInclude = result_releaser;
    options->includeData = user_data;
}

void shaderc_compile_options_set_target_env(shaderc_compile_options_t options, shaderc_target_env target,
                                            uint32_t version) {
    if (!options) return;
    options->environment = target;
    options->environmentVersion = version;
}

void shaderc_compile_options_set_optimization_level(shaderc_compile_options_t options,
                                                    shaderc_optimization_level level) {
    if (!options) return;
    options->compile.optimizer.level = level == shaderc_optimization_level_size          ? Optimization::Size
                                       : level == shaderc_optimization_level_performance ? Optimization::Performance
                                                                                         : Optimization::None;
}

void shaderc_compile_options_set_warnings_as_errors(shaderc_compile_options_t options) {
    if (options && options->compile.warnings != WarningPolicy::Suppress)
        options->compile.warnings = WarningPolicy::AsErrors;
}

void shaderc_compile_options_set_limit(shaderc_compile_options_t options, shaderc_limit limit, int value) {
    const std::span<const Limit> limits = ResourceLimits::knownToGlslc();
    const auto index = static_cast<size_t>(limit);
    if (options && index < limits.size()) options->compile.limits.set(limits[index], value);
}

void shaderc_compile_options_set_binding_base(shaderc_compile_options_t options, shaderc_uniform_kind kind,
                                              uint32_t base) {
    if (options) addShift(*options, kind, base, std::nullopt);
}

void shaderc_compile_options_set_binding_base_for_stage(shaderc_compile_options_t options,
                                                        shaderc_shader_kind shader_kind, shaderc_uniform_kind kind,
                                                        uint32_t base) {
    const std::optional<Stage> stage = libshaderc::stageOf(shader_kind).stage;
    if (options && stage) addShift(*options, kind, base, stage);
}

void shaderc_compile_options_set_source_language(shaderc_compile_options_t options, shaderc_source_language lang) {
    if (options) options->language = lang;
}

void shaderc_compile_options_set_forced_version_profile(shaderc_compile_options_t options, int version,
                                                        shaderc_profile profile) {
    if (options) options->forcedVersion = {version, profile};
}

void shaderc_compile_options_set_target_spirv(shaderc_compile_options_t options, shaderc_spirv_version version) {
    if (options) options->spirvVersion = version;
}

void shaderc_compile_options_set_suppress_warnings(shaderc_compile_options_t options) {
    if (options) options->compile.warnings = WarningPolicy::Suppress;
}

void shaderc_compile_options_set_generate_debug_info(shaderc_compile_options_t options) {
    if (options) options->compile.debugInfo.lines = true;
}

void shaderc_compile_options_set_vulkan_rules_relaxed(shaderc_compile_options_t options, bool enable) {
    if (options) options->compile.relaxedRules.enabled = enable;
}

void shaderc_compile_options_set_preserve_bindings(shaderc_compile_options_t options, bool preserve_bindings) {
    if (options) options->compile.optimizer.preserveBindings = preserve_bindings;
}

void shaderc_compile_options_set_max_id_bound(shaderc_compile_options_t options, uint32_t max_id_bound) {
    if (options) options->compile.maxIdBound = max_id_bound;
}

void shaderc_compile_options_set_invert_y(shaderc_compile_options_t options, bool enable) {
    if (options) options->compile.invertY = enable;
}

void shaderc_compile_options_set_nan_clamp(shaderc_compile_options_t options, bool enable) {
    if (options) options->compile.nanClamp = enable;
}

void shaderc_compile_options_set_auto_bind_uniforms(shaderc_compile_options_t options, bool auto_bind) {
    if (options) options->compile.autoMapBindings = auto_bind;
}

void shaderc_compile_options_set_auto_map_locations(shaderc_compile_options_t options, bool auto_map) {
    if (options) options->compile.autoMapLocations = auto_map;
}

void shaderc_compile_options_set_auto_combined_image_sampler(shaderc_compile_options_t options, bool upgrade) {
    if (options) options->compile.combineSamplers = upgrade;
}

void shaderc_compile_options_set_hlsl_offsets(shaderc_compile_options_t options, bool hlsl_offsets) {
    if (options) options->compile.hlslOffsets = hlsl_offsets;
}

void shaderc_compile_options_set_hlsl_io_mapping(shaderc_compile_options_t options, bool hlsl_iomap) {
    if (options) options->compile.hlslResourceClasses = hlsl_iomap;
}

// These concern HLSL sources alone.
void shaderc_compile_options_set_hlsl_register_set_and_binding(shaderc_compile_options_t, const char*, const char*,
                                                               const char*) {}
void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(shaderc_compile_options_t, shaderc_shader_kind,
                                                                         const char*, const char*, const char*) {}
void shaderc_compile_options_set_hlsl_functionality1(shaderc_compile_options_t, bool) {}
void shaderc_compile_options_set_hlsl_16bit_types(shaderc_compile_options_t, bool) {}
