#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Precision qualifiers mean something in GLSL ES and in Vulkan. Elsewhere they are checked and dropped.
inline bool tracksPrecision(const Dialect& dialect) {
    return dialect.isEs() || dialect.target().isVulkan();
}

bool takesPrecision(const Type& type);

/// The precision of a declaration: the one written, or the default in scope.
Precision resolvePrecision(Checker& checker, const Type& type, Precision written, SourceLoc loc);

/// `precision highp float;`
void declareDefaultPrecision(Checker& checker, Precision precision, const Type& type, SourceLoc loc);

/// Gives a precision to the parts of an expression that have none of their own, such as literals.
void propagatePrecision(Expr& expr, Precision precision);

/// An operation runs at the highest precision among `operands`, and passes that down to them.
void unifyPrecision(Expr& expr, std::span<Expr* const> operands);

}  // namespace shaderkiln
