// `spirv` writes the module of a linked stage. Everything is declared when it is first used, so code that nothing
// reaches leaves no trace. Drivers have been tested on glslang's modules, so where two shapes are valid, this writes
// glslang's. The bytes must not depend on the C++ compiler, so no two arguments of one call may both add to the module.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ast/shader.hpp"
#include "compiler/context/module_origins.hpp"
#include "compiler/context/workspace.hpp"

namespace shaderkiln {

/// The module of a linked stage. What SPIR-V or the target cannot express is reported, and the result is then useless.
std::vector<uint32_t> generateModule(Workspace& workspace, const Shader& shader, ModuleOrigins* origins = nullptr);

}  // namespace shaderkiln
