#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/lang/shape.hpp"

namespace shaderkiln {

struct NumberLiteral {
    Scalar scalar = Scalar::Int;
    bool hasSuffix = false;
    bool mixesCase = false;  ///< In the suffix of a double, which GLSL has as `lf` and `LF` only.
    uint64_t integer = 0;    ///< The bits as written, not yet sign-extended.
    double real = 0;
    std::string_view problem;  ///< Empty for a well-formed literal.
};

NumberLiteral parseNumber(std::string_view spelling);

}  // namespace shaderkiln
