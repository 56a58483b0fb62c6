/* Shaderkiln's declaration of libshaderc's C interface. Names, values and signatures are libshaderc's, so a program
 * built against either header runs with either library.
 *
 * Any number of threads may compile at once, with one compiler and one set of options, as long as none of them
 * changes those options. The library prints nothing, reads no file, and reports every failure through a result. */
#ifndef SHADERC_SHADERC_H_
#define SHADERC_SHADERC_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "env.h"
#include "resource_limits.h"
#include "status.h"
#include "visibility.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    shaderc_source_language_glsl = 0,
    shaderc_source_language_hlsl = 1 /* Gives a compilation error: Shaderkiln compiles only GLSL. */
} shaderc_source_language;

typedef enum {
    /* This stage, whatever `#pragma shader_stage` says. */
    shaderc_vertex_shader = 0,
    shaderc_fragment_shader = 1,
    shaderc_compute_shader = 2,
    shaderc_geometry_shader = 3,
    shaderc_tess_control_shader = 4,
    shaderc_tess_evaluation_shader = 5,
    shaderc_raygen_shader = 14,
    shaderc_anyhit_shader = 15,
    shaderc_closesthit_shader = 16,
    shaderc_miss_shader = 17,
    shaderc_intersection_shader = 18,
    shaderc_callable_shader = 19,
    shaderc_task_shader = 26,
    shaderc_mesh_shader = 27,

    /* Other names for those. */
    shaderc_glsl_vertex_shader = shaderc_vertex_shader,
    shaderc_glsl_fragment_shader = shaderc_fragment_shader,
    shaderc_glsl_compute_shader = shaderc_compute_shader,
    shaderc_glsl_geometry_shader = shaderc_geometry_shader,
    shaderc_glsl_tess_control_shader = shaderc_tess_control_shader,
    shaderc_glsl_tess_evaluation_shader = shaderc_tess_evaluation_shader,
    shaderc_glsl_raygen_shader = shaderc_raygen_shader,
    shaderc_glsl_anyhit_shader = shaderc_anyhit_shader,
    shaderc_glsl_closesthit_shader = shaderc_closesthit_shader,
    shaderc_glsl_miss_shader = shaderc_miss_shader,
    shaderc_glsl_intersection_shader = shaderc_intersection_shader,
    shaderc_glsl_callable_shader = shaderc_callable_shader,
    shaderc_glsl_task_shader = shaderc_task_shader,
    shaderc_glsl_mesh_shader = shaderc_mesh_shader,

    /* This stage, unless `#pragma shader_stage` names another. */
    shaderc_glsl_default_vertex_shader = 7,
    shaderc_glsl_default_fragment_shader = 8,
    shaderc_glsl_default_compute_shader = 9,
    shaderc_glsl_default_geometry_shader = 10,
    shaderc_glsl_default_tess_control_shader = 11,
    shaderc_glsl_default_tess_evaluation_shader = 12,
    shaderc_glsl_default_raygen_shader = 20,
    shaderc_glsl_default_anyhit_shader = 21,
    shaderc_glsl_default_closesthit_shader = 22,
    shaderc_glsl_default_miss_shader = 23,
    shaderc_glsl_default_intersection_shader = 24,
    shaderc_glsl_default_callable_shader = 25,
    shaderc_glsl_default_task_shader = 28,
    shaderc_glsl_default_mesh_shader = 29,

    /* No stage, so the pragma must name one. */
    shaderc_glsl_infer_from_source = 6,
    shaderc_spirv_assembly = 13
} shaderc_shader_kind;

typedef enum {
    shaderc_profile_none = 0,
    shaderc_profile_core = 1,
    shaderc_profile_compatibility = 2,
    shaderc_profile_es = 3
} shaderc_profile;

typedef enum {
    shaderc_optimization_level_zero = 0,
    shaderc_optimization_level_size = 1,
    shaderc_optimization_level_performance = 2
} shaderc_optimization_level;

/* The resources whose bindings can be given a base. Combined samplers are none of them. */
typedef enum {
    shaderc_uniform_kind_image = 0,
    shaderc_uniform_kind_sampler = 1,
    shaderc_uniform_kind_texture = 2,
    shaderc_uniform_kind_buffer = 3, /* A uniform block. */
    shaderc_uniform_kind_storage_buffer = 4,
    shaderc_uniform_kind_unordered_access_view = 5 /* Only under HLSL's mapping. */
} shaderc_uniform_kind;

/* ---- Includes ---- */

enum shaderc_include_type {
    shaderc_include_type_relative = 0, /* #include "name" */
    shaderc_include_type_standard = 1  /* #include <name> */
};

/* An empty `source_name` reports a failure, and `content` then says why. Neither text needs a terminator. */
typedef struct shaderc_include_result {
    const char* source_name; /* Names the file in messages, and is the requester of its own includes. */
    size_t source_name_length;
    const char* content;
    size_t content_length;
    void* user_data; /* The library leaves it alone. */
} shaderc_include_result;

