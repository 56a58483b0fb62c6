#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds on the input, so that no shader can exhaust the stack, the memory or the user's patience.
namespace shaderkiln::input_limits {

inline constexpr size_t sourceBytes = size_t{256} << 20;  ///< Of one compilation, with each inclusion counted.
inline constexpr size_t tokens = size_t{1} << 22;         ///< Of one unit: read, or made by expanding macros.
inline constexpr size_t tokenLength = 1024;               ///< GLSL ES fixes this for identifiers.
inline constexpr size_t stringLength = 65535;
inline constexpr size_t includeDepth = 200;
inline constexpr size_t inclusions = 100'000;
inline constexpr size_t macroParameters = 1024;
inline constexpr int nesting = 256;                            ///< Of expressions, statements, types and macro calls.
inline constexpr size_t members = 65535;                       ///< Of a structure or block, with the nested ones.
inline constexpr size_t constantComponents = size_t{1} << 24;  ///< That one unit may build or compare.
inline constexpr int64_t vectorLength = 16384;
inline constexpr size_t errors = 500;

}  // namespace shaderkiln::input_limits
