#pragma once

#include <optional>

#include "compiler/ast/expr.hpp"

/// Constant folding. Where the language leaves a result undefined, any value comes out, but never a crash.
namespace shaderkiln {

Value convertValue(Value value, Scalar from, Scalar to);
/// To what a variable of that type can hold.
double roundTo(double value, Scalar scalar);
Value applyToScalars(Operator op, Value left, Value right, Scalar scalar);

/// The value of an expression whose operands are all constants, in the arena; nothing if it has none at compile time.
std::optional<std::span<const Value>> fold(const Expr& expr, Arena& arena);
std::optional<std::span<const Value>> foldBuiltinCall(const Expr& call, Arena& arena);

/// Replaces an expression by its value if its operands are all constants.
Expr* folded(Expr* expr, Arena& arena);

/// The value of a specialization-constant expression when nothing is specialized.
std::optional<std::span<const Value>> defaultValueOf(const Expr& expr, Arena& arena);

}  // namespace shaderkiln
