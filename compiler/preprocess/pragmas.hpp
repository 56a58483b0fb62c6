#pragma once

#include <set>

#include "compiler/diag/source_map.hpp"

namespace shaderkiln {

/// What a unit's `#pragma` lines ask of later phases.
struct Pragmas {
    SourceLoc invariantAll;
    std::set<SourceLoc> settings;  ///< Those of `optimize` and `debug`, which have no effect.
    bool storageBufferClass = false;
    bool vulkanMemoryModel = false;
    bool variablePointers = false;
    bool indexesWith64Bits = false;
    bool promotesIndices = false;
};

}  // namespace shaderkiln
