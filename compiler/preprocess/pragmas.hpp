#pragma once

#include "compiler/diag/source_map.hpp"

namespace shaderkiln {

/// What a unit's `#pragma` lines ask of later phases.
struct Pragmas {
    SourceLoc invariantAll;
    bool storageBufferClass = false;
    bool vulkanMemoryModel = false;
    bool variablePointers = false;
    bool indexesWith64Bits = false;
    bool promotesIndices = false;
};

}  // namespace shaderkiln
