/* Shaderkiln's declaration of libshaderc's interface: how a compilation ends. */
#ifndef SHADERC_STATUS_H_
#define SHADERC_STATUS_H_

typedef enum {
    shaderc_compilation_status_success = 0,
    /* Neither the call nor the source names a stage. */
    shaderc_compilation_status_invalid_stage = 1,
    shaderc_compilation_status_compilation_error = 2,
    /* Memory ran out, or an include callback threw. */
    shaderc_compilation_status_internal_error = 3,
    /* There was not even memory for a result. */
    shaderc_compilation_status_null_result_object = 4,
    shaderc_compilation_status_invalid_assembly = 5,
    /* Shaderkiln never gives the last three. */
    shaderc_compilation_status_validation_error = 6,
    shaderc_compilation_status_transformation_error = 7,
    shaderc_compilation_status_configuration_error = 8
} shaderc_compilation_status;

#endif
