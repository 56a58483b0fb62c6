#pragma once

#include <string>

#include "../Include/ResourceLimits.h"
#include "../Include/visibility.h"

GLSLANG_EXPORT const TBuiltInResource* GetDefaultResources();
/// The defaults in the form of a limits file: a line with a name and a value for each.
GLSLANG_EXPORT std::string GetDefaultTBuiltInResourceString();
/// Sets the limits that such a text names. At a mistake it stops, and prints what is wrong.
GLSLANG_EXPORT void DecodeResourceLimits(TBuiltInResource* resources, char* text);
/// One structure for the program's own use. It starts as zeros.
GLSLANG_EXPORT TBuiltInResource* GetResources();
