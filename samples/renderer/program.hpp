#pragma once

#include <vector>

#include "gpu.hpp"

/// What a graphics pipeline draws into.
struct Attachments {
    VkExtent2D size;
    VkFormat colour;
    VkFormat depth;
    VkSampleCountFlagBits samples;
};

/// A pipeline for any variant of any program. Nothing here knows a particular shader: the descriptor sets, the
/// push constants and the vertex attributes all come from reflection.
class Program {
public:
    /// For compute.
    Program(Gpu& gpu, const KilnVariant* variant);
    /// For triangle strips, from one buffer in which a vertex has its inputs in order of their locations.
    Program(Gpu& gpu, const KilnVariant* variant, const Attachments& attachments,
            const KilnVkLayoutOptions* options = nullptr);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    /// One of each of its sets. They outlive it, and fit every program that has the same layout for them.
    std::vector<VkDescriptorSet> allocateSets() const;

    void bind(VkCommandBuffer commands) const;
    void bindSets(VkCommandBuffer commands, std::span<const VkDescriptorSet> sets) const;
    /// `block` is one of the program's generated structures.
    void push(VkCommandBuffer commands, const auto& block) const {
        kiln_vk_push(gpu_.functions(), commands, &layout_, &block, sizeof block);
    }

private:
    Gpu& gpu_;
    VkPipelineBindPoint bindPoint_;
    KilnVkLayout layout_{};
    VkPipeline pipeline_ = VK_NULL_HANDLE;
};

/// `binding` is one of a generated header's `bindings`.
VkWriteDescriptorSet writeFor(std::span<const VkDescriptorSet> sets, const auto& binding) {
    return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = sets[binding.set],
            .dstBinding = binding.binding,
            .descriptorCount = 1,
            .descriptorType = static_cast<VkDescriptorType>(binding.descriptorType)};
}

void attach(Gpu& gpu, std::span<const VkDescriptorSet> sets, const auto& binding, const Buffer& buffer) {
    const VkDescriptorBufferInfo whole{buffer.handle, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = writeFor(sets, binding);
    write.pBufferInfo = &whole;
    vkUpdateDescriptorSets(gpu.device(), 1, &write, 0, nullptr);
}
