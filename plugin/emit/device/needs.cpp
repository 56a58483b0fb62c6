#include "plugin/emit/device/needs.hpp"

#include <algorithm>

#include "plugin/base/text.hpp"
#include "plugin/emit/device/registry.hpp"

namespace shaderkiln {
namespace {

void insertSorted(std::vector<std::string>& names, std::string_view name) {
    const auto place = std::ranges::lower_bound(names, name);
    if (place == names.end() || *place != name) names.emplace(place, name);
}

void raiseLimit(std::vector<DeviceLimit>& limits, const Need& need) {
    auto limit = std::ranges::lower_bound(limits, need.name, {}, &DeviceLimit::name);
    if (limit == limits.end() || limit->name != need.name) limit = limits.insert(limit, {std::string(need.name)});
    limit->values.resize(need.axis ? 3 : 1);
    uint32_t& value = limit->values.at(need.axis.value_or(0));
    value = DeviceLimit::isMask(need.name) ? value | need.value : std::max(value, need.value);
}

}  // namespace

void Needs::add(const Need& need) {
    if (observer_) observer_(need, cause);
    switch (need.kind) {
        case Need::Kind::Version:
            if (need.value > requirements_.minorVersion()) requirements_.version = formatText("1.{}", need.value);
            break;
        case Need::Kind::Feature: insertSorted(requirements_.features, need.name); break;
        case Need::Kind::Extension: insertSorted(requirements_.extensions, need.name); break;
        case Need::Kind::Limit: raiseLimit(requirements_.limits, need); break;
        case Need::Kind::Unknown: insertSorted(requirements_.unknown, need.name); break;
    }
}

void Needs::addVersion(uint8_t minor) {
    add({Need::Kind::Version, "", minor});
}

void Needs::addFeature(std::string_view name) {
    const vulkan::Feature* feature = vulkan::findFeature(name, requirements_.extensions);
    if (feature == nullptr) return addUnknown(name);
    add({Need::Kind::Feature, feature->name});
    if (!feature->extension.empty()) addExtension(feature->extension);
}

void Needs::addExtension(std::string_view name) {
    if (name.starts_with("VK_VERSION_1_")) return addVersion(static_cast<uint8_t>(name.back() - '0'));
    const vulkan::Extension* extension = vulkan::findExtension(name);
    SHADERKILN_CHECK(extension != nullptr);
    if (hasVersion(extension->coreSince)) return;
    add({Need::Kind::Extension, extension->name});
    if (extension->dependencies.empty()) return;
    for (const std::string_view dependency : split(extension->dependencies, ' ')) addExtension(dependency);
}

void Needs::addLimit(std::string_view name, uint64_t value, std::optional<uint32_t> axis) {
    if (value != 0) add({Need::Kind::Limit, name, static_cast<uint32_t>(std::min<uint64_t>(value, UINT32_MAX)), axis});
}

void Needs::addUnknown(std::string_view spirvName) {
    add({Need::Kind::Unknown, spirvName});
}

void Needs::addAll(const Requirements& other) {
    for (const Need& need : needsOf(other)) add(need);
}

std::vector<Need> needsOf(const Requirements& requirements) {
    std::vector<Need> needs = {{Need::Kind::Version, "", requirements.minorVersion()}};
    for (const std::string& name : requirements.features) needs.push_back({Need::Kind::Feature, name});
    for (const std::string& name : requirements.extensions) needs.push_back({Need::Kind::Extension, name});
    for (const std::string& name : requirements.unknown) needs.push_back({Need::Kind::Unknown, name});
    for (const DeviceLimit& limit : requirements.limits) {
        const bool isSize = limit.values.size() > 1;
        for (uint32_t axis = 0; axis < limit.values.size(); ++axis)
            needs.push_back(
                {Need::Kind::Limit, limit.name, limit.values[axis], isSize ? std::optional(axis) : std::nullopt});
    }
    return needs;
}

Requirements requirementsOf(Target target) {
    Requirements requirements;
    Needs needs(requirements);
    needs.addVersion(target.vulkan.minor);
    if (target.spirv.minor == 4) {
        needs.addExtension("VK_KHR_spirv_1_4");
        return requirements;
    }
    uint8_t minor = 0;
    while (minor < Target::newestVulkan.minor && Target::forVulkan(minor).spirv < target.spirv) ++minor;
    needs.addVersion(minor);
    return requirements;
}

}  // namespace shaderkiln
