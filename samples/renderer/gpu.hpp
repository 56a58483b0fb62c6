#pragma once

#include <shaderkiln/vulkan.h>
#include <vulkan/vulkan.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

/// Throws `std::runtime_error` for a failure.
void check(VkResult result, const char* action);

struct Buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    std::span<std::byte> bytes;  ///< Mapped.
};

struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkImageSubresourceRange whole{};
};

/// A Vulkan device with one queue. It owns every object that is made through it.
class Gpu {
public:
    /// It has the features that the variants need. Unless `complaints` is null, the validation layer is on, and its
    /// messages are added there.
    Gpu(std::span<const KilnVariant* const> variants, std::vector<std::string>* complaints);
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

    VkDevice device() const { return device_; }
    const KilnVkDevice* functions() const { return &functions_; }

    /// Calls one of Vulkan's `vkCreate...` functions, and the matching `destroy` at the end.
    template <typename Info, typename Handle>
    Handle make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
        Handle handle{};
        check(create(device_, &info, nullptr, &handle), "create an object");
        cleanups_.emplace_back([=, this] { destroy(device_, handle, nullptr); });
        return handle;
    }

    Buffer makeBuffer(size_t size, VkBufferUsageFlags usage);
    Buffer makeBuffer(std::span<const std::byte> content, VkBufferUsageFlags usage);
    Image makeImage(VkExtent2D size, VkFormat format, VkSampleCountFlagBits samples, VkImageUsageFlags usage);

    /// Runs the commands, and waits until later commands and the host can read what they wrote.
    void run(const std::function<void(VkCommandBuffer)>& record);

private:
    void createInstance(std::vector<std::string>* complaints);
    void chooseDevice();
    void createDevice(std::span<const KilnVariant* const> variants);
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);

    VkInstance instance_ = VK_NULL_HANDLE;
    VkPhysicalDevice physicalDevice_ = VK_NULL_HANDLE;
    uint32_t queueFamily_ = 0;
    VkDevice device_ = VK_NULL_HANDLE;
    KilnVkDevice functions_{};
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandPool commandPool_ = VK_NULL_HANDLE;
    std::vector<std::function<void()>> cleanups_;
};
