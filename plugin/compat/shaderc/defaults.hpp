#pragma once

#include "compiler/context/options.hpp"

/// What glslc and libshaderc have in common.
namespace shaderkiln {

inline CompileOptions shadercDefaults() {
    return {.defaultVersion = {110, Profile::None},
            .lapses = LapsePolicy::Ignore,
            .limits = ResourceLimits::ofGlslc(),
            .bindsLikeGlslang = true,
            .debugInfo = {.recordsOptions = true}};
}

/// Optimizing drops the names, unless debug information is asked for.
inline void stripNamesIfOptimizing(CompileOptions& options) {
    options.debugInfo.stripNames =
        options.optimizer.level != Optimization::None && !options.debugInfo.lines && !options.debugInfo.nonSemantic;
}

}  // namespace shaderkiln
