#include "depscan/permutations.hpp"

#include <algorithm>

#include "compiler/base/format.hpp"

namespace shaderkiln {

double countVariants(std::span<const Axis> axes) {
    double count = 1;
    for (const Axis& axis : axes) count *= static_cast<double>(axis.values.size());
    return count;
}

bool MacroTest::passes(const Defines& defines) const {
    const auto found = std::ranges::find(defines, name, &Define::name);
    if (found == defines.end()) return !isDefined;
    return isDefined && (!value || *value == found->value);
}

std::vector<Defines> combinationsOf(std::span<const Axis> axes) {
    std::vector<Defines> combinations(1);
    for (const Axis& axis : axes) {
        std::vector<Defines> longer;
        for (const Defines& start : combinations) {
            for (const std::optional<std::string>& value : axis.values) {
                Defines& combination = longer.emplace_back(start);
                if (value) combination.push_back({axis.name, *value});
            }
        }
        combinations = std::move(longer);
    }
    return combinations;
}

std::string_view withoutParameters(std::string_view macro) {
    return macro.substr(0, macro.find('('));
}

void undefine(Defines& defines, std::string_view name) {
    std::erase_if(defines,
                  [&](const Define& other) { return withoutParameters(other.name) == withoutParameters(name); });
}

void define(Defines& defines, std::span<const Define> later) {
    for (const Define& definition : later) {
        undefine(defines, definition.name);
        defines.push_back(definition);
    }
}

std::string describe(const Defines& defines) {
    std::string text;
    for (const Define& definition : defines) appendItem(text, definition.name + '=' + definition.value, " ");
    return text;
}

}  // namespace shaderkiln
