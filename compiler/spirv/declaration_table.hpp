#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "compiler/base/hash.hpp"
#include "compiler/base/hash_table.hpp"
#include "compiler/spirv/operand.hpp"

namespace shaderkiln::spirv {

/// Finds a type or constant by its words. Shaders with tables have thousands, so all keys share one allocation.
class DeclarationTable {
public:
    using Head = std::array<uint32_t, 3>;

    /// The id that goes with the key, or a 0 to be filled in. Valid until the next look-up.
    uint32_t& find(const Head& head, std::span<const Operand> operands) {
        WordHash hash;
        hash.add(head[0] + (head[1] << 12U) + (head[2] << 22U));
        for (const Operand operand : operands) hash.add(operand.value);
        // With a predicate, these are loops and no calls of `memcmp`.
        Entry& found = table_.findOrAdd(hash.value(), [&](const Entry& entry) {
            return std::ranges::equal(head, entry.head, std::equal_to<>()) &&
                   std::ranges::equal(std::span(operands_).subspan(entry.start, entry.length), operands,
                                      std::equal_to<>());
        });
        if (found.id != 0) return found.id;
        found = {0, head, static_cast<uint32_t>(operands_.size()), static_cast<uint32_t>(operands.size())};
        for (const Operand operand : operands) operands_.push_back(operand);
        return found.id;
    }

private:
    struct Entry {
        uint32_t id = 0;
        Head head{};
        uint32_t start = 0;  ///< Of its operands.
        uint32_t length = 0;
    };

    HashTable<Entry, 128> table_;
    std::vector<Operand> operands_;
};

}  // namespace shaderkiln::spirv
