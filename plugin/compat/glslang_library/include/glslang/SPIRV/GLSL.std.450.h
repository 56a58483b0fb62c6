#pragma once

// From SPIRV-Headers.
#include <spirv/unified1/GLSL.std.450.h>
