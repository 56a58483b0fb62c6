#pragma once

/* glslang's C interface, implemented by Shaderkiln for GLSL. A shader is created, preprocessed and parsed; a program
   links shaders, and generates a module for each stage. A function that returns int returns 1 for success. */

#include <stdbool.h>
#include <stdlib.h>

#include "glslang_c_resource.h"
#include "glslang_c_shader_types.h"
#include "visibility.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The process. */

typedef struct glslang_version_s {
    int major, minor, patch;
    const char* flavor;
} glslang_version_t;

GLSLANG_EXPORT void glslang_get_version(glslang_version_t* version);
/* There is nothing to set up, so these may be called at any time, or never. */
GLSLANG_EXPORT int glslang_initialize_process(void);
GLSLANG_EXPORT void glslang_finalize_process(void);

/* Includes. */

typedef struct glsl_include_result_s {
    const char* header_name; /* Null or empty if there is no such file. */
    const char* header_data;
    size_t header_length;
} glsl_include_result_t;

/* Each gets the context, the name as it is written, the name of the file that includes it, and the depth from 1. */
typedef glsl_include_result_t* (*glsl_include_system_func)(void*, const char*, const char*, size_t);
typedef glsl_include_result_t* (*glsl_include_local_func)(void*, const char*, const char*, size_t);
typedef int (*glsl_free_include_result_func)(void*, glsl_include_result_t*);

/* A name in quotes is tried as a local one first. Without either callback, such names are read from the disk. */
typedef struct glsl_include_callbacks_s {
    glsl_include_system_func include_system;
    glsl_include_local_func include_local;
    glsl_free_include_result_func free_include_result;
} glsl_include_callbacks_t;

/* Shaders. */

typedef struct glslang_input_s {
    glslang_source_t language;
    glslang_stage_t stage;
    glslang_client_t client;
    glslang_target_client_version_t client_version;
    glslang_target_language_t target_language;
    glslang_target_language_version_t target_language_version;
    const char* code;

    /* For a source without #version, or if they are forced, for any. */
    int default_version;
    glslang_profile_t default_profile;
    int force_default_version_and_profile;

    int forward_compatible; /* Changes nothing. */
    glslang_messages_t messages;
    const glslang_resource_t* resource;
    glsl_include_callbacks_t callbacks;
    void* callbacks_ctx;
} glslang_input_t;

typedef struct glslang_shader_s glslang_shader_t;

/* Null without code, or without memory. */
GLSLANG_EXPORT glslang_shader_t* glslang_shader_create(const glslang_input_t* input);
GLSLANG_EXPORT void glslang_shader_delete(glslang_shader_t* shader);

GLSLANG_EXPORT int glslang_shader_preprocess(glslang_shader_t* shader, const glslang_input_t* input);
GLSLANG_EXPORT const char* glslang_shader_get_preprocessed_code(glslang_shader_t* shader);
/* This is parsed in place of the shader's own code. */
GLSLANG_EXPORT void glslang_shader_set_preprocessed_code(glslang_shader_t* shader, const char* code);
GLSLANG_EXPORT int glslang_shader_parse(glslang_shader_t* shader, const glslang_input_t* input);
GLSLANG_EXPORT const char* glslang_shader_get_info_log(glslang_shader_t* shader);
GLSLANG_EXPORT const char* glslang_shader_get_info_debug_log(glslang_shader_t* shader);

/* The settings of TShader. */
GLSLANG_EXPORT void glslang_shader_set_options(glslang_shader_t* shader, int options);
GLSLANG_EXPORT void glslang_shader_set_glsl_version(glslang_shader_t* shader, int version);
GLSLANG_EXPORT void glslang_shader_set_preamble(glslang_shader_t* shader, const char* text);
GLSLANG_EXPORT void glslang_shader_set_entry_point(glslang_shader_t* shader, const char* name);
GLSLANG_EXPORT void glslang_shader_set_source_entry_point(glslang_shader_t* shader, const char* name);
GLSLANG_EXPORT void glslang_shader_set_invert_y(glslang_shader_t* shader, bool inverts);
GLSLANG_EXPORT void glslang_shader_set_default_uniform_block_name(glslang_shader_t* shader, const char* name);
GLSLANG_EXPORT void glslang_shader_set_default_uniform_block_set_and_binding(glslang_shader_t* shader, unsigned set,
                                                                             unsigned binding);
