#pragma once

#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace shaderkiln {

struct Define {
    std::string name;
    std::string value;

    bool operator==(const Define&) const = default;
    static auto fields(auto& self) {
        auto& [macro, text] = self;
        return std::tie(macro, text);
    }
};

/// A macro that takes each of its values in turn.
struct Axis {
    std::string name;
    std::vector<std::string> values;

    static auto fields(auto& self) {
        auto& [macro, choices] = self;
        return std::tie(macro, choices);
    }
};

/// One value of each axis.
using Variant = std::vector<Define>;

inline constexpr size_t variantLimit = 4096;

/// Not an integer, because a runaway product overflows every one.
double countVariants(std::span<const Axis> axes);

/// The product of the axes, with the last changing fastest. Without axes there is one variant, which is empty.
std::vector<Variant> variantsOf(std::span<const Axis> axes);

/// "SHADOWS=1 QUALITY=HIGH".
std::string describe(const Variant& variant);

}  // namespace shaderkiln
