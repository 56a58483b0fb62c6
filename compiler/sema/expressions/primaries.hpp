#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

Expr* checkNumber(Checker& checker, Name spelling, SourceLoc loc);
Expr* checkString(Checker& checker, std::string_view spelling, SourceLoc loc);
Expr* checkIdentifier(Checker& checker, Name name, SourceLoc loc);
Expr* referTo(Checker& checker, Variable& variable, SourceLoc loc);

}  // namespace shaderkiln
