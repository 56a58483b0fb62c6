/* Everything about the pipeline that depends on the shaders comes from the variant. */
#include "device.h"

enum { MOST = 8 };

typedef struct Pipeline {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipeline handle;
} Pipeline;

static void make_layout(const Device* gpu, const KilnVariant* variant, Pipeline* pipeline) {
    VkDescriptorSetLayoutBinding bindings[MOST];
    VkDescriptorPoolSize sizes[MOST];
    VkPushConstantRange ranges[MOST];
    for (size_t i = 0; i < variant->binding_count; ++i) {
        const KilnBinding* binding = &variant->bindings[i];
        require(binding->set == 0 && binding->count == 1, "this sample has one set, and no arrays");
        sizes[i] = (VkDescriptorPoolSize){(VkDescriptorType)binding->descriptor_type, 1};
        bindings[i] = (VkDescriptorSetLayoutBinding){binding->binding, sizes[i].type, 1, binding->stages, NULL};
    }
    for (size_t i = 0; i < variant->push_constant_count; ++i) {
        const KilnPushConstantRange* range = &variant->push_constants[i];
        ranges[i] = (VkPushConstantRange){range->stages, range->offset, range->size};
    }

    const VkDescriptorSetLayoutCreateInfo set_layout = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                        .bindingCount = (uint32_t)variant->binding_count,
                                                        .pBindings = bindings};
    check(vkCreateDescriptorSetLayout(gpu->handle, &set_layout, NULL, &pipeline->set_layout));
    const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &pipeline->set_layout,
                                               .pushConstantRangeCount = (uint32_t)variant->push_constant_count,
                                               .pPushConstantRanges = ranges};
    check(vkCreatePipelineLayout(gpu->handle, &layout, NULL, &pipeline->layout));
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = (uint32_t)variant->binding_count,
                                             .pPoolSizes = sizes};
    check(vkCreateDescriptorPool(gpu->handle, &pool, NULL, &pipeline->pool));
}

/* The scene has one resource of each type. An engine would choose by the binding's name. */
static void fill_set(const Device* gpu, const KilnVariant* variant, Pipeline* pipeline) {
    const VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = pipeline->pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &pipeline->set_layout};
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
    VkPipelineShaderStageCreateInfo stages[MOST];
    for (size_t i = 0; i < variant->module_count; ++i) {
        const KilnModule* module = &variant->modules[i];
        const VkShaderModuleCreateInfo code = {
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = module->code_size, .pCode = module->code};
        stages[i] = (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                      .stage = (VkShaderStageFlagBits)module->stage,
                                                      .pName = "main"};
        check(vkCreateShaderModule(gpu->handle, &code, NULL, &stages[i].module));
    }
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
        .stageCount = (uint32_t)variant->module_count,
        .pStages = stages,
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
        .layout = pipeline->layout};
    check(vkCreateGraphicsPipelines(gpu->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle));
    for (size_t i = 0; i < variant->module_count; ++i) vkDestroyShaderModule(gpu->handle, stages[i].module, NULL);
}

static void record_drawing(const Device* gpu, const KilnVariant* variant, const Pipeline* pipeline) {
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
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->layout, 0, 1, &pipeline->set, 0, NULL);
    vkCmdBindVertexBuffers(commands, 0, 1, &gpu->vertices, &(VkDeviceSize){0});
    if (variant->push_constant_count != 0)
        vkCmdPushConstants(commands, pipeline->layout, variant->push_constants[0].stages, 0, sizeof gain, &gain);
    vkCmdDraw(commands, VERTEX_COUNT, 1, 0, 0);
    vkCmdEndRendering(commands);

    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {SIDE, SIDE, 1}};
    change_layout(gpu, gpu->target, target.imageLayout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, gpu->target, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, gpu->readback, 1, &all);
}

void draw_with_vulkan(const KilnVariant* variant, Picture* picture) {
    require(variant->module_count <= MOST && variant->binding_count <= MOST && variant->vertex_input_count <= MOST,
            "the program is too large for this sample");
    const Device* gpu = open_device();
    Pipeline pipeline;
    make_layout(gpu, variant, &pipeline);
    fill_set(gpu, variant, &pipeline);
    make_pipeline(gpu, variant, &pipeline);

    begin_commands(gpu);
    record_drawing(gpu, variant, &pipeline);
    run_commands(gpu);
    *picture = *gpu->picture;

    vkDestroyPipeline(gpu->handle, pipeline.handle, NULL);
    vkDestroyDescriptorPool(gpu->handle, pipeline.pool, NULL);
    vkDestroyPipelineLayout(gpu->handle, pipeline.layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->handle, pipeline.set_layout, NULL);
}
