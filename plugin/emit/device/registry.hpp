#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "compiler/lang/generated/spirv.hpp"

/// What we know of Vulkan's features and extensions. The tables are our own, so that a result depends on no installed
/// header; a test compares them with the Vulkan registry's `vk.xml`.
namespace shaderkiln::vulkan {

struct CapabilityNeed {
    spv::Capability capability{};
    /// A feature or an extension. Empty if every device has the capability, or if it depends on how the module uses it.
    std::string_view name;
};

/// Where an application enables a feature.
struct FeaturePlace {
    uint32_t structureType = 0;  ///< A `VkStructureType`; 0 for `VkPhysicalDeviceFeatures`.
    uint32_t index = 0;          ///< Among the structure's `VkBool32`s.
};

struct Feature {
    std::string_view name;
    std::string_view extension;  ///< Empty if it came with a version of Vulkan.
    FeaturePlace place;
    /// In one of the structures `VkPhysicalDeviceVulkan1NFeatures`, if it is there too.
    FeaturePlace corePlace;
};

/// A device extension. Its lists have a space between the names.
struct Extension {
    static constexpr uint8_t neverCore = 255;

    std::string_view name;
    uint8_t coreSince = neverCore;  ///< The minor version from which it need not be enabled.
    std::string_view spirv;         ///< The extensions of SPIR-V that it permits.
    /// Device extensions that must be enabled with it, and perhaps a version such as `VK_VERSION_1_1`.
    std::string_view dependencies;
};

std::span<const Feature> allFeatures();
std::span<const Extension> allExtensions();

// Each returns null for what Vulkan does not have.
const CapabilityNeed* findCapability(spv::Capability capability);
/// Several extensions may have a feature of one name. That of the `extensions` in use is meant.
const Feature* findFeature(std::string_view name, std::span<const std::string> extensions);
const Extension* findExtension(std::string_view name);
const Extension* findSpirvExtension(std::string_view name);

}  // namespace shaderkiln::vulkan
