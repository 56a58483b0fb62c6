#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id constantOf(Emitter& emitter, Scalar scalar, Value value);
Id constantOf(Emitter& emitter, const Type& type, std::span<const Value> values);
Id uintConstant(Emitter& emitter, uint32_t value);
Id intConstant(Emitter& emitter, uint32_t value);
/// One value in every component of a scalar or vector.
Id filledConstant(Emitter& emitter, const Type& type, Value value);
/// A small whole number in every component of a scalar or vector.
Id uniformConstant(Emitter& emitter, const Type& type, int value);
/// A constant that is, or depends on, a specialization constant.
Id specializedValueOf(Emitter& emitter, const Variable& variable);
Id localSizeOf(Emitter& emitter, size_t axis);
Id workgroupSizeOf(Emitter& emitter);

}  // namespace shaderkiln::spirv
