#pragma once

#include <glslang/Include/ResourceLimits.h>

#include <array>
#include <bit>

#include "compiler/lang/resource_limits.hpp"

/// Between `TBuiltInResource` and the compiler's limits.
namespace shaderkiln::libglslang {

/// Its numbers are in the order of glslc's limits.
struct PackedLimits {
    static constexpr std::array switchOrder = {Limit::NonInductiveForLoops,
                                               Limit::WhileLoops,
                                               Limit::DoWhileLoops,
                                               Limit::GeneralUniformIndexing,
                                               Limit::GeneralAttributeMatrixVectorIndexing,
                                               Limit::GeneralVaryingIndexing,
                                               Limit::GeneralSamplerIndexing,
                                               Limit::GeneralVariableIndexing,
                                               Limit::GeneralConstantMatrixVectorIndexing};

    std::array<int, limitCount - switchOrder.size()> numbers;
    /// Not `bool`, because programs leave some of them unset.
    std::array<unsigned char, switchOrder.size()> switches;
};

inline ResourceLimits limitsOf(const TBuiltInResource& resource) {
    const auto packed = std::bit_cast<PackedLimits>(resource);
    const std::span<const Limit> order = ResourceLimits::knownToGlslc();
    ResourceLimits limits;
    for (size_t index = 0; index < packed.numbers.size(); ++index) limits.set(order[index], packed.numbers[index]);
    for (size_t index = 0; index < packed.switches.size(); ++index)
        limits.set(PackedLimits::switchOrder[index], packed.switches[index] != 0 ? 1 : 0);
    return limits;
}

inline TBuiltInResource resourceOf(const ResourceLimits& limits) {
    const std::span<const Limit> order = ResourceLimits::knownToGlslc();
    PackedLimits packed{};
    for (size_t index = 0; index < packed.numbers.size(); ++index) packed.numbers[index] = limits[order[index]];
    for (size_t index = 0; index < packed.switches.size(); ++index)
        packed.switches[index] = limits[PackedLimits::switchOrder[index]] != 0 ? 1 : 0;
    return std::bit_cast<TBuiltInResource>(packed);
}

}  // namespace shaderkiln::libglslang
