#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

/// What all that write or read a module's words agree on.
namespace shaderkiln::spv {

inline constexpr uint32_t magicNumber = 0x07230203;
inline constexpr size_t headerWords = 5;

// SPIR-V §2.17, "Universal Limits".
inline constexpr uint32_t mostWordsInInstruction = 0xFFFF;
inline constexpr uint32_t highestBound = 0x3FFFFF;

inline constexpr std::string_view standardSetName = "GLSL.std.450";
/// The number of a revision follows.
inline constexpr std::string_view debugSetPrefix = "NonSemantic.Shader.DebugInfo.";

}  // namespace shaderkiln::spv
