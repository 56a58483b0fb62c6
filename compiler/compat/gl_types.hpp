#pragma once

#include "compiler/ast/type.hpp"

namespace shaderkiln {

/// OpenGL's number for a type without its array dimensions, such as GL_FLOAT_VEC3; 0 if there is none.
uint32_t glTypeOf(const Type& type);

}  // namespace shaderkiln
