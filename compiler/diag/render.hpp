#pragma once

#include <string>

#include "compiler/diag/diagnostics.hpp"

namespace shaderkiln {

/// `file:line:column: error: text [name]`, with the include chain, the source line and the notes.
std::string renderDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources);

/// `ERROR: file:line: text` on one line, as editors expect from glslang.
std::string renderGlslangDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources);

}  // namespace shaderkiln
