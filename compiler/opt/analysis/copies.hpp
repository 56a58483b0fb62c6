#pragma once

#include <optional>

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

struct LoadedPart {
    Id load;
    Operands path;  ///< Literal indices.
};

/// The load, or the part of one, that a value equals in all but its layout.
std::optional<LoadedPart> findLoadedPart(const Module& module, Id value);

}  // namespace shaderkiln::opt
