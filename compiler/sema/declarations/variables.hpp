// `sema/declarations` checks variables, blocks, types and functions, and enters them into the scopes and the `Shader`.
// A faulty declaration still declares its name, so that its uses give no further errors.

#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

Declarator declareVariable(Checker& checker, const WrittenQualifiers& written, const Type* type,
                           const WrittenName& name, const WrittenInitializer* initializer, SourceLoc equals);
/// A declaration as an expression, for the condition of a loop.
Expr* initializationOf(Checker& checker, const Declarator& declarator);
/// A type with no name after it.
void declareNothing(Checker& checker, const WrittenQualifiers& written, const Type& type, SourceLoc loc);

}  // namespace shaderkiln
