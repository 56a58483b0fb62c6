#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "plugin/emit/device/needs.hpp"

namespace shaderkiln {

/// What some devices are sure to have.
struct DeviceProfile {
    std::string name;
    uint8_t minorVersion = 0;
    std::set<std::string, std::less<>> features;
    std::set<std::string, std::less<>> extensions;
    /// By the name, and the position within an array.
    std::map<std::pair<std::string, uint32_t>, uint64_t> limits;

    /// What the specification demands of every device of Vulkan 1.`minor`.
    static DeviceProfile ofVersion(uint8_t minor);

    bool guarantees(const Need& need) const;
    /// Why it does not: "the push constants take 320 bytes, but 'NAME' guarantees 128".
    std::string explain(const Need& need) const;
};

/// `text` is a version such as "vulkan1.2", or the JSON of Vulkan Profiles. Of that, all profiles are returned unless
/// one has the name `wanted`. Throws `Failure` if it is neither.
std::vector<DeviceProfile> readProfiles(std::string_view text, std::string_view wanted);

}  // namespace shaderkiln
