#pragma once

#include <random>
#include <string>

#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {

/// Programs `p0`, `p1`, ... in `src/shaders`, over headers that include each other. A header may be in the folders
/// `src/shaders`, `src/near` and `src/far`, which are searched in that order, and is always in the last.
class RandomProject {
public:
    static constexpr uint32_t programCount = 3;

    RandomProject(const Workspace& workspace, uint32_t seed);

    /// Makes one change that leaves the project valid, and says which.
    std::string edit();

    /// The same on every machine, which the standard's distributions are not.
    uint32_t below(uint32_t bound) { return static_cast<uint32_t>(random_() % bound); }

private:
    static constexpr uint32_t headerCount = 4;

    static std::string headerPath(uint32_t header, uint32_t folder);
    void writeHeader(uint32_t header, uint32_t folder);
    void writeSource(uint32_t program, bool fragment);

    const Workspace& workspace_;
    std::mt19937 random_;
};

}  // namespace shaderkiln::tests
