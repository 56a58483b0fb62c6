#pragma once

#include <span>

#include "plugin/build/build_program.hpp"

namespace shaderkiln {

/// A program with `--shared-set`, after `buildProgram`.
struct SetSharer {
    const Recipe* recipe = nullptr;
    ProgramOutputs* outputs = nullptr;
};

/// Gives each program the merged layouts of its shared sets, and checks its profiles again. Their outputs depend on one
/// another, so this comes after the cache, and if one program fails they all do. `files` serve to place a message.
void shareSets(std::span<const SetSharer> programs, SourceFiles& files, Services& services);

}  // namespace shaderkiln