/* `type` is a shaderc_include_type, and `include_depth` is 1 for an include of the main source. A relative include
 * that fails is asked for again as a standard one. */
typedef shaderc_include_result* (*shaderc_include_resolve_fn)(void* user_data, const char* requested_source, int type,
                                                              const char* requesting_source, size_t include_depth);
/* Is called once for each answer, before the compilation returns. */
typedef void (*shaderc_include_result_release_fn)(void* user_data, shaderc_include_result* include_result);

/* ---- Handles ----
 * A function that makes one returns NULL without memory. Releasing NULL does nothing. */

typedef struct shaderc_compiler* shaderc_compiler_t;
typedef struct shaderc_compile_options* shaderc_compile_options_t;
typedef struct shaderc_compilation_result* shaderc_compilation_result_t;

SHADERC_EXPORT shaderc_compiler_t shaderc_compiler_initialize(void);
SHADERC_EXPORT void shaderc_compiler_release(shaderc_compiler_t compiler);

SHADERC_EXPORT shaderc_compile_options_t shaderc_compile_options_initialize(void);
/* The clone of NULL has the defaults. */
SHADERC_EXPORT shaderc_compile_options_t shaderc_compile_options_clone(shaderc_compile_options_t options);
SHADERC_EXPORT void shaderc_compile_options_release(shaderc_compile_options_t options);

/* ---- Options: the source ----
 * If memory runs out while an option is set, every compilation with those options is an internal error. */

/* Both texts are copied. A NULL value defines the macro as empty. A later definition replaces an earlier one. */
SHADERC_EXPORT void shaderc_compile_options_add_macro_definition(shaderc_compile_options_t options, const char* name,
                                                                 size_t name_length, const char* value,
                                                                 size_t value_length);
SHADERC_EXPORT void shaderc_compile_options_set_source_language(shaderc_compile_options_t options,
                                                                shaderc_source_language lang);
/* Overrides `#version`, with a warning if that differs. */
SHADERC_EXPORT void shaderc_compile_options_set_forced_version_profile(shaderc_compile_options_t options, int version,
                                                                       shaderc_profile profile);
/* Without callbacks, `#include` is an error. They run on the thread that compiles. */
SHADERC_EXPORT void shaderc_compile_options_set_include_callbacks(shaderc_compile_options_t options,
                                                                  shaderc_include_resolve_fn resolver,
                                                                  shaderc_include_result_release_fn result_releaser,
                                                                  void* user_data);
/* Accepts loose uniforms, atomic counters, gl_VertexID and gl_InstanceID for Vulkan. */
SHADERC_EXPORT void shaderc_compile_options_set_vulkan_rules_relaxed(shaderc_compile_options_t options, bool enable);
/* Suppressing wins over treating as errors. */
SHADERC_EXPORT void shaderc_compile_options_set_suppress_warnings(shaderc_compile_options_t options);
SHADERC_EXPORT void shaderc_compile_options_set_warnings_as_errors(shaderc_compile_options_t options);

/* ---- Options: the target ---- */

/* `version` is a shaderc_env_version, or 0 for the oldest. The default is Vulkan 1.0. */
SHADERC_EXPORT void shaderc_compile_options_set_target_env(shaderc_compile_options_t options, shaderc_target_env target,
                                                           uint32_t version);
/* The default is the newest that the environment guarantees. */
SHADERC_EXPORT void shaderc_compile_options_set_target_spirv(shaderc_compile_options_t options,
                                                             shaderc_spirv_version version);
SHADERC_EXPORT void shaderc_compile_options_set_limit(shaderc_compile_options_t options, shaderc_limit limit,
                                                      int value);

/* ---- Options: the code ---- */

/* Adds lines and the source text, and keeps names under optimization. */
SHADERC_EXPORT void shaderc_compile_options_set_generate_debug_info(shaderc_compile_options_t options);
SHADERC_EXPORT void shaderc_compile_options_set_optimization_level(shaderc_compile_options_t options,
                                                                   shaderc_optimization_level level);
/* The optimizer keeps the resources that no code uses. */
SHADERC_EXPORT void shaderc_compile_options_set_preserve_bindings(shaderc_compile_options_t options,
                                                                  bool preserve_bindings);
/* An optimized module that needs more ids is an error. */
SHADERC_EXPORT void shaderc_compile_options_set_max_id_bound(shaderc_compile_options_t options, uint32_t max_id_bound);
/* Negates gl_Position.y. */
SHADERC_EXPORT void shaderc_compile_options_set_invert_y(shaderc_compile_options_t options, bool enable);
/* min, max and clamp prefer the operand that is not a NaN. */
SHADERC_EXPORT void shaderc_compile_options_set_nan_clamp(shaderc_compile_options_t options, bool enable);

/* ---- Options: the interface ---- */

