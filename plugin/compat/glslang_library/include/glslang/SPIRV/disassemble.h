#pragma once

#include <ostream>
#include <vector>

#include "../Include/visibility.h"

namespace spv {

/// Lists a module as glslang's `-H` does.
GLSLANG_EXPORT void Disassemble(std::ostream& out, const std::vector<unsigned>& spirv);

}  // namespace spv
