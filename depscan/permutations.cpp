#include "depscan/permutations.hpp"

#include "compiler/base/format.hpp"

namespace shaderkiln {

double countVariants(std::span<const Axis> axes) {
    double count = 1;
    for (const Axis& axis : axes) count *= static_cast<double>(axis.values.size());
    return count;
}

std::vector<Variant> variantsOf(std::span<const Axis> axes) {
    std::vector<Variant> variants(1);
    for (const Axis& axis : axes) {
        std::vector<Variant> longer;
        for (const Variant& variant : variants) {
            for (const std::string& value : axis.values) longer.emplace_back(variant).push_back({axis.name, value});
        }
        variants = std::move(longer);
    }
    return variants;
}

std::string describe(const Variant& variant) {
    std::string text;
    for (const Define& define : variant) appendItem(text, define.name + '=' + define.value, " ");
    return text;
}

}  // namespace shaderkiln
