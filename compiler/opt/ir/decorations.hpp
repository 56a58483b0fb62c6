#pragma once

#include <array>

#include "compiler/opt/ir/instruction.hpp"

namespace shaderkiln::opt {

/// A decoration that is read into a flag, and written from it.
struct FlagDecoration {
    Flag flag;
    spv::Decoration decoration;
};

inline constexpr auto flagDecorations = std::to_array<FlagDecoration>({
    {Flag::Relaxed, spv::Decoration::RelaxedPrecision},
    {Flag::Exact, spv::Decoration::NoContraction},
    {Flag::NonUniform, spv::Decoration::NonUniform},
    {Flag::AliasedPointer, spv::Decoration::AliasedPointer},
    {Flag::RestrictPointer, spv::Decoration::RestrictPointer},
});

}  // namespace shaderkiln::opt
