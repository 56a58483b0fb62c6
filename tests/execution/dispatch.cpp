#include "tests/execution/dispatch.hpp"

#include <algorithm>
#include <cstring>

#include "tests/execution/objects.hpp"

namespace shaderkiln::tests {
namespace {

VkDescriptorType descriptorTypeOf(Resource::Kind kind) {
    switch (kind) {
        case Resource::Kind::StorageBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        case Resource::Kind::UniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        case Resource::Kind::Image: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        case Resource::Kind::Texture: break;
    }
    return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

/// Whatever has been written so far is seen by all that follows, and by the host.
void recordBarrier(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                         nullptr);
}

void recordUpload(VkCommandBuffer commands, VkBuffer from, const ImageAndSampler& to) {
    const VkImageSubresourceLayers& layers = to.whole.imageSubresource;
    const VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .image = to.handle,
                                         .subresourceRange = {layers.aspectMask, 0, 1, 0, layers.layerCount}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                         nullptr, 1, &toGeneral);
    vkCmdCopyBufferToImage(commands, from, to.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &to.whole);
}

class Dispatch {
public:
    Dispatch(const Device& device, const Script& script);

    std::map<uint32_t, Bytes> run(std::span<const uint32_t> module);

private:
    Bytes withAddresses(const Contents& contents) const;
    VkDescriptorSetLayout describeBindings();
    VkDescriptorSet bind(VkDescriptorSetLayout layout);
    VkCommandBuffer beginCommands();

    const Device& device_;
    const Script& script_;
    Objects objects_;
    /// By binding. An image's texels pass through its buffer, on the way in and on the way out.
    std::map<uint32_t, MappedBuffer> buffers_;
    std::map<uint32_t, ImageAndSampler> images_;
};

Dispatch::Dispatch(const Device& device, const Script& script) : device_(device), script_(script), objects_(device) {
    for (const auto& [binding, resource] : script.resources) {
        buffers_[binding] = objects_.buffer(resource.contents.bytes.size());
        if (!resource.format.empty()) images_[binding] = objects_.image(resource);
    }
    for (const auto& [binding, resource] : script.resources) {
        std::ranges::copy(withAddresses(resource.contents), buffers_[binding].bytes.begin());
    }
}

Bytes Dispatch::withAddresses(const Contents& contents) const {
    Bytes bytes = contents.bytes;
    for (const auto& [offset, binding] : contents.addresses) {
        std::memcpy(&bytes[offset], &buffers_.at(binding).address, sizeof(VkDeviceAddress));
    }
    return bytes;
}

VkDescriptorSetLayout Dispatch::describeBindings() {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const auto& [binding, resource] : script_.resources) {
        bindings.push_back({binding, descriptorTypeOf(resource.kind), 1, VK_SHADER_STAGE_COMPUTE_BIT});
    }
    return objects_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                          .bindingCount = static_cast<uint32_t>(bindings.size()),
                          .pBindings = bindings.data()});
}

VkDescriptorSet Dispatch::bind(VkDescriptorSetLayout layout) {
    std::vector<VkDescriptorPoolSize> sizes;
    for (const auto& [binding, resource] : script_.resources) sizes.push_back({descriptorTypeOf(resource.kind), 1});
    VkDescriptorPool pool = objects_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                           .maxSets = 1,
                                           .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                           .pPoolSizes = sizes.data()});
    const VkDescriptorSetAllocateInfo request{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                              &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    expectSuccess(vkAllocateDescriptorSets(device_.handle(), &request, &set), "allocating a descriptor set");

    for (const auto& [binding, resource] : script_.resources) {
        const VkDescriptorBufferInfo buffer{buffers_[binding].handle, 0, VK_WHOLE_SIZE};
        const ImageAndSampler image = images_.contains(binding) ? images_[binding] : ImageAndSampler();
        const VkDescriptorImageInfo view{image.sampler, image.view, VK_IMAGE_LAYOUT_GENERAL};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set,
                                         .dstBinding = binding,
                                         .descriptorCount = 1,
                                         .descriptorType = descriptorTypeOf(resource.kind),
                                         .pImageInfo = &view,
                                         .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
    }
    return set;
}

VkCommandBuffer Dispatch::beginCommands() {
    VkCommandPool pool =
        objects_.make(vkCreateCommandPool, vkDestroyCommandPool,
                      {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = Device::queueFamily});
    const VkCommandBufferAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    expectSuccess(vkAllocateCommandBuffers(device_.handle(), &request, &commands), "allocating commands");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    expectSuccess(vkBeginCommandBuffer(commands, &begin), "beginning commands");
    return commands;
}

std::map<uint32_t, Bytes> Dispatch::run(std::span<const uint32_t> module) {
    constexpr VkPushConstantRange pushRange{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
    VkDescriptorSetLayout bindings = describeBindings();
    VkPipelineLayout layout =
        objects_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                      {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &bindings, 1, &pushRange});
    VkDescriptorSet set = bind(bindings);
    Bytes pushed = withAddresses(script_.pushConstants);
    pushed.resize(pushRange.size);

    VkCommandBuffer commands = beginCommands();
    for (const auto& [binding, image] : images_) recordUpload(commands, buffers_[binding].handle, image);
    recordBarrier(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, objects_.pipeline(layout, module, script_));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    vkCmdPushConstants(commands, layout, pushRange.stageFlags, 0, pushRange.size, pushed.data());
    vkCmdDispatch(commands, script_.groups[0], script_.groups[1], script_.groups[2]);
    recordBarrier(commands);
    for (const auto& [binding, image] : images_) {
        vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, buffers_[binding].handle, 1,
                               &image.whole);
    }
    recordBarrier(commands);
    expectSuccess(vkEndCommandBuffer(commands), "ending commands");

    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    expectSuccess(vkQueueSubmit(device_.queue(), 1, &submit, VK_NULL_HANDLE), "submitting");
    expectSuccess(vkQueueWaitIdle(device_.queue()), "waiting");
    std::map<uint32_t, Bytes> contents;
    for (const auto& [binding, buffer] : buffers_) contents[binding].assign(buffer.bytes.begin(), buffer.bytes.end());
    return contents;
}

}  // namespace

std::map<uint32_t, Bytes> dispatch(const Device& device, std::span<const uint32_t> module, const Script& script) {
    return Dispatch(device, script).run(module);
}

}  // namespace shaderkiln::tests
