#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "compiler/spirv/operand.hpp"

namespace shaderkiln::spirv {

/// Finds a type or constant by its words. Shaders with tables have thousands, so all keys share one allocation.
class DeclarationTable {
public:
    using Head = std::array<uint32_t, 3>;

    /// The id that goes with the key, or a 0 to be filled in. Valid until the next look-up.
    uint32_t& find(const Head& head, std::span<const Operand> operands);

private:
    struct Slot {
        uint32_t hash = 0;
        uint32_t id = 0;  ///< 0 while the slot is free.
        Head head{};
        uint32_t start = 0;  ///< Of its operands.
        uint32_t length = 0;
    };

    void grow();

    std::vector<Slot> slots_ = std::vector<Slot>(128);  ///< Open addressing; at most half full.
    std::vector<Operand> operands_;
    uint32_t count_ = 0;
};

}  // namespace shaderkiln::spirv
