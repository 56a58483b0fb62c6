// Has Vulkan's validation layer judge the requirements of every graphics and compute variant in a pack.
//
// Each gets a device with just the features and extensions that it reports, and a pipeline made through
// <shaderkiln/vulkan.h>. That must draw no error. Then each feature is left out in turn, which should draw one.

#include <shaderkiln/pack.h>
#include <shaderkiln/vulkan.h>
#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/lang/spirv_instructions.hpp"

namespace {

using namespace shaderkiln;

using Errors = std::vector<std::string>;
Errors errors;

/// The call that drew the error then does not reach the driver.
VKAPI_ATTR VkBool32 VKAPI_CALL collect(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                       VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                       const VkDebugUtilsMessengerCallbackDataEXT* message, void* /*context*/) {
    errors.push_back(std::string(message->pMessageIdName) + ": " + message->pMessage);
    return VK_TRUE;
}

/// The layer holds a device to the version of its instance.
VkPhysicalDevice physicalDeviceOf(uint32_t version) {
    static std::map<uint32_t, VkPhysicalDevice> devices;
    if (devices.contains(version)) return devices[version];
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extensions[] = {"VK_EXT_debug_utils", "VK_KHR_get_physical_device_properties2",
                                "VK_KHR_device_group_creation"};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = version};
    const VkInstanceCreateInfo info{
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 1, &layer, 3, extensions};
    const VkDebugUtilsMessengerCreateInfoEXT listening{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                       .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                       .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                       .pfnUserCallback = collect};
    VkInstance instance{};
    VkDebugUtilsMessengerEXT messenger{};
    if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS) {
        std::puts("cannot start Vulkan with its validation layer");
        std::exit(2);
    }
    reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &listening, nullptr, &messenger);
    uint32_t count = 1;
    vkEnumeratePhysicalDevices(instance, &count, &devices[version]);
    return devices[version];
}

/// Null if the driver lacks something. Most variants need the same, so devices are kept.
VkDevice deviceFor(const KilnVariant& variant) {
    KilnVkNeeds needs{};
    kiln_vk_add_needs(&needs, &variant);
    std::string key = std::to_string(needs.api_version);
    for (const KilnFeature* feature : std::span(needs.features, needs.feature_count)) key += feature->name;
    for (const char* extension : std::span(needs.extensions, needs.extension_count)) key += extension;
    static std::map<std::string, std::pair<VkDevice, Errors>> devices;
    const auto [known, isNew] = devices.try_emplace(key);
    if (isNew) {
        const VkPhysicalDevice physical = physicalDeviceOf(needs.api_version);
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(physical, &properties);
        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{
            .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
        VkDeviceCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
        kiln_vk_enable(&needs, &info);
        if (properties.apiVersion >= needs.api_version) vkCreateDevice(physical, &info, nullptr, &known->second.first);
        known->second.second = errors;
    }
    errors = known->second.second;
    return known->second.first;
}

uint32_t limitOf(const KilnVariant& variant, std::string_view name) {
    for (const KilnLimit& limit : std::span(variant.requirements.limits, variant.requirements.limit_count)) {
        if (limit.name == name) return limit.value;
    }
    return 0;
}

/// Reflection does not say which primitives a geometry shader takes.
VkPrimitiveTopology topologyOf(const KilnVariant& variant) {
    for (const KilnModule& module : std::span(variant.modules, variant.module_count)) {
        if (module.stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        for (const spv::InstructionWords instruction : spv::Instructions({module.code, module.code_size / 4})) {
            if (instruction.op() != spv::Op::ExecutionMode) continue;
            switch (static_cast<spv::ExecutionMode>(instruction.operands()[1])) {
                case spv::ExecutionMode::InputPoints: return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
                case spv::ExecutionMode::InputLines: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
                case spv::ExecutionMode::InputLinesAdjacency: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
                case spv::ExecutionMode::InputTrianglesAdjacency:
                    return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
                default: break;
            }
        }
    }
    return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

/// With input attachments enough for any shader, and colour attachments that are all unused.
VkRenderPass createRenderPass(VkDevice device, uint32_t colourCount) {
    const VkAttachmentDescription input{.format = VK_FORMAT_R8G8B8A8_UNORM,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const std::vector<VkAttachmentReference> inputs(8, {0, VK_IMAGE_LAYOUT_GENERAL});
    const std::vector<VkAttachmentReference> colours(colourCount, {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL});
    const VkSubpassDescription subpass{
        0, VK_PIPELINE_BIND_POINT_GRAPHICS, 8, inputs.data(), colourCount, colours.data()};
    const VkRenderPassCreateInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &input, 1, &subpass};
    VkRenderPass pass{};
    vkCreateRenderPass(device, &info, nullptr, &pass);
    return pass;
}

VkPipeline createGraphics(VkDevice device, const KilnVariant& variant, const KilnVkStages& stages,
                          VkPipelineLayout layout) {
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (const KilnVertexInput& input : std::span(variant.vertex_inputs, variant.vertex_input_count))
        attributes.push_back({input.location, 0, static_cast<VkFormat>(input.format), 0});
    const VkVertexInputBindingDescription vertex{.stride = 32};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     nullptr,
                                                     0,
                                                     1,
                                                     &vertex,
                                                     static_cast<uint32_t>(attributes.size()),
                                                     attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                          nullptr, 0, topologyOf(variant)};
    const VkPipelineTessellationStateCreateInfo patches{VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                                                        nullptr, 0, 3};
    const VkViewport view{0, 0, 1, 1, 0, 1};
    const VkRect2D area{{}, {1, 1}};
    const VkPipelineViewportStateCreateInfo viewport{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &view, 1, &area};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = stages.stages[stages.stage_count - 1].stage != VK_SHADER_STAGE_FRAGMENT_BIT,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                           nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
    const uint32_t colourCount = limitOf(variant, "maxFragmentOutputAttachments");
    const std::vector<VkPipelineColorBlendAttachmentState> colours(colourCount);
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colourCount,
        .pAttachments = colours.data()};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            nullptr,
                                            0,
                                            stages.stage_count,
                                            stages.stages,
                                            &input,
                                            &assembly,
                                            &patches,
                                            &viewport,
                                            &rasterization,
                                            &multisample,
                                            nullptr,
                                            &blending,
                                            nullptr,
                                            layout,
                                            createRenderPass(device, colourCount)};
    VkPipeline pipeline{};
    vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
    vkDestroyRenderPass(device, info.renderPass, nullptr);
    return pipeline;
}

