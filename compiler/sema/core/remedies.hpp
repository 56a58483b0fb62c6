#pragma once

#include <optional>
#include <span>

#include "compiler/diag/diagnostics.hpp"
#include "compiler/lang/dialect.hpp"

namespace shaderkiln {

/// Tells what to write in place of a word of older GLSL, of OpenGL or of HLSL, in the errors that are about one.
void addRemedies(std::span<Diagnostic> diagnostics, const Dialect& dialect, const SourceMap& sources);

/// Makes an expression the argument of `function`. Nothing where macros or lines hide the expression's text.
std::optional<Diagnostic::Fix> fixByWrapping(const SourceMap& sources, SourceRange range, std::string_view function);

}  // namespace shaderkiln
