#pragma once

#include "compiler/sema/checker.hpp"

/// Each function checks one form of expression and builds its node. After an error it returns an error node.
namespace shaderkiln {

// primaries.cpp
Expr* checkNumber(Checker& checker, std::string_view spelling, SourceLoc loc);
Expr* checkString(Checker& checker, std::string_view spelling, SourceLoc loc);
Expr* checkIdentifier(Checker& checker, Name name, SourceLoc loc);
Expr* referTo(Checker& checker, Variable& variable, SourceLoc loc);
/// The value of an integer constant expression, as `what` needs.
std::optional<int64_t> constantInteger(Checker& checker, const Expr& expr, std::string_view what);

// access.cpp
Expr* checkIndex(Checker& checker, Expr* base, Expr* index, SourceLoc loc);
/// A member or a swizzle.
Expr* checkField(Checker& checker, Expr* base, Name field, SourceLoc loc);
Expr* checkLength(Checker& checker, Expr* base, Scalar result, SourceLoc loc);

// operators.cpp
/// Unary plus is `Operator::Add`.
Expr* checkUnary(Checker& checker, Operator op, Expr* operand, SourceLoc loc);
Expr* checkBinary(Checker& checker, Operator op, Expr* left, Expr* right, SourceLoc loc);
Expr* checkAssignment(Checker& checker, Operator op, Expr* target, Expr* value, SourceLoc loc);
Expr* checkConditional(Checker& checker, Expr* condition, Expr* ifTrue, Expr* ifFalse, SourceLoc loc);
Expr* checkCondition(Checker& checker, Expr* condition);

// constructors.cpp
Expr* checkConstructor(Checker& checker, const Type* type, std::vector<Expr*> arguments, SourceLoc loc);
Expr* checkNonUniform(Checker& checker, std::vector<Expr*> arguments, SourceLoc loc);

// calls.cpp
/// `end` is the closing parenthesis.
Expr* checkCall(Checker& checker, Name name, SourceLoc loc, std::vector<Expr*> arguments, SourceLoc end);

}  // namespace shaderkiln
