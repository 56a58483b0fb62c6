#pragma once

#include "compiler/lang/generated/spirv.hpp"

namespace shaderkiln {

/// GL_EXT_spirv_intrinsics can spell out instructions that no grammar describes. In a module on its way to the
/// optimizer, and only there, each has this before it. The operands are a `SpelledOutForm`, and then for each of the
/// instruction's own operands 1 if it is an id, or 0.
inline constexpr spv::Op spelledOutMarker = spv::Op::Nop;

enum class SpelledOutForm : uint8_t {
    Statement,  ///< It starts with its operands,
    Type,       ///< with its result,
    Value,      ///< or with its type and result.
};

/// In such a module, a plain `in` parameter is a value, and its `OpFunctionParameter` has this as an operand. The
/// optimizer turns it into a pointer if the function is not inlined.
inline constexpr uint32_t byPointerMarker = 1;

}  // namespace shaderkiln
