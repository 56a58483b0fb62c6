#pragma once

#include "../Include/glslang_c_interface.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The functions of ResourceLimits.h. The caller gives the string to `free`. */
GLSLANG_EXPORT const glslang_resource_t* glslang_default_resource(void);
GLSLANG_EXPORT const char* glslang_default_resource_string(void);
GLSLANG_EXPORT void glslang_decode_resource_limits(glslang_resource_t* resources, char* text);
GLSLANG_EXPORT glslang_resource_t* glslang_resource(void);

#ifdef __cplusplus
}
#endif
