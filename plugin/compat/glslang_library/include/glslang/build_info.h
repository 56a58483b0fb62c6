#pragma once

/* The release of glslang that Shaderkiln stands in for. */
#define GLSLANG_VERSION_MAJOR 16
#define GLSLANG_VERSION_MINOR 6
#define GLSLANG_VERSION_PATCH 0
#define GLSLANG_VERSION_FLAVOR ""

/* Only Shaderkiln's headers define this. */
#define GLSLANG_IS_SHADERKILN 1

/* Positive if this release is later than that one, and negative if it is earlier. */
#define SHADERKILN_GLSLANG_AFTER(major, minor, patch)                     \
    (GLSLANG_VERSION_MAJOR != (major)   ? GLSLANG_VERSION_MAJOR - (major) \
     : GLSLANG_VERSION_MINOR != (minor) ? GLSLANG_VERSION_MINOR - (minor) \
                                        : GLSLANG_VERSION_PATCH - (patch))

#define GLSLANG_VERSION_LESS_THAN(major, minor, patch) (SHADERKILN_GLSLANG_AFTER(major, minor, patch) < 0)
#define GLSLANG_VERSION_LESS_OR_EQUAL_TO(major, minor, patch) (SHADERKILN_GLSLANG_AFTER(major, minor, patch) <= 0)
#define GLSLANG_VERSION_GREATER_OR_EQUAL_TO(major, minor, patch) (SHADERKILN_GLSLANG_AFTER(major, minor, patch) >= 0)
#define GLSLANG_VERSION_GREATER_THAN(major, minor, patch) (SHADERKILN_GLSLANG_AFTER(major, minor, patch) > 0)
