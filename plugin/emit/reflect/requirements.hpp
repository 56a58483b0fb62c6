#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shaderkiln {

/// A limit or another property of a device.
struct DeviceLimit {
    std::string name;
    /// Three for a size in x, y and z, and otherwise one: a number, a mask of Vulkan's bits, or 1 for `VK_TRUE`.
    std::vector<uint32_t> values;

    bool operator==(const DeviceLimit&) const = default;
    /// Whether the device must have the bits of the value, and not at least the value.
    static bool isMask(std::string_view name) { return name.starts_with("subgroupSupported"); }
};

/// What a variant needs of a Vulkan device, by Vulkan's names. Each list is in order of the names.
struct Requirements {
    std::string version = "1.0";
    std::vector<std::string> features;
    std::vector<std::string> extensions;
    std::vector<DeviceLimit> limits;
    /// Capabilities and extensions of SPIR-V that no feature or extension which we know permits.
    std::vector<std::string> unknown;

    bool operator==(const Requirements&) const = default;
    uint8_t minorVersion() const { return static_cast<uint8_t>(version.back() - '0'); }
};

}  // namespace shaderkiln
