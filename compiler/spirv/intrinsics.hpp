#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

void useIntrinsic(Emitter& emitter, const Intrinsic& intrinsic);
/// A constant as the literal words of an instruction.
Operands literalOf(const Expr& constant);
Operands operandsOf(Emitter& emitter, const Intrinsic& intrinsic);
/// `areIds` has a 1 for each of the operands that is an id, and a 0 for each literal.
Id spellOutInstruction(Emitter& emitter, const Intrinsic& instruction, const Type& result, const Operands& operands,
                       const Operands& areIds);
Id spellOutType(Emitter& emitter, const Intrinsic& type);
void applyIntrinsicDecorations(Emitter& emitter, const Qualifiers& qualifiers, Id id, std::optional<uint32_t> member);

}  // namespace shaderkiln::spirv
