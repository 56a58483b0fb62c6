#pragma once

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

class Builder;

// Each of these returns a simpler value that equals the instruction's, or none.
Id simplifyAlgebra(Builder& builder, const Instruction& instruction);
Id simplifyComposite(Builder& builder, const Instruction& instruction);
/// For one that builds a vector or takes it apart.
Id simplifyVector(Builder& builder, const Instruction& instruction);

/// The scalar from which a vector was built by repeating it, or none.
Id splattedScalar(const Module& module, Id vector);

/// Whether a rule may look through it to its operands.
inline bool isTransparent(const Instruction& instruction) {
    return !instruction.flags.hasAny({Flag::NonUniform, Flag::Decorated});
}

}  // namespace shaderkiln::opt
