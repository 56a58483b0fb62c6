#pragma once

#include <cstdint>
#include <type_traits>

#include "compiler/base/small_vector.hpp"

namespace shaderkiln::spirv {

/// An id, a literal or an enumerant.
struct Operand {
    Operand() = default;
    Operand(uint32_t word) : value(word) {}  // NOLINT(google-explicit-constructor): lists mix the three.
    template <typename Enum>
        requires std::is_enum_v<Enum>
    Operand(Enum enumerant) : value(static_cast<uint32_t>(enumerant)) {}  // NOLINT(google-explicit-constructor)

    bool operator==(const Operand&) const = default;

    uint32_t value = 0;
};
using Operands = SmallVector<Operand, 8>;

}  // namespace shaderkiln::spirv
