#include "program.hpp"

namespace {

uint32_t countOf(const auto& items) {
    return static_cast<uint32_t>(items.size());
}

}  // namespace

void Program::createDescriptorSets() {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindingsBySet;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const shaders::Binding& binding : variant_.bindings) {
        const auto type = static_cast<VkDescriptorType>(binding.descriptorType);
        bindingsBySet.resize(binding.set + 1);
        bindingsBySet.back().push_back({binding.binding, type, binding.count, binding.stages});
        sizes.push_back({type, binding.count});
    }
    if (sizes.empty()) return;

    for (const auto& bindings : bindingsBySet) {
        setLayouts_.push_back(gpu_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = countOf(bindings),
                                         .pBindings = bindings.data()}));
    }
    const VkDescriptorPool pool = gpu_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                            {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = countOf(setLayouts_),
                                             .poolSizeCount = countOf(sizes),
                                             .pPoolSizes = sizes.data()});
    const VkDescriptorSetAllocateInfo all{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorPool = pool,
                                          .descriptorSetCount = countOf(setLayouts_),
                                          .pSetLayouts = setLayouts_.data()};
    sets_.resize(setLayouts_.size());
    check(vkAllocateDescriptorSets(gpu_.device(), &all, sets_.data()), "allocate descriptor sets");
}

void Program::createLayout() {
    createDescriptorSets();
    std::vector<VkPushConstantRange> ranges;
    for (const shaders::PushConstantRange& range : variant_.pushConstants) {
        ranges.push_back({range.stages, range.offset, range.size});
    }
    layout_ = gpu_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                         .setLayoutCount = countOf(setLayouts_),
                         .pSetLayouts = setLayouts_.data(),
                         .pushConstantRangeCount = countOf(ranges),
                         .pPushConstantRanges = ranges.data()});
}

std::vector<VkPipelineShaderStageCreateInfo> Program::createStages() {
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const shaders::Module& module : variant_.modules) {
        const VkShaderModuleCreateInfo code{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = module.codeSize, .pCode = module.code};
        stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                          .stage = static_cast<VkShaderStageFlagBits>(module.stage),
                          .module = gpu_.make(vkCreateShaderModule, vkDestroyShaderModule, code),
                          .pName = "main"});
    }
    return stages;
}

Program::Program(Gpu& gpu, const shaders::Variant& variant)
    : gpu_(gpu), variant_(variant), bindPoint_(VK_PIPELINE_BIND_POINT_COMPUTE) {
    createLayout();
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = createStages().front(), .layout = layout_};
    check(vkCreateComputePipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_), "create a pipeline");
    gpu.own(vkDestroyPipeline, pipeline_);
}

Program::Program(Gpu& gpu, const shaders::Variant& variant, const Attachments& attachments)
    : gpu_(gpu), variant_(variant), bindPoint_(VK_PIPELINE_BIND_POINT_GRAPHICS) {
    createLayout();
    const std::vector<VkPipelineShaderStageCreateInfo> stages = createStages();

    VkVertexInputBindingDescription vertex{};
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (const shaders::VertexInput& input : variant.vertexInputs) {
        attributes.push_back({input.location, vertex.binding, static_cast<VkFormat>(input.format), vertex.stride});
        vertex.stride += input.size;
    }
    const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     .vertexBindingDescriptionCount = 1,
                                                     .pVertexBindingDescriptions = &vertex,
                                                     .vertexAttributeDescriptionCount = countOf(attributes),
                                                     .pVertexAttributeDescriptions = attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};

    const VkRect2D area{.extent = attachments.size};
    const VkViewport view{.width = static_cast<float>(area.extent.width),
                          .height = static_cast<float>(area.extent.height),
                          .maxDepth = 1};
    const VkPipelineViewportStateCreateInfo viewport{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                     .viewportCount = 1,
                                                     .pViewports = &view,
                                                     .scissorCount = 1,
                                                     .pScissors = &area};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = attachments.samples};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask =
                                                         VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                         VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque};
    const VkPipelineRenderingCreateInfo formats{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = 1,
                                                .pColorAttachmentFormats = &attachments.colour,
                                                .depthAttachmentFormat = attachments.depth};

    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .stageCount = countOf(stages),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &rasterization,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blending,
                                            .layout = layout_};
    check(vkCreateGraphicsPipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_), "create a pipeline");
    gpu.own(vkDestroyPipeline, pipeline_);
}

void Program::attach(const shaders::Binding& binding, const Buffer& buffer) const {
    const VkDescriptorBufferInfo whole{buffer.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_.at(binding.set),
                                     .dstBinding = binding.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = static_cast<VkDescriptorType>(binding.descriptorType),
                                     .pBufferInfo = &whole};
    vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
}

void Program::bind(VkCommandBuffer commands) const {
    vkCmdBindPipeline(commands, bindPoint_, pipeline_);
    if (sets_.empty()) return;
    vkCmdBindDescriptorSets(commands, bindPoint_, layout_, 0, countOf(sets_), sets_.data(), 0, nullptr);
}

void Program::push(VkCommandBuffer commands, const void* block) const {
    for (const shaders::PushConstantRange& range : variant_.pushConstants) {
        vkCmdPushConstants(commands, layout_, range.stages, range.offset, range.size,
                           static_cast<const std::byte*>(block) + range.offset);
    }
}
