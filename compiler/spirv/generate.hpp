#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ast/shader.hpp"
#include "compiler/context/workspace.hpp"

namespace shaderkiln {

/// The module of a linked stage. What SPIR-V or the target cannot express is reported, and the result is then useless.
std::vector<uint32_t> generateModule(Workspace& workspace, const Shader& shader);

}  // namespace shaderkiln
