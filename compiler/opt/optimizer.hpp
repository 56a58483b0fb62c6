// The optimizer: SPIR-V words in, smaller and plainer words out. docs/optimizer.md has the passes and what they
// preserve.
//
// It takes only this compiler's modules, whose structured control flow it keeps as a tree, so it needs no dominator
// tree and runs all passes in one walk. That is why it is not SPIRV-Tools' optimizer; docs/speed.md compares the two.
// Its time and memory must stay linear in the input, and its result must depend on nothing but its arguments.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/opt/settings/options.hpp"
#include "compiler/opt/settings/trim.hpp"

namespace shaderkiln {

/// The pass that users know by this name.
std::optional<Pass> passNamed(std::string_view name);
std::string_view nameOf(Pass pass);
/// "inline, split, ...", for a message.
std::string passNames();

/// Optimizes a module of this compiler's making. The result depends on nothing but the arguments. There is none for
/// words that do not even have the form of a module, which only GL_EXT_spirv_intrinsics can bring about.
std::optional<std::vector<uint32_t>> optimize(std::span<const uint32_t> module, const OptimizerOptions& options,
                                              const InterfaceTrim& trim = {});

/// For each of the unoptimized modules of one graphics pipeline, in order, the `trim` to optimize it with. They hold
/// only together. The same sources compiled with other debug information may use them too.
std::vector<InterfaceTrim> planAcrossStages(std::span<const std::span<const uint32_t>> modules,
                                            const OptimizerOptions& options);

}  // namespace shaderkiln
