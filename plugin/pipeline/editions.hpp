#pragma once

#include <span>

#include "plugin/pipeline/assemble.hpp"
#include "plugin/pipeline/compile.hpp"
#include "plugin/pipeline/finish.hpp"

namespace shaderkiln {

/// Takes the variants' modules out of `compiled`, and compiles the other editions that the settings ask for. Fills in
/// `built.variants`, and returns the distinct modules that their indices stand for.
std::vector<RawModule> gatherModules(Snapshot& snapshot, std::span<const Variant> variants,
                                     std::span<CompiledVariant> compiled, Workers& workers, BuiltProgram& built);

}  // namespace shaderkiln
