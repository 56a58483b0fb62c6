#pragma once

#include "../glslang/SPIRV/GLSL.std.450.h"
