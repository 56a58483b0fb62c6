// `sema/expressions` checks every expression but a call. Each function takes checked operands and returns a typed node,
// with its conversions made explicit, and folded if it is constant.

#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Unary plus is `Operator::Add`.
Expr* checkUnary(Checker& checker, Operator op, Expr* operand, SourceLoc loc);
Expr* checkBinary(Checker& checker, Operator op, Expr* left, Expr* right, SourceLoc loc);
Expr* checkAssignment(Checker& checker, Operator op, Expr* target, Expr* value, SourceLoc loc);
Expr* checkConditional(Checker& checker, Expr* condition, Expr* ifTrue, Expr* ifFalse, SourceLoc loc);
Expr* checkCondition(Checker& checker, Expr* condition);

}  // namespace shaderkiln
