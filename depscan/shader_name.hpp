#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/lang/stage.hpp"

namespace shaderkiln {

/// What `lit.vert` and `lit.vert.glsl` say about themselves.
struct ShaderName {
    std::string stem;
    Stage stage = Stage::Vertex;
};

std::optional<ShaderName> parseShaderName(std::string_view path);

}  // namespace shaderkiln
