#pragma once

#include <string>
#include <vector>

#include "compiler/diag/source_map.hpp"

namespace shaderkiln {

/// What the include search saw. Paths are as it composed them, each once, in order of first use.
struct Dependencies {
    std::vector<std::string> included;
    /// Paths that were tried in vain. A file that appears at one of them changes the result.
    std::vector<std::string> missing;
};

/// What the sources have asked about a macro.
struct MacroUse {
    bool tested = false;  ///< Whether it is defined.
    bool expanded = false;
    /// Named in any other way that makes its definition matter: defined again, or not called.
    bool mentioned = false;
    bool isTakenForZero = false;  ///< An `#if` has met the name where it was not defined.
    bool isOption = false;        ///< The options define it, or remove it.
    SourceLoc latestUnit;         ///< The start of the latest unit that has asked.
};

}  // namespace shaderkiln
