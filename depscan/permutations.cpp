#include "depscan/permutations.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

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
        for (Defines& start : combinations) {
            for (const std::optional<std::string>& value : axis.values) {
                Defines& combination =
                    longer.emplace_back(&value == &axis.values.back() ? std::exchange(start, {}) : start);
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

void undefine(Defines& defines, std::span<const std::string> names) {
    std::unordered_set<std::string_view> removed;
    for (const std::string& name : names) removed.insert(withoutParameters(name));
    std::erase_if(defines, [&](const Define& other) { return removed.contains(withoutParameters(other.name)); });
}

void define(Defines& defines, std::span<const Define> later) {
    if (later.empty()) return;
    defines.insert(defines.end(), later.begin(), later.end());
    std::unordered_set<std::string_view> seen;
    Defines latest;
    for (auto definition = defines.rbegin(); definition != defines.rend(); ++definition) {
        if (seen.insert(withoutParameters(definition->name)).second) latest.push_back(*definition);
    }
    defines.assign(std::move_iterator(latest.rbegin()), std::move_iterator(latest.rend()));
}

std::vector<const Define*> definitionsOf(std::span<const std::string> names, const Defines& defines) {
    std::unordered_map<std::string_view, const Define*> byName;
    for (const Define& definition : defines) byName[withoutParameters(definition.name)] = &definition;
    std::vector<const Define*> definitions;
    for (const std::string& name : names) definitions.push_back(byName[name]);
    return definitions;
}

std::string describe(const Defines& defines) {
    std::string text;
    for (const Define& definition : defines) appendItem(text, definition.name + '=' + definition.value, " ");
    return text;
}

}  // namespace shaderkiln
