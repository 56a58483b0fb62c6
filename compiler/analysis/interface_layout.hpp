#pragma once

#include <map>
#include <vector>

#include "compiler/ast/shader.hpp"

namespace shaderkiln {

/// No device has nearly as many.
inline constexpr uint32_t mostLocations = 4096;

/// How many locations an input or output takes. In OpenGL, a vertex input's dvec3 or dvec4 takes only one.
uint32_t locationCount(const Type& type, bool isOpenGlVertexInput = false);
/// How many locations a uniform outside any block takes.
uint32_t uniformLocationCount(const Type& type);

/// How many bytes transform feedback captures of a value.
uint64_t feedbackSize(const Type& type);
/// What its `xfb_offset` must be a multiple of.
uint32_t feedbackAlignment(const Type& type);

/// An input or output that has, or will get, a location: a variable, or a member of a block.
struct Varying {
    Name name;
    SourceLoc loc;
    const Type* type = nullptr;  ///< Without the per-vertex dimension.
    const Qualifiers* qualifiers = nullptr;
    std::optional<uint32_t> location;
};

/// The variable itself, or each member of a block.
std::vector<Varying> varyingsOf(const Variable& variable, Stage stage);

/// How many of a location's four components each vector of a type takes; more than four spill into the next.
uint32_t componentsPerVector(const Type& inner);

/// An output, or a member of an output block, that transform feedback captures.
struct Capture {
    Name name;
    const Type* type = nullptr;
    uint32_t buffer = 0;
    uint32_t offset = 0;
};

std::vector<Capture> capturesOf(const Shader& shader);

/// Half-open ranges of numbers, each claimed by a declaration.
class RangeSet {
public:
    struct Claim {
        uint64_t end = 0;
        Name owner;
        SourceLoc loc;
    };

    /// Claims the range, unless that overlaps an earlier claim, which it then returns.
    const Claim* claim(uint64_t first, uint64_t count, Name owner, SourceLoc loc);
    /// The start of the first gap of that size, from `from` on.
    uint64_t firstGap(uint64_t count, uint64_t from = 0) const;
    uint64_t end() const { return claims_.empty() ? 0 : claims_.rbegin()->second.end; }

private:
    std::map<uint64_t, Claim> claims_;
};

/// Claims the components of a varying that has a location, four to a location. Reports an overlap, and returns whether
/// there was none.
bool claimComponents(RangeSet& taken, const Varying& varying, Diagnostics& diagnostics);

}  // namespace shaderkiln
