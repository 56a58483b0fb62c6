#pragma once

// Some programs include this from glslang's sources, and use nothing that is its own.
#include "../Public/ShaderLang.h"
