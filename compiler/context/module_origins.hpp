#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "compiler/diag/source_map.hpp"
#include "compiler/lang/generated/spirv.hpp"

namespace shaderkiln {

/// Where in the source the parts of an unoptimized module come from. It is recorded only on request, to explain a
/// fault that was found in the words.
struct ModuleOrigins {
    /// What first asked for each.
    std::map<spv::Capability, SourceLoc> capabilities;
    std::map<std::string, SourceLoc, std::less<>> extensions;
    /// Each location, in order, with the first id that was given out there.
    std::vector<std::pair<uint32_t, SourceLoc>> ids;

    SourceLoc ofId(uint32_t id) const {
        const auto next = std::ranges::upper_bound(ids, id, {}, &std::pair<uint32_t, SourceLoc>::first);
        return next == ids.begin() ? SourceLoc() : std::prev(next)->second;
    }
};

}  // namespace shaderkiln
