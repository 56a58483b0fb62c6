#include "depscan/include_graph.hpp"

#include <set>

namespace shaderkiln {

IncludeGraph includeGraphOf(const Compilation& compilation) {
    const SourceMap& sources = compilation.sources();
    std::set<IncludeGraph::Edge> edges;
    // Inclusions lie end to end among the locations.
    for (SourceLoc loc{1}; loc.offset < sources.totalBytes();) {
        const Inclusion& inclusion = *sources.position(loc).inclusion;
        if (inclusion.includedAt)
            edges.insert({sources.position(inclusion.includedAt).inclusion->path, inclusion.path});
        loc = inclusion.start + (inclusion.text.size() + 1);
    }
    return {{edges.begin(), edges.end()}, compilation.dependencies()};
}

}  // namespace shaderkiln
