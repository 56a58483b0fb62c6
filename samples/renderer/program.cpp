#include "program.hpp"

namespace {

uint32_t countOf(const auto& items) {
    return static_cast<uint32_t>(items.size());
}

/// A variant's modules, for as long as it takes to create a pipeline.
struct Stages : KilnVkStages {
    Stages(const Gpu& gpu, const KilnVariant* variant) : functions(gpu.functions()) {
        check(kiln_vk_create_stages(functions, variant, this), "create the modules");
    }
    ~Stages() { kiln_vk_destroy_stages(functions, this); }

    const KilnVkDevice* functions;
};

}  // namespace

Program::Program(Gpu& gpu, const KilnVariant* variant) : gpu_(gpu), bindPoint_(VK_PIPELINE_BIND_POINT_COMPUTE) {
    check(kiln_vk_create_layout(gpu.functions(), variant, nullptr, &layout_), "create a layout");
    const Stages stages(gpu, variant);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages.stages[0], .layout = layout_.handle};
    check(vkCreateComputePipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_), "create a pipeline");
}

Program::Program(Gpu& gpu, const KilnVariant* variant, const Attachments& attachments,
                 const KilnVkLayoutOptions* options)
    : gpu_(gpu), bindPoint_(VK_PIPELINE_BIND_POINT_GRAPHICS) {
    check(kiln_vk_create_layout(gpu.functions(), variant, options, &layout_), "create a layout");
    const Stages stages(gpu, variant);

    VkVertexInputBindingDescription vertex{};
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (const KilnVertexInput& input : std::span(variant->vertex_inputs, variant->vertex_input_count)) {
        attributes.push_back({input.location, vertex.binding, static_cast<VkFormat>(input.format), vertex.stride});
        vertex.stride += input.size;
    }
    const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     .vertexBindingDescriptionCount = attributes.empty() ? 0U : 1U,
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
                                            .stageCount = stages.stage_count,
                                            .pStages = stages.stages,
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &rasterization,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blending,
                                            .layout = layout_.handle};
    check(vkCreateGraphicsPipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_), "create a pipeline");
}

Program::~Program() {
    vkDestroyPipeline(gpu_.device(), pipeline_, nullptr);
    kiln_vk_destroy_layout(gpu_.functions(), &layout_);
}

std::vector<VkDescriptorSet> Program::allocateSets() const {
    const VkDescriptorPool pool = gpu_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                            {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = layout_.set_count,
                                             .poolSizeCount = layout_.pool_size_count,
                                             .pPoolSizes = layout_.pool_sizes});
    const VkDescriptorSetAllocateInfo all{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorPool = pool,
                                          .descriptorSetCount = layout_.set_count,
                                          .pSetLayouts = layout_.sets};
    std::vector<VkDescriptorSet> sets(layout_.set_count);
    check(vkAllocateDescriptorSets(gpu_.device(), &all, sets.data()), "allocate descriptor sets");
    return sets;
}

void Program::bind(VkCommandBuffer commands) const {
    vkCmdBindPipeline(commands, bindPoint_, pipeline_);
}

void Program::bindSets(VkCommandBuffer commands, std::span<const VkDescriptorSet> sets) const {
    vkCmdBindDescriptorSets(commands, bindPoint_, layout_.handle, 0, countOf(sets), sets.data(), 0, nullptr);
}
