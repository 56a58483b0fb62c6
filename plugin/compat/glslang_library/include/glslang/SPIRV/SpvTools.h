#pragma once

// As with a glslang that is built without SPIRV-Tools, this declares nothing more.
#include "GlslangToSpv.h"
