#pragma once

#include "compiler/context/options.hpp"

/// What glslang's program and its library have in common.
namespace shaderkiln {

inline CompileOptions glslangDefaults() {
    return {.target = {Api::Glsl},
            .includeWithoutExtension = false,
            .searchBesideAllIncluders = true,
            .lapses = LapsePolicy::Ignore,
            .requireMatchingOutputs = false,
            .bindsLikeGlslang = true,
            .debugInfo = {.recordsOptions = true}};
}

/// The stages as glslang numbers them.
inline constexpr std::array<Stage, stageCount> glslangStages = {
    Stage::Vertex,  Stage::TessControl,   Stage::TessEvaluation, Stage::Geometry, Stage::Fragment,
    Stage::Compute, Stage::RayGeneration, Stage::Intersection,   Stage::AnyHit,   Stage::ClosestHit,
    Stage::Miss,    Stage::Callable,      Stage::Task,           Stage::Mesh};

inline uint32_t glslangStageMask(StageSet stages) {
    uint32_t mask = 0;
    for (size_t bit = 0; bit < glslangStages.size(); ++bit) mask |= stages.has(glslangStages[bit]) ? 1U << bit : 0;
    return mask;
}

}  // namespace shaderkiln
