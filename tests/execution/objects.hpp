#pragma once

#include <functional>
#include <span>

#include "tests/execution/device.hpp"
#include "tests/execution/script.hpp"

namespace shaderkiln::tests {

struct MappedBuffer {
    VkBuffer handle = VK_NULL_HANDLE;
    VkDeviceAddress address = 0;
    std::span<uint8_t> bytes;
};

struct ImageAndSampler {
    VkImage handle = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkSampler sampler = VK_NULL_HANDLE;  ///< Of a texture.
    VkBufferImageCopy whole{};
};

/// Makes Vulkan objects, and destroys them in the opposite order.
class Objects {
public:
    explicit Objects(const Device& device) : device_(device.handle()) {}
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;
    ~Objects();

    template <typename Info, typename Handle, typename Destroy>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), Destroy destroy,
                const std::type_identity_t<Info>& info) {
        Handle handle = VK_NULL_HANDLE;
        expectSuccess(create(device_, &info, nullptr, &handle), "creating an object");
        cleanUps_.emplace_back([this, destroy, handle] { destroy(device_, handle, nullptr); });
        return handle;
    }

    MappedBuffer buffer(size_t size);
    ImageAndSampler image(const Resource& resource);
    VkPipeline pipeline(VkPipelineLayout layout, std::span<const uint32_t> module, const Script& script);

private:
    VkDeviceMemory allocate(VkDeviceSize size);

    VkDevice device_;
    std::vector<std::function<void()>> cleanUps_;
};

}  // namespace shaderkiln::tests