void pushAllConstants(const KilnVkDevice& device, const KilnVkLayout& layout) {
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands{};
    vkCreateCommandPool(device.handle, &pool, nullptr, &one.commandPool);
    vkAllocateCommandBuffers(device.handle, &one, &commands);
    vkBeginCommandBuffer(commands, &begin);
    const std::vector<char> zeros(4096);
    kiln_vk_push(&device, commands, &layout, zeros.data(), zeros.size());
    vkEndCommandBuffer(commands);
    vkDestroyCommandPool(device.handle, one.commandPool, nullptr);
}

/// Nothing if the driver cannot make such a device.
std::optional<Errors> judge(const KilnVariant& variant) {
    errors.clear();
    const VkDevice handle = deviceFor(variant);
    if (handle == nullptr) return errors.empty() ? std::nullopt : std::optional(errors);
    const KilnVkDevice device = kiln_vk_device(handle, vkGetDeviceProcAddr);
    const KilnVkLayoutOptions options{.runtime_array_size = 16};
    KilnVkLayout layout{};
    KilnVkStages stages{};
    VkPipeline pipeline{};
    if (kiln_vk_create_layout(&device, &variant, &options, &layout) == VK_SUCCESS &&
        kiln_vk_create_stages(&device, &variant, &stages) == VK_SUCCESS) {
        const VkComputePipelineCreateInfo compute{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                                  stages.stages[0], layout.handle};
        if (compute.stage.stage == VK_SHADER_STAGE_COMPUTE_BIT) {
            vkCreateComputePipelines(handle, VK_NULL_HANDLE, 1, &compute, nullptr, &pipeline);
        } else {
            pipeline = createGraphics(handle, variant, stages, layout.handle);
        }
        pushAllConstants(device, layout);
    }
    if (pipeline == VK_NULL_HANDLE && errors.empty()) errors.emplace_back("no pipeline was made");
    vkDestroyPipeline(handle, pipeline, nullptr);
    kiln_vk_destroy_stages(&device, &stages);
    kiln_vk_destroy_layout(&device, &layout);
    return errors;
}

/// Returns whether there was no error.
bool sweep(const std::string& name, const KilnVariant& variant) {
    constexpr uint32_t firstStages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_COMPUTE_BIT |
                                     VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    const bool isPipeline = (variant.modules[0].stage & firstStages) != 0;
    const std::optional<Errors> found = isPipeline ? judge(variant) : std::nullopt;
    if (!found) std::printf("%s %s\n", isPipeline ? "unsupported" : "skipped", name.c_str());
    for (const std::string& error : found.value_or(Errors())) std::printf("ERROR %s %s\n", name.c_str(), error.c_str());
    if (!found || !found->empty()) return !found;

    std::printf("valid %s\n", name.c_str());
    const std::span<const KilnFeature> features(variant.requirements.features, variant.requirements.feature_count);
    for (const KilnFeature& omitted : features) {
        std::vector<KilnFeature> others(features.begin(), features.end());
        std::erase_if(others, [&](const KilnFeature& feature) { return feature.name == omitted.name; });
        KilnVariant poorer = variant;
        poorer.requirements.features = others.data();
        poorer.requirements.feature_count = others.size();
        std::printf("%s %s %s\n", judge(poorer).value_or(Errors()).empty() ? "unnoticed" : "needed", omitted.name,
                    name.c_str());
    }
    return true;
}

}  // namespace

int main(int argc, char** argv) {
    KilnPack* pack = nullptr;
    if (argc < 2 || kiln_open_file(argv[1], &pack) != KILN_OK) {
        std::puts("usage: pipeline_sweep PACK [NUMBER OF THE FIRST PROGRAM]");
        return 2;
    }
    // Otherwise the layer says a thing only ten times, and does not look at a module that has passed on another device.
    setenv("VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT", "false", 1);
    setenv("VK_KHRONOS_VALIDATION_CHECK_SHADERS_CACHING", "false", 1);
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    bool succeeded = true;
    const KilnProgram* program = nullptr;
    for (size_t index = argc > 2 ? std::stoul(argv[2]) : 0; kiln_program_at(pack, index, &program) == KILN_OK;
         ++index) {
        const KilnVariant* variant = nullptr;
        for (size_t at = 0; kiln_variant_at(pack, program->name, at, &variant) == KILN_OK; ++at) {
            succeeded &= sweep(std::string(program->name) + '#' + std::to_string(at), *variant);
            kiln_release(variant);
        }
        kiln_release(program);
    }
    // The devices are left to the end of the process, and the layer's destructors would object.
    std::_Exit(succeeded ? 0 : 1);
}
