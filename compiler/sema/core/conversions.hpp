#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

bool convertsImplicitly(const Checker& checker, Scalar from, Scalar to);
/// Also true for equal types.
bool convertsImplicitly(const Checker& checker, const Type& from, const Type& to);

/// Gives a scalar, vector or matrix other components, as a constructor would.
Expr* convertComponents(Checker& checker, Expr* expr, Scalar to);
/// Null where there is no implicit conversion. An error passes unchanged.
Expr* tryConvert(Checker& checker, Expr* expr, const Type& to);
/// Reports a mismatch as being in `context`, such as "the initializer".
Expr* convertOrReport(Checker& checker, Expr* expr, const Type& to, SourceLoc loc, std::string_view context);

/// The value of an integer constant expression, as `what` needs.
std::optional<int64_t> constantInteger(Checker& checker, const Expr& expr, std::string_view what);

/// Checks that an expression has a value, and that it may be read.
Expr* useValue(Checker& checker, Expr* expr);
/// The same for an operand of an operator, a constructor or an initializer. Only there does glslang mind `writeonly`.
Expr* useOperand(Checker& checker, Expr* expr);
/// Checks that it may be written, by `what`.
bool checkWritable(Checker& checker, const Expr& expr, SourceLoc loc, std::string_view what);

/// 8- and 16-bit types that only a storage extension has brought can be copied and converted, and no more.
void requireArithmeticOfParts(Checker& checker, const Type& type, SourceLoc loc, Breach breach);
inline void requireArithmetic(Checker& checker, const Type& type, SourceLoc loc, Breach breach = Breach::Error) {
    if (!type.isNumeric() || bitWidth(type.scalar()) < 32) requireArithmeticOfParts(checker, type, loc, breach);
}

/// Completes a new operation: takes over what its operands pass on, and folds it if it can.
Expr* finishOperation(Checker& checker, Expr* expr);

}  // namespace shaderkiln
