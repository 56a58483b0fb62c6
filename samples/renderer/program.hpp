#pragma once

#include <shaders/lit.hpp>  // Any program's header has the types that they all share.
#include <vector>

#include "gpu.hpp"

/// What a graphics pipeline draws into.
struct Attachments {
    VkExtent2D size;
    VkFormat colour;
    VkFormat depth;
    VkSampleCountFlagBits samples;
};

/// A pipeline for any variant of any embedded program. Nothing here knows a particular shader: the descriptor sets, the
/// push constants and the vertex attributes all come from reflection.
class Program {
public:
    /// For compute.
    Program(Gpu& gpu, const shaders::Variant& variant);
    /// For triangle strips, from one buffer in which a vertex has its inputs in order of their locations.
    Program(Gpu& gpu, const shaders::Variant& variant, const Attachments& attachments);

    void attach(const shaders::Binding& binding, const Buffer& buffer) const;
    void bind(VkCommandBuffer commands) const;
    /// `block` is one of the program's generated structures.
    void push(VkCommandBuffer commands, const void* block) const;

private:
    void createDescriptorSets();
    void createLayout();
    std::vector<VkPipelineShaderStageCreateInfo> createStages();

    Gpu& gpu_;
    const shaders::Variant& variant_;
    VkPipelineBindPoint bindPoint_;
    std::vector<VkDescriptorSetLayout> setLayouts_;
    std::vector<VkDescriptorSet> sets_;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
};
