#include "tests/execution/objects.hpp"

namespace shaderkiln::tests {
namespace {

VkFormat formatNamed(const std::string& name) {
    const std::map<std::string, VkFormat> formats = {
        {"r32f", VK_FORMAT_R32_SFLOAT},      {"r32i", VK_FORMAT_R32_SINT},
        {"r32ui", VK_FORMAT_R32_UINT},       {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT},
        {"rgba8", VK_FORMAT_R8G8B8A8_UNORM}, {"rgba8i", VK_FORMAT_R8G8B8A8_SINT},
        {"depth", VK_FORMAT_D32_SFLOAT}};
    return formats.at(name);
}

VkSamplerCreateInfo samplerFor(const Resource& texture) {
    const VkFilter filter = texture.isFiltered ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = filter,
            .minFilter = filter,
            .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
            .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
            .compareEnable = texture.format == "depth" ? VK_TRUE : VK_FALSE,
            .compareOp = VK_COMPARE_OP_LESS};
}

VkResult createComputePipeline(VkDevice device, const VkComputePipelineCreateInfo* info,
                               const VkAllocationCallbacks* allocator, VkPipeline* pipeline) {
    return vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, info, allocator, pipeline);
}

}  // namespace

Objects::~Objects() {
    for (; !cleanUps_.empty(); cleanUps_.pop_back()) cleanUps_.back()();
}

VkDeviceMemory Objects::allocate(VkDeviceSize size) {
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    return make(vkAllocateMemory, vkFreeMemory,
                {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, size, Device::memoryType});
}

MappedBuffer Objects::buffer(size_t size) {
    constexpr VkBufferUsageFlags anyUse = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                          VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = anyUse});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, handle, &needs);
    VkDeviceMemory memory = allocate(needs.size);
    expectSuccess(vkBindBufferMemory(device_, handle, memory, 0), "binding a buffer's memory");
    void* mapped = nullptr;
    expectSuccess(vkMapMemory(device_, memory, 0, size, 0, &mapped), "mapping a buffer");
    const VkBufferDeviceAddressInfo address{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle};
    return {handle, vkGetBufferDeviceAddress(device_, &address), {static_cast<uint8_t*>(mapped), size}};
}

ImageAndSampler Objects::image(const Resource& resource) {
    const bool isTexture = resource.kind == Resource::Kind::Texture;
    const bool isArray = resource.size[2] != 0;
    const uint32_t layers = isArray ? resource.size[2] : 1;
    const VkFormat format = formatNamed(resource.format);
    const VkImageAspectFlags aspect =
        resource.format == "depth" ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageUsageFlags use = isTexture ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_STORAGE_BIT;

    ImageAndSampler image;
    image.whole = {.imageSubresource = {aspect, 0, 0, layers}, .imageExtent = {resource.size[0], resource.size[1], 1}};
    image.handle = make(vkCreateImage, vkDestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = format,
                         .extent = image.whole.imageExtent,
                         .mipLevels = 1,
                         .arrayLayers = layers,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = use | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_, image.handle, &needs);
    expectSuccess(vkBindImageMemory(device_, image.handle, allocate(needs.size), 0), "binding an image's memory");
    image.view = make(vkCreateImageView, vkDestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = image.handle,
                       .viewType = isArray ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                       .format = format,
                       .subresourceRange = {aspect, 0, 1, 0, layers}});
    if (isTexture) image.sampler = make(vkCreateSampler, vkDestroySampler, samplerFor(resource));
    return image;
}

VkPipeline Objects::pipeline(VkPipelineLayout layout, std::span<const uint32_t> module, const Script& script) {
    std::vector<VkSpecializationMapEntry> entries;
    Bytes values;
    for (const auto& [id, bytes] : script.specializations) {
        entries.push_back({id, static_cast<uint32_t>(values.size()), bytes.size()});
        values.insert(values.end(), bytes.begin(), bytes.end());
    }
    const VkSpecializationInfo specialization{static_cast<uint32_t>(entries.size()), entries.data(), values.size(),
                                              values.data()};
    VkShaderModule shader = make(vkCreateShaderModule, vkDestroyShaderModule,
                                 {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = module.size_bytes(),
                                  .pCode = module.data()});
    return make(createComputePipeline, vkDestroyPipeline,
                {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                 .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                           .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                           .module = shader,
                           .pName = "main",
                           .pSpecializationInfo = &specialization},
                 .layout = layout});
}

}  // namespace shaderkiln::tests