/* These two assign the bindings and the locations that the source leaves out. */
SHADERC_EXPORT void shaderc_compile_options_set_auto_bind_uniforms(shaderc_compile_options_t options, bool auto_bind);
SHADERC_EXPORT void shaderc_compile_options_set_auto_map_locations(shaderc_compile_options_t options, bool auto_map);
/* `base` is added to stated bindings, and is the first of the assigned ones. */
SHADERC_EXPORT void shaderc_compile_options_set_binding_base(shaderc_compile_options_t options,
                                                             shaderc_uniform_kind kind, uint32_t base);
SHADERC_EXPORT void shaderc_compile_options_set_binding_base_for_stage(shaderc_compile_options_t options,
                                                                       shaderc_shader_kind shader_kind,
                                                                       shaderc_uniform_kind kind, uint32_t base);
/* Textures become combined samplers, and samplers disappear. */
SHADERC_EXPORT void shaderc_compile_options_set_auto_combined_image_sampler(shaderc_compile_options_t options,
                                                                            bool upgrade);
/* Packs the members of GLSL's blocks as HLSL would. */
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_offsets(shaderc_compile_options_t options, bool hlsl_offsets);
/* Sorts resources into kinds as HLSL's registers do: writable images and buffers are unordered access views. */
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_io_mapping(shaderc_compile_options_t options, bool hlsl_iomap);

/* ---- Options for HLSL sources, which have no effect here ---- */

SHADERC_EXPORT void shaderc_compile_options_set_hlsl_register_set_and_binding(shaderc_compile_options_t options,
                                                                              const char* reg, const char* set,
                                                                              const char* binding);
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    shaderc_compile_options_t options, shaderc_shader_kind shader_kind, const char* reg, const char* set,
    const char* binding);
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_functionality1(shaderc_compile_options_t options, bool enable);
SHADERC_EXPORT void shaderc_compile_options_set_hlsl_16bit_types(shaderc_compile_options_t options, bool enable);

/* ---- Compiling ----
 * `input_file_name` names the source in messages. `entry_point_name` is ignored, as GLSL's is always `main`.
 * `additional_options` may be NULL. */

/* To the words of a module. */
SHADERC_EXPORT shaderc_compilation_result_t shaderc_compile_into_spv(
    shaderc_compiler_t compiler, const char* source_text, size_t source_text_size, shaderc_shader_kind shader_kind,
    const char* input_file_name, const char* entry_point_name, shaderc_compile_options_t additional_options);
/* To the text that spirv-dis prints. */
SHADERC_EXPORT shaderc_compilation_result_t shaderc_compile_into_spv_assembly(
    shaderc_compiler_t compiler, const char* source_text, size_t source_text_size, shaderc_shader_kind shader_kind,
    const char* input_file_name, const char* entry_point_name, shaderc_compile_options_t additional_options);
/* To GLSL with its macros and includes expanded. */
SHADERC_EXPORT shaderc_compilation_result_t shaderc_compile_into_preprocessed_text(
    shaderc_compiler_t compiler, const char* source_text, size_t source_text_size, shaderc_shader_kind shader_kind,
    const char* input_file_name, const char* entry_point_name, shaderc_compile_options_t additional_options);
/* From SPIR-V assembly to the words of a module. Of the options, only the target counts. */
SHADERC_EXPORT shaderc_compilation_result_t shaderc_assemble_into_spv(shaderc_compiler_t compiler,
                                                                      const char* source_assembly,
                                                                      size_t source_assembly_size,
                                                                      shaderc_compile_options_t additional_options);

/* ---- Results ----
 * A result may outlive its compiler and options. What it hands out lives until it is released. NULL reads as an empty
 * result with the status null_result_object. */

SHADERC_EXPORT void shaderc_result_release(shaderc_compilation_result_t result);
SHADERC_EXPORT shaderc_compilation_status shaderc_result_get_compilation_status(shaderc_compilation_result_t result);
/* A module is aligned for uint32_t. A text has a terminator, which the length leaves out. */
SHADERC_EXPORT const char* shaderc_result_get_bytes(shaderc_compilation_result_t result);
SHADERC_EXPORT size_t shaderc_result_get_length(shaderc_compilation_result_t result);
/* All errors and warnings; never NULL. */
SHADERC_EXPORT const char* shaderc_result_get_error_message(shaderc_compilation_result_t result);
SHADERC_EXPORT size_t shaderc_result_get_num_warnings(shaderc_compilation_result_t result);
SHADERC_EXPORT size_t shaderc_result_get_num_errors(shaderc_compilation_result_t result);

/* ---- Versions ---- */

/* The newest SPIR-V that the library can write, as a shaderc_spirv_version. */
SHADERC_EXPORT void shaderc_get_spv_version(unsigned int* version, unsigned int* revision);
/* Reads "450core", "310es" or "140". Returns false unless it knows both the number and the profile. */
SHADERC_EXPORT bool shaderc_parse_version_profile(const char* str, int* version, shaderc_profile* profile);

#ifdef __cplusplus
}
#endif

#endif
