/* Everything about the pipeline that depends on the shaders comes from the variant. */
#include "device.h"

enum { MOST = 8 };

typedef struct Pipeline {
    KilnVkLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipeline handle;
} Pipeline;

/* The scene has one resource of each type. An engine would choose by the binding's name. */
static void fill_set(const Device* gpu, const KilnVariant* variant, Pipeline* pipeline) {
    require(pipeline->layout.set_count == 1, "this sample has one set");
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = pipeline->layout.pool_size_count,
                                             .pPoolSizes = pipeline->layout.pool_sizes};
    check(vkCreateDescriptorPool(gpu->handle, &pool, NULL, &pipeline->pool));
    const VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = pipeline->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = pipeline->layout.sets};
    check(vkAllocateDescriptorSets(gpu->handle, &set, &pipeline->set));
    const VkDescriptorBufferInfo buffer = {gpu->view, 0, VK_WHOLE_SIZE};
    const VkDescriptorImageInfo image = {gpu->sampler, gpu->pattern, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    for (size_t i = 0; i < variant->binding_count; ++i) {
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = pipeline->set,
                                            .dstBinding = variant->bindings[i].binding,
                                            .descriptorCount = 1,
                                            .descriptorType = (VkDescriptorType)variant->bindings[i].descriptor_type,
                                            .pImageInfo = &image,
                                            .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(gpu->handle, 1, &write, 0, NULL);
    }
}

static void make_pipeline(const Device* gpu, const KilnVariant* variant, Pipeline* pipeline) {
    KilnVkStages stages;
    check(kiln_vk_create_stages(&gpu->functions, variant, &stages));
    VkVertexInputAttributeDescription attributes[MOST];
    for (uint32_t i = 0, offset = 0; i < variant->vertex_input_count; offset += variant->vertex_inputs[i++].size) {
        const KilnVertexInput* input = &variant->vertex_inputs[i];
        attributes[i] = (VkVertexInputAttributeDescription){input->location, 0, (VkFormat)input->format, offset};
    }

    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = &(VkFormat){VK_FORMAT_R8G8B8A8_UNORM}},
        .stageCount = stages.stage_count,
        .pStages = stages.stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                .vertexBindingDescriptionCount = 1,
                .pVertexBindingDescriptions =
                    &(VkVertexInputBindingDescription){.stride = FLOATS_PER_VERTEX * sizeof(float)},
                .vertexAttributeDescriptionCount = (uint32_t)variant->vertex_input_count,
                .pVertexAttributeDescriptions = attributes},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                 .viewportCount = 1,
                                                 .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1},
                                                 .scissorCount = 1,
                                                 .pScissors = &(VkRect2D){{0, 0}, {SIDE, SIDE}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = 1,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}},
        .layout = pipeline->layout.handle};
    check(vkCreateGraphicsPipelines(gpu->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle));
    kiln_vk_destroy_stages(&gpu->functions, &stages);
}

static void record_drawing(const Device* gpu, const Pipeline* pipeline) {
    const VkRenderingAttachmentInfo target = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                              .imageView = gpu->target_view,
                                              .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                       .renderArea = {{0, 0}, {SIDE, SIDE}},
                                       .layerCount = 1,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = &target};
    VkCommandBuffer commands = gpu->commands;
    change_layout(gpu, gpu->target, VK_IMAGE_LAYOUT_UNDEFINED, target.imageLayout);
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->layout.handle, 0, 1, &pipeline->set, 0,
                            NULL);
    vkCmdBindVertexBuffers(commands, 0, 1, &gpu->vertices, &(VkDeviceSize){0});
    kiln_vk_push(&gpu->functions, commands, &pipeline->layout, &gain, sizeof gain);
    vkCmdDraw(commands, VERTEX_COUNT, 1, 0, 0);
    vkCmdEndRendering(commands);

    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {SIDE, SIDE, 1}};
    change_layout(gpu, gpu->target, target.imageLayout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, gpu->target, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, gpu->readback, 1, &all);
}

void draw_with_vulkan(const KilnVariant* variant, Picture* picture) {
    require(variant->vertex_input_count <= MOST, "the program is too large for this sample");
    const Device* gpu = open_device(variant);
    Pipeline pipeline;
    check(kiln_vk_create_layout(&gpu->functions, variant, NULL, &pipeline.layout));
    fill_set(gpu, variant, &pipeline);
    make_pipeline(gpu, variant, &pipeline);

    begin_commands(gpu);
    record_drawing(gpu, &pipeline);
    run_commands(gpu);
    *picture = *gpu->picture;

    vkDestroyPipeline(gpu->handle, pipeline.handle, NULL);
    vkDestroyDescriptorPool(gpu->handle, pipeline.pool, NULL);
    kiln_vk_destroy_layout(&gpu->functions, &pipeline.layout);
}
