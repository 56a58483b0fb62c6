#pragma once

#include "compiler/context/options.hpp"

namespace shaderkiln {

/// Writes the options into a finished module that has its source text, in glslang's words and order: as
/// `OpModuleProcessed`, or for SPIR-V 1.0 as comments before the text. Debuggers read them to compile an edited source
/// as the original was.
void recordOptions(std::vector<uint32_t>& module, const CompileOptions& options, Stage stage);

}  // namespace shaderkiln
