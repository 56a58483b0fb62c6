#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id unaryOperation(Emitter& emitter, const Expr& expr, Id operand);
/// `expr` gives the operator, the result's type and whether it is precise.
Id binaryOperation(Emitter& emitter, const Expr& expr, Operator op, Typed left, Typed right);

}  // namespace shaderkiln::spirv
