#pragma once

#include <compare>
#include <cstdint>
#include <tuple>
#include <vector>

namespace shaderkiln {

/// An input or an output, named as the stages on both of its sides know it.
struct VaryingKey {
    static constexpr uint32_t whole = UINT32_MAX;

    /// Of the variable.
    uint32_t location = 0;
    uint32_t component = 0;
    /// Of a block that is no array.
    uint32_t member = whole;

    auto operator<=>(const VaryingKey&) const = default;
};

/// What one module can do without, given the stages before and after it.
struct InterfaceTrim {
    struct Input {
        VaryingKey key;
        /// The bits of each component, if the earlier stage always writes the same. Empty if the input is
        /// not read.
        std::vector<uint64_t> constant;

        static auto fields(auto& self) { return std::tie(self.key, self.constant); }
    };

    std::vector<Input> inputs;
    std::vector<VaryingKey> outputs;

    static auto fields(auto& self) { return std::tie(self.inputs, self.outputs); }
};

}  // namespace shaderkiln
