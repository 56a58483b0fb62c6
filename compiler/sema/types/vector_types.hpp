#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// `vector<T, N>` or `coopvecNV<T, N>`, as `kind` says.
const Type* checkLongVector(Checker& checker, Shape kind, const Type& component, std::span<Expr* const> parameters,
                            SourceLoc loc);
/// `tensorARM<T, RANK>`
const Type* checkTensor(Checker& checker, const Type& component, std::span<Expr* const> parameters, SourceLoc loc);

}  // namespace shaderkiln
