// `sema/types` checks the types that take parameters in angle brackets. A parameter may be a specialization constant,
// whose value only the application knows, so a rule refuses only what no value could make right.

#pragma once

#include "compiler/sema/core/checker.hpp"

/// Cooperative matrices, and the tensor layouts and views that address them in memory.
namespace shaderkiln {

const Type* checkCoopMatrix(Checker& checker, const Type& component, std::vector<Expr*> parameters, SourceLoc loc);
/// `fcoopmatNV<BITS, SCOPE, ROWS, COLUMNS>` and its like. `family` is the 32-bit one of its components.
const Type* checkVendorMatrix(Checker& checker, Scalar family, std::vector<Expr*> parameters, SourceLoc loc);
/// Fills in the parameters that are left out.
const Type* checkTensorType(Checker& checker, TypeKind kind, std::vector<Expr*> parameters, SourceLoc loc);
/// Whether a constructor can make one matrix from the other.
bool convertsCoopMatrix(const Checker& checker, const Type& from, const Type& to);

enum class MatrixParameter : uint8_t { Scope, Rows, Columns, Use };
enum class MatrixUse : uint8_t { A, B, Accumulator };

/// Nothing where it is specialized.
inline std::optional<uint64_t> knownParameter(const Type& type, size_t index) {
    const Expr& value = *type.parameters[index];
    return value.isConstant() ? std::optional(value.values()[0].bits()) : std::nullopt;
}

/// Whether it is a cooperative matrix that has that use, or may have it once specialized.
inline bool mayHaveUse(const Type& type, MatrixUse use) {
    return type.is(TypeKind::CoopMatrix) && !type.isVendorMatrix() &&
           knownParameter(type, indexOf(MatrixParameter::Use)).value_or(indexOf(use)) == indexOf(use);
}

}  // namespace shaderkiln
