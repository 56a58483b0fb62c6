#pragma once

#include <span>

#include "compiler/fold/value.hpp"
#include "compiler/lang/operators.hpp"

/// The values of operators. Where the language leaves a result undefined, any value comes out, but never a crash.
namespace shaderkiln {

/// A constant scalar, vector or matrix, column by column.
struct Numbers {
    Shape shape;
    std::span<const Value> values;
};

Value applyUnary(Operator op, Value value, Scalar scalar);
Value applyToScalars(Operator op, Value left, Value right, Scalar scalar);
/// A vector counts as a row on the left and as a column on the right.
void multiplyMatrices(const Numbers& left, const Numbers& right, std::span<Value> result);

}  // namespace shaderkiln