GLSLANG_EXPORT void glslang_shader_set_resource_set_binding(glslang_shader_t* shader, const char* const* words,
                                                            unsigned count);
GLSLANG_EXPORT void glslang_shader_shift_binding(glslang_shader_t* shader, glslang_resource_type_t type, unsigned base);
GLSLANG_EXPORT void glslang_shader_shift_binding_for_set(glslang_shader_t* shader, glslang_resource_type_t type,
                                                         unsigned base, unsigned set);

/* Programs. */

typedef struct glslang_program_s glslang_program_t;

GLSLANG_EXPORT glslang_program_t* glslang_program_create(void);
GLSLANG_EXPORT void glslang_program_delete(glslang_program_t* program);
/* The shader must live until the program is linked. */
GLSLANG_EXPORT void glslang_program_add_shader(glslang_program_t* program, glslang_shader_t* shader);
GLSLANG_EXPORT int glslang_program_link(glslang_program_t* program, int messages);
GLSLANG_EXPORT const char* glslang_program_get_info_log(glslang_program_t* program);
GLSLANG_EXPORT const char* glslang_program_get_info_debug_log(glslang_program_t* program);

/* Assigning and shifting locations and bindings, after linking. With a mapper, a name has one binding in all stages. */

typedef struct glslang_mapper_s glslang_mapper_t;
typedef struct glslang_resolver_s glslang_resolver_t;

GLSLANG_EXPORT int glslang_program_map_io(glslang_program_t* program);
GLSLANG_EXPORT int glslang_program_map_io_with_resolver_and_mapper(glslang_program_t* program,
                                                                   glslang_resolver_t* resolver,
                                                                   glslang_mapper_t* mapper);
GLSLANG_EXPORT glslang_mapper_t* glslang_glsl_mapper_create(void);
GLSLANG_EXPORT void glslang_glsl_mapper_delete(glslang_mapper_t* mapper);
GLSLANG_EXPORT glslang_resolver_t* glslang_glsl_resolver_create(glslang_program_t* program, glslang_stage_t stage);
GLSLANG_EXPORT void glslang_glsl_resolver_delete(glslang_resolver_t* resolver);

/* Modules. A program holds the one that it generated last. */

/* The fields of SpvOptions. */
typedef struct glslang_spv_options_s {
    bool generate_debug_info, strip_debug_info;
    bool disable_optimizer, optimize_size, optimize_performance;
    bool disassemble, validate;
    bool emit_nonsemantic_shader_debug_info, emit_nonsemantic_shader_debug_source;
    bool compile_only, optimize_allow_expanded_id_bound;
    const char *compiler_signature, *command_line_arguments, *current_working_directory;
} glslang_spv_options_t;

GLSLANG_EXPORT void glslang_program_set_source_file(glslang_program_t* program, glslang_stage_t stage,
                                                    const char* path);
GLSLANG_EXPORT void glslang_program_add_source_text(glslang_program_t* program, glslang_stage_t stage, const char* text,
                                                    size_t length);
GLSLANG_EXPORT void glslang_program_SPIRV_generate(glslang_program_t* program, glslang_stage_t stage);
GLSLANG_EXPORT void glslang_program_SPIRV_generate_with_options(glslang_program_t* program, glslang_stage_t stage,
                                                                glslang_spv_options_t* options);
/* Null unless there is no module. */
GLSLANG_EXPORT const char* glslang_program_SPIRV_get_messages(glslang_program_t* program);
/* In words. */
GLSLANG_EXPORT size_t glslang_program_SPIRV_get_size(glslang_program_t* program);
GLSLANG_EXPORT unsigned* glslang_program_SPIRV_get_ptr(glslang_program_t* program);
GLSLANG_EXPORT void glslang_program_SPIRV_get(glslang_program_t* program, unsigned* copy);

#ifdef __cplusplus
}
#endif
