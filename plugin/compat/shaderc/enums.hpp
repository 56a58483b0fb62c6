#pragma once

#include <shaderc/shaderc.h>

#include <optional>

#include "compiler/context/options.hpp"

/// libshaderc's enumerations in the compiler's terms. Each gives nothing for a value that means nothing in GLSL.
namespace shaderkiln::libshaderc {

struct StageChoice {
    std::optional<Stage> stage;
    bool isForced = false;
};

StageChoice stageOf(shaderc_shader_kind kind);
std::optional<ResourceClass> classOf(shaderc_uniform_kind kind);
std::optional<LanguageVersion> forcedVersionOf(int number, shaderc_profile profile);
std::optional<Target> targetOf(shaderc_target_env environment, uint32_t version);

}  // namespace shaderkiln::libshaderc
