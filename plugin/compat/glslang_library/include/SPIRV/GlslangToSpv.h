#pragma once

#include "../glslang/SPIRV/GlslangToSpv.h"
