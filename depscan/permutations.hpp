#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace shaderkiln {

struct Define {
    std::string name;
    std::string value;
    bool valueIsDefault = false;  ///< Only the name was given.

    bool operator==(const Define&) const = default;
    static auto fields(auto& self) {
        auto& [macro, text, isDefault] = self;
        return std::tie(macro, text, isDefault);
    }
};

/// A macro that takes each of its values in turn.
struct Axis {
    std::string name;
    /// Nothing leaves the macro undefined.
    std::vector<std::optional<std::string>> values;
};

using Defines = std::vector<Define>;

/// A question about one macro of a variant.
struct MacroTest {
    std::string name;
    bool isDefined = true;
    /// Nothing for any value.
    std::optional<std::string> value;

    bool passes(const Defines& defines) const;
};

/// Leaves out the variants that pass all of its tests.
using Exclusion = std::vector<MacroTest>;

inline constexpr size_t variantLimit = 4096;

/// Not an integer, because a runaway product overflows every one.
double countVariants(std::span<const Axis> axes);

/// The product of the axes, with the last changing fastest. Without axes there is one combination, which is empty.
std::vector<Defines> combinationsOf(std::span<const Axis> axes);

/// Removes the macros' definitions, whether or not they agree on the parameters.
void undefine(Defines& defines, std::span<const std::string> names);
/// The last definition of a name wins.
void define(Defines& defines, std::span<const Define> later);

/// For each name, which has no parameters: its definition, or null.
std::vector<const Define*> definitionsOf(std::span<const std::string> names, const Defines& defines);

/// `SQUARE` of `SQUARE(x)`.
std::string_view withoutParameters(std::string_view macro);

/// "SHADOWS=1 QUALITY=HIGH".
std::string describe(const Defines& defines);

}  // namespace shaderkiln
