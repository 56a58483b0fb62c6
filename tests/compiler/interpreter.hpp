#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace shaderkiln::tests {

/// Runs a compute module once, if it uses only 32-bit integers and bools. It shares no code with the optimizer. Each
/// word of the blocks starts as a small number that `seed` chooses. Returns those words at the end, block by block in
/// the order of their bindings, or nothing if the module takes too long.
std::optional<std::vector<uint32_t>> interpret(std::span<const uint32_t> module, uint32_t seed);

}  // namespace shaderkiln::tests
