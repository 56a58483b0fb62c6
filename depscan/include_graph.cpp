#include "depscan/include_graph.hpp"

#include <set>

namespace shaderkiln {

IncludeGraph includeGraphOf(const Compilation& compilation) {
    const SourceMap& sources = compilation.sources();
    std::set<IncludeGraph::Edge> edges;
    for (const Inclusion& inclusion : sources.inclusions()) {
        if (inclusion.includedAt) edges.insert({sources.inclusionAt(inclusion.includedAt).path, inclusion.path});
    }
    return {{edges.begin(), edges.end()}, compilation.dependencies()};
}

}  // namespace shaderkiln
