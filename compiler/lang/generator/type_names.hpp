#pragma once

#include <string>

#include "compiler/lang/shape.hpp"

namespace shaderkiln::generator {

/// The shape that a built-in type's name spells, such as "f16mat2x3" or "usampler2DMSArray".
Shape shapeNamed(std::string_view name);

std::string initializerOf(const Shape& shape);

}  // namespace shaderkiln::generator
