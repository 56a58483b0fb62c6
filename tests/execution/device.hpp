#pragma once

#include <vulkan/vulkan.h>

namespace shaderkiln::tests {

/// Throws unless a call has succeeded.
void expectSuccess(VkResult result, const char* what);

/// Mesa's software driver, with every feature that it has. Throws if it is not installed.
class Device {
public:
    Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    VkDevice handle() const { return device_; }
    VkQueue queue() const { return queue_; }

    /// That driver has one kind of queue, and one kind of memory, which is the host's.
    static constexpr uint32_t queueFamily = 0;
    static constexpr uint32_t memoryType = 0;

private:
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace shaderkiln::tests
