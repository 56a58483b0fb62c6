#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace shaderkiln {

/// A module of ours in the form that glslang's `-H` prints.
std::string listSpirv(std::span<const uint32_t> module);

}  // namespace shaderkiln
