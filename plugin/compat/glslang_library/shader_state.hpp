#pragma once

#include "plugin/compat/glslang_library/linked_program.hpp"
#include "plugin/compat/glslang_library/settings.hpp"

namespace shaderkiln::libglslang {

/// What stands behind a `TShader`, which has none if memory ran out in its constructor.
struct ShaderState {
    static ShaderState* of(const glslang::TShader& shader) { return shader.state_; }

    /// Begins a reading: gives the shader's strings, and the settings that its inline functions hold, to the unit.
    Unit& prepare(const glslang::TShader& shader, const Reading& reading);

    Intermediate intermediate;
    Log log;
};

}  // namespace shaderkiln::libglslang
