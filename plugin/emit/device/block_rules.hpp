#pragma once

#include <array>
#include <unordered_map>

#include "plugin/emit/reflect/spirv_module.hpp"

namespace shaderkiln {

/// Which of Vulkan's rules ("Offset and Stride Assignment") the offsets and strides of a module's structures obey. The
/// qualifier in the source does not tell: most blocks with `scalar` would be the same without it.
class BlockRules {
public:
    /// Uniform blocks have the extended alignments, and all others the base ones.
    enum Alignment : uint8_t { Base, Extended };

    enum class Fit : uint8_t {
        Strict,
        Relaxed,  ///< A vector is aligned only as its components are.
        None,
    };

    explicit BlockRules(const SpirvModule& module) : module_(module) {}

    /// Takes each of the module's types in turn.
    void add(const SpirvInstruction& type);
    Fit fitOf(SpirvModule::Id structure, Alignment alignment) const;

private:
    struct Layout {
        uint64_t size = 0;
        std::array<uint32_t, 2> alignments = {1, 1};
        std::array<Fit, 2> fits{};
        /// A bit for each offset modulo 16 at which a vector in it would straddle a boundary.
        uint16_t straddles = 0;
        /// Of a vector. It is 0 for all else.
        uint32_t componentSize = 0;
    };

    static Layout scalar(uint32_t size) { return {size, {size, size}}; }
    static Layout vector(uint32_t componentSize, uint32_t count);
    static Layout array(const Layout& element, uint32_t count, uint32_t stride);
    Layout layoutOf(SpirvModule::Id type) const;
    Layout member(SpirvModule::Id structure, uint32_t index) const;
    Layout structure(const SpirvInstruction& type) const;

    const SpirvModule& module_;
    /// Of structures. That of an array depends on the member, if it holds matrices.
    std::unordered_map<SpirvModule::Id, Layout> structures_;
};

}  // namespace shaderkiln
