#pragma once

#include <string>
#include <vector>

#include "compiler/compilation.hpp"

namespace shaderkiln {

/// What one source reaches under one set of macros.
struct IncludeGraph {
    struct Edge {
        std::string includer;
        std::string header;

        auto operator<=>(const Edge&) const = default;
    };

    /// Sorted, and each once. An `#include` that `#pragma once` made void has none.
    std::vector<Edge> edges;
    Dependencies dependencies;
};

/// The graph of what `compilation` has scanned or added, even if that failed.
IncludeGraph includeGraphOf(const Compilation& compilation);

}  // namespace shaderkiln
