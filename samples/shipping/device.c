#include "device.h"

#include <string.h>

static Device device;
static VkPhysicalDevice physical_device;

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

void check(VkResult result) {
    require(result >= 0, "a call of Vulkan has failed");
}

static void create_device(const KilnVariant* variant) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo start = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    VkInstance instance;
    uint32_t count = 1;
    check(vkCreateInstance(&start, NULL, &instance));
    check(vkEnumeratePhysicalDevices(instance, &count, &physical_device));
    require(count == 1, "Vulkan has no device");
    VkPhysicalDeviceProperties properties;
    VkQueueFamilyProperties family;
    vkGetPhysicalDeviceProperties(physical_device, &properties);
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, &family);
    require(properties.apiVersion >= VK_API_VERSION_1_3 && (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0,
            "the first device cannot draw with Vulkan 1.3");

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    VkPhysicalDeviceVulkan13Features features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                 .dynamicRendering = VK_TRUE};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    KilnVkNeeds needs = {0};
    check(kiln_vk_add_needs(&needs, variant));
    check(kiln_vk_enable(&needs, &info));
    check(vkCreateDevice(physical_device, &info, NULL, &device.handle));
    device.functions = kiln_vk_device(device.handle, vkGetDeviceProcAddr);
    vkGetDeviceQueue(device.handle, 0, 0, &device.queue);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    check(vkCreateCommandPool(device.handle, &pool, NULL, &commands.commandPool));
    check(vkAllocateCommandBuffers(device.handle, &commands, &device.commands));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &memory);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    while ((needs.memoryTypeBits >> info.memoryTypeIndex & 1) == 0 ||
           (memory.memoryTypes[info.memoryTypeIndex].propertyFlags & properties) != properties) {
        require(++info.memoryTypeIndex < memory.memoryTypeCount, "the device has no suitable memory");
    }
    VkDeviceMemory allocated;
    check(vkAllocateMemory(device.handle, &info, NULL, &allocated));
    return allocated;
}

/* Returns its bytes. */
static void* make_buffer(size_t size, VkBufferUsageFlags usage, VkBuffer* buffer) {
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkMemoryRequirements needs;
    void* bytes = NULL;
    check(vkCreateBuffer(device.handle, &info, NULL, buffer));
    vkGetBufferMemoryRequirements(device.handle, *buffer, &needs);
    VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device.handle, *buffer, memory, 0));
    check(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    return bytes;
}

static VkImage make_image(uint32_t side, VkImageUsageFlags usage, VkImageView* image_view) {
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = VK_FORMAT_R8G8B8A8_UNORM,
                                    .extent = {side, side, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = usage};
    VkImageViewCreateInfo whole = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = info.format,
                                   .subresourceRange = whole_image};
    VkMemoryRequirements needs;
    check(vkCreateImage(device.handle, &info, NULL, &whole.image));
    vkGetImageMemoryRequirements(device.handle, whole.image, &needs);
    check(vkBindImageMemory(device.handle, whole.image, allocate(needs, 0), 0));
    check(vkCreateImageView(device.handle, &whole, NULL, image_view));
    return whole.image;
}

static void upload_pattern(void) {
    VkBuffer staging;
    memcpy(make_buffer(sizeof pattern, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &staging), pattern, sizeof pattern);
    VkImage image =
        make_image(PATTERN_SIDE, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, &device.pattern);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {PATTERN_SIDE, PATTERN_SIDE, 1}};
    begin_commands(&device);
    change_layout(&device, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(device.commands, staging, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &all);
    change_layout(&device, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    run_commands(&device);

    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    check(vkCreateSampler(device.handle, &nearest, NULL, &device.sampler));
}

const Device* open_device(const KilnVariant* variant) {
    if (device.handle != NULL) return &device;
    create_device(variant);
    memcpy(make_buffer(sizeof vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, &device.vertices), vertices,
           sizeof vertices);
    memcpy(make_buffer(sizeof view, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, &device.view), view, sizeof view);
    upload_pattern();
    device.target =
        make_image(SIDE, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, &device.target_view);
    device.picture = make_buffer(sizeof(Picture), VK_BUFFER_USAGE_TRANSFER_DST_BIT, &device.readback);
    return &device;
}

void begin_commands(const Device* gpu) {
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(gpu->commands, &begin));
}

void run_commands(const Device* gpu) {
    const VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                                     VK_ACCESS_HOST_READ_BIT};
    const VkSubmitInfo submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &written,
                         0, NULL, 0, NULL);
    check(vkEndCommandBuffer(gpu->commands));
    check(vkQueueSubmit(gpu->queue, 1, &submission, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(gpu->queue));
}

void change_layout(const Device* gpu, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .image = image,
                                          .subresourceRange = whole_image};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         NULL, 0, NULL, 1, &barrier);
}
