#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

/// Converts an initializer to `type`, whose unsized dimensions it fills in.
Expr* checkInitializer(Checker& checker, const Type& type, const WrittenInitializer& initializer);

}  // namespace shaderkiln
