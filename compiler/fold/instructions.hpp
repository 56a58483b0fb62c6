#pragma once

#include "compiler/fold/operators.hpp"
#include "compiler/lang/generated/spirv.hpp"

namespace shaderkiln {

/// An instruction of SPIR-V's core, or of GLSL.std.450.
struct Opcode {
    uint32_t number = 0;
    bool extended = false;

    bool is(spv::Op op) const { return !extended && number == static_cast<uint32_t>(op); }
    bool is(spv::Std450 op) const { return extended && number == static_cast<uint32_t>(op); }
    bool isAnyOf(auto... candidates) const { return (is(candidates) || ...); }
};

/// Computes an instruction on constants, for the checker and the optimizer alike. An integer is signed if its type
/// says so, and a scalar argument stands for each component. Returns false for an instruction that has no value at
/// compile time.
bool foldInstruction(Opcode opcode, std::span<const Numbers> arguments, Shape type, std::span<Value> result);

}  // namespace shaderkiln
