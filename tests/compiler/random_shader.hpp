#pragma once

#include <cstdint>
#include <string>

namespace shaderkiln::tests {

/// A compute shader on integers whose result is defined. It has all that an optimizer can get wrong in control flow and
/// memory: early exits from every depth, loops to unroll, arguments written back, and copies of arrays and structures.
std::string randomShader(uint32_t seed);

}  // namespace shaderkiln::tests
