#include "gpu.hpp"

#include <algorithm>
#include <stdexcept>

namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL collect(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                       VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                       const VkDebugUtilsMessengerCallbackDataEXT* message, void* complaints) {
    static_cast<std::vector<std::string>*>(complaints)->emplace_back(message->pMessage);
    return VK_FALSE;
}

}  // namespace

void check(VkResult result, const char* action) {
    if (result < 0) throw std::runtime_error(std::string("cannot ") + action + ": VkResult " + std::to_string(result));
}

Gpu::Gpu(std::span<const KilnVariant* const> variants, std::vector<std::string>* complaints) {
    createInstance(complaints);
    chooseDevice();
    createDevice(variants);
}

Gpu::~Gpu() {
    for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
}

void Gpu::createInstance(std::vector<std::string>* complaints) {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const uint32_t validating = complaints != nullptr ? 1 : 0;
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = validating,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = validating,
                                    .ppEnabledExtensionNames = &extension};
    check(vkCreateInstance(&info, nullptr, &instance_),
          validating ? "start Vulkan with its validation layer" : "start Vulkan");
    cleanups_.emplace_back([this] { vkDestroyInstance(instance_, nullptr); });
    if (!validating) return;

    const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"));
    const VkDebugUtilsMessengerCreateInfoEXT listening{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = collect,
        .pUserData = complaints};
    VkDebugUtilsMessengerEXT messenger{};
    check(create(instance_, &listening, nullptr, &messenger), "listen to the validation layer");
    cleanups_.emplace_back([=, this] { destroy(instance_, messenger, nullptr); });
}

void Gpu::chooseDevice() {
    uint32_t count = 0;
    check(vkEnumeratePhysicalDevices(instance_, &count, nullptr), "find a device");
    std::vector<VkPhysicalDevice> devices(count);
    check(vkEnumeratePhysicalDevices(instance_, &count, devices.data()), "find a device");

    for (const VkPhysicalDevice device : devices) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(device, &properties);
        if (properties.apiVersion < VK_API_VERSION_1_3) continue;
        vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
        std::vector<VkQueueFamilyProperties> families(count);
        vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
        for (uint32_t family = 0; family < count; ++family) {
            constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
            if ((families[family].queueFlags & needed) != needed) continue;
            physicalDevice_ = device;
            queueFamily_ = family;
            return;
        }
    }
    throw std::runtime_error("no device has Vulkan 1.3");
}

void Gpu::createDevice(std::span<const KilnVariant* const> variants) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queueFamily_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .dynamicRendering = VK_TRUE};
    VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                            .pNext = &features,
                            .queueCreateInfoCount = 1,
                            .pQueueCreateInfos = &queue};
    KilnVkNeeds needs{};
    for (const KilnVariant* variant : variants) check(kiln_vk_add_needs(&needs, variant), "list a variant's needs");
    check(kiln_vk_enable(&needs, &info), "enable the features");
    check(vkCreateDevice(physicalDevice_, &info, nullptr, &device_), "open the device");
    cleanups_.emplace_back([this] { vkDestroyDevice(device_, nullptr); });
    functions_ = kiln_vk_device(device_, vkGetDeviceProcAddr);
    vkGetDeviceQueue(device_, queueFamily_, 0, &queue_);
    commandPool_ = make(vkCreateCommandPool, vkDestroyCommandPool,
                        {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queueFamily_});
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physicalDevice_, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        const bool allowed = (needs.memoryTypeBits >> type & 1) != 0;
        if (!allowed || (memory.memoryTypes[type].propertyFlags & properties) != properties) continue;
        return make(
            vkAllocateMemory, vkFreeMemory,
            {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type});
    }
    throw std::runtime_error("the device has no suitable memory");
}

Buffer Gpu::makeBuffer(size_t size, VkBufferUsageFlags usage) {
    const VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer,
                                 {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    const VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device_, buffer, memory, 0), "bind a buffer");
    void* mapped = nullptr;
    check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
    return {buffer, {static_cast<std::byte*>(mapped), size}};
}

Buffer Gpu::makeBuffer(std::span<const std::byte> content, VkBufferUsageFlags usage) {
    const Buffer buffer = makeBuffer(content.size(), usage);
    std::ranges::copy(content, buffer.bytes.begin());
    return buffer;
}

Image Gpu::makeImage(VkExtent2D size, VkFormat format, VkSampleCountFlagBits samples, VkImageUsageFlags usage) {
    const VkImage image = make(vkCreateImage, vkDestroyImage,
                               {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = format,
                                .extent = {size.width, size.height, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = samples,
                                .usage = usage});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device_, image, &needs);
    check(vkBindImageMemory(device_, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0), "bind an image");

    const bool depth = (usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
    const VkImageAspectFlags aspect = depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageSubresourceRange whole{.aspectMask = aspect, .levelCount = 1, .layerCount = 1};
    const VkImageView view = make(vkCreateImageView, vkDestroyImageView,
                                  {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = whole});
    return {image, view, whole};
}

void Gpu::run(const std::function<void(VkCommandBuffer)>& record) {
    const VkCommandBufferAllocateInfo one{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = commandPool_, .commandBufferCount = 1};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(device_, &one, &commands), "allocate commands");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "record commands");
    record(commands);
    const VkMemoryBarrier written{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &written, 0, nullptr, 0,
                         nullptr);
    check(vkEndCommandBuffer(commands), "record commands");

    const VkSubmitInfo submission{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue_, 1, &submission, VK_NULL_HANDLE), "submit commands");
    check(vkQueueWaitIdle(queue_), "run commands");
}
