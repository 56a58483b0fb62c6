#include "tests/execution/device.hpp"

#include <stdexcept>
#include <vector>

#include "compiler/base/format.hpp"

namespace shaderkiln::tests {
namespace {

VkPhysicalDevice findLavapipe(VkInstance instance) {
    uint32_t count = 0;
    expectSuccess(vkEnumeratePhysicalDevices(instance, &count, nullptr), "counting devices");
    std::vector<VkPhysicalDevice> devices(count);
    expectSuccess(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "listing devices");
    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
        VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
        vkGetPhysicalDeviceProperties2(device, &properties);
        if (driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE) return device;
    }
    throw std::runtime_error("these tests need lavapipe, which Debian has in mesa-vulkan-drivers");
}

}  // namespace

void expectSuccess(VkResult result, const char* what) {
    if (result != VK_SUCCESS)
        throw std::runtime_error(formatText("{} gave VkResult {}", what, static_cast<int>(result)));
}

Device::Device() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    expectSuccess(vkCreateInstance(&instance, nullptr, &instance_), "creating an instance");
    VkPhysicalDevice physical = findLavapipe(instance_);

    VkPhysicalDeviceVulkan13Features features13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
    VkPhysicalDeviceVulkan11Features features11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
    VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
    vkGetPhysicalDeviceFeatures2(physical, &features);

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queueFamily,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &features,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue};
    expectSuccess(vkCreateDevice(physical, &device, nullptr, &device_), "creating a device");
    vkGetDeviceQueue(device_, queueFamily, 0, &queue_);
}

Device::~Device() {
    vkDestroyDevice(device_, nullptr);
    vkDestroyInstance(instance_, nullptr);
}

}  // namespace shaderkiln::tests
