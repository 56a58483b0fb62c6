#pragma once

#include <span>

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// Fills a module that was made with the words' bound. Throws `Malformed`.
void readModule(std::span<const uint32_t> words, Module& module);

}  // namespace shaderkiln::opt
