#include "render.hpp"

void changeLayout(VkCommandBuffer commands, const Image& image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .image = image.handle,
                                       .subresourceRange = image.whole};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

Buffer render(Gpu& gpu, const Attachments& kinds, VkClearColorValue background,
              const std::function<void(VkCommandBuffer)>& draw) {
    constexpr VkImageLayout forColour = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    constexpr VkImageLayout forDepth = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    const VkExtent2D size = kinds.size;
    const Image samples = gpu.makeImage(size, kinds.colour, kinds.samples, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    const Image depths = gpu.makeImage(size, kinds.depth, kinds.samples, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    const Image picture = gpu.makeImage(size, kinds.colour, VK_SAMPLE_COUNT_1_BIT,
                                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    const Buffer pixels = gpu.makeBuffer(size_t{4} * size.width * size.height,
                                         VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);

    const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = samples.view,
                                           .imageLayout = forColour,
                                           .resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT,
                                           .resolveImageView = picture.view,
                                           .resolveImageLayout = forColour,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .clearValue = {.color = background}};
    const VkRenderingAttachmentInfo depth{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = depths.view,
                                          .imageLayout = forDepth,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .clearValue = {.depthStencil = {.depth = 1}}};
    const VkRenderingInfo pass{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {.extent = size},
                               .layerCount = 1,
                               .colorAttachmentCount = 1,
                               .pColorAttachments = &colour,
                               .pDepthAttachment = &depth};
    const VkBufferImageCopy copy{.imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
                                 .imageExtent = {size.width, size.height, 1}};

    gpu.run([&](VkCommandBuffer commands) {
        changeLayout(commands, samples, VK_IMAGE_LAYOUT_UNDEFINED, forColour);
        changeLayout(commands, picture, VK_IMAGE_LAYOUT_UNDEFINED, forColour);
        changeLayout(commands, depths, VK_IMAGE_LAYOUT_UNDEFINED, forDepth);
        vkCmdBeginRendering(commands, &pass);
        draw(commands);
        vkCmdEndRendering(commands);
        changeLayout(commands, picture, forColour, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        vkCmdCopyImageToBuffer(commands, picture.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.handle, 1, &copy);
    });
    return pixels;
}
