#pragma once

#include <span>

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// Fills an empty module, in which each result keeps its id. Throws `Malformed`.
void readModule(std::span<const uint32_t> words, Module& module);

}  // namespace shaderkiln::opt
