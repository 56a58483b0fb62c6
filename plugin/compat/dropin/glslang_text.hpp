#pragma once

#include "compiler/compat/active_interface.hpp"
#include "compiler/diag/diagnostics.hpp"

/// What glslang prints, in its forms.
namespace shaderkiln {

struct PlaceStyle {
    bool absolutePath = false;
    bool column = false;
};

/// `ERROR: file:line: text` on one line, as editors expect.
std::string glslangMessage(const Diagnostic& diagnostic, const SourceMap& sources, PlaceStyle style);

/// The answer to `-q`.
std::string glslangReflection(const ActiveInterface& active);

}  // namespace shaderkiln
