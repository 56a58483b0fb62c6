#pragma once

#include <optional>

#include "compiler/ast/expr.hpp"

/// Constant folding. Where the language leaves a result undefined, any value comes out, but never a crash.
namespace shaderkiln {

/// The value of an expression whose operands are all constants, in the arena; nothing if it has none at compile time.
std::optional<std::span<const Value>> fold(const Expr& expr, Arena& arena);

/// Replaces an expression by its value if its operands are all constants.
Expr* folded(Expr* expr, Arena& arena);

/// The value of a specialization-constant expression when nothing is specialized.
std::optional<std::span<const Value>> defaultValueOf(const Expr& expr, Arena& arena);

}  // namespace shaderkiln
