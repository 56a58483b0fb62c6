#pragma once

#include "compiler/link/link.hpp"

/// Work on trees that only an option asks for.
namespace shaderkiln {

/// Reports what a unit cannot have in a module without an entry point.
void checkExports(Diagnostics& diagnostics, const Shader& unit);

/// Makes each texture a combined sampler, and removes the samplers from the globals, the parameters and the code.
void combineSamplers(Workspace& workspace, Shader& shader);

/// Makes private the inputs that no live code reads, and the outputs that then feed nothing. Blocks stay, and so do
/// the program's own inputs and outputs. `stages` are in pipeline order.
void trimVaryings(std::span<Shader* const> stages);

}  // namespace shaderkiln
