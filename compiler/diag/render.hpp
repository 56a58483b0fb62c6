#pragma once

#include <string>

#include "compiler/diag/diagnostics.hpp"

namespace shaderkiln {

/// The text that is at fault. It holds the `fileLoc` of the diagnostic.
TextSpan spanOf(const Diagnostic& diagnostic, const SourceMap& sources);

/// The macros that its token was expanded from, and then its own notes.
std::vector<Diagnostic::Note> notesOf(const Diagnostic& diagnostic, const SourceMap& sources);

/// `file:line:column: error: text [name]`, with the include chain, the source line and the notes.
std::string renderDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources);
/// The same for a check outside the compiler, whose name is no `Diag`.
std::string renderDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources, std::string_view name);

}  // namespace shaderkiln
