#pragma once

#include "../Include/visibility.h"

/// What follows the number in `#version`.
enum EProfile : unsigned {
    EBadProfile = 0,
    ENoProfile = 0x1,
    ECoreProfile = 0x2,
    ECompatibilityProfile = 0x4,
    EEsProfile = 0x8,
    EProfileCount,
};

namespace glslang {

GLSLANG_EXPORT const char* ProfileName(EProfile profile);

}  // namespace glslang
