#pragma once

#include <optional>
#include <vector>

#include "compiler/opt/ir/module.hpp"
#include "compiler/opt/settings/options.hpp"

namespace shaderkiln::opt {

/// The functions, the interface and what they use, with ids that have no gaps. Nothing if that is more than SPIR-V's
/// limits allow.
std::optional<std::vector<uint32_t>> writeModule(const Module& module, const OptimizerOptions& options);

}  // namespace shaderkiln::opt
