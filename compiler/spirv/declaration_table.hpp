#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace shaderkiln::spirv {

/// Finds a type or constant by its words. Shaders with tables have thousands, so all keys share one allocation.
class DeclarationTable {
public:
    /// Starts a key.
    void begin() { words_.resize(keyStart_); }
    void add(uint32_t word) { words_.push_back(word); }
    /// The id that goes with the key, or a 0 to be filled in. Valid until the next look-up.
    uint32_t& find();

private:
    struct Slot {
        uint32_t hash = 0;
        uint32_t start = 0;
        uint32_t length = 0;  ///< 0 while the slot is free.
        uint32_t id = 0;
    };

    void grow();

    std::vector<Slot> slots_ = std::vector<Slot>(128);  ///< Open addressing; at most half full.
    std::vector<uint32_t> words_;
    uint32_t keyStart_ = 0;
    uint32_t count_ = 0;
};

}  // namespace shaderkiln::spirv
