/* Turns a variant into what Vulkan wants: the features to enable, the layouts, and the stages of a pipeline.
 *
 * This header is C99, and all there is: nothing needs to be linked. It calls Vulkan only through the pointers that it
 * is given, so any loader will do. With volk, include volk.h first. It serves variants from a pack and from embedded C,
 * and through KilnVariantView those of embedded C++. Nothing is allocated. A variant that has more of something than
 * there is room for gives VK_ERROR_TOO_MANY_OBJECTS; each KILN_VK_MOST_... may be defined before this is included. */
#ifndef SHADERKILN_VULKAN_H
#define SHADERKILN_VULKAN_H

#include <shaderkiln/variant.h>
#include <string.h>

#ifndef VK_VERSION_1_0
#include <vulkan/vulkan_core.h>
#endif

/* NOLINTBEGIN(modernize-use-nullptr): C99 has only NULL. */

#ifndef KILN_VK_MOST_SETS
#define KILN_VK_MOST_SETS 32
#endif
#ifndef KILN_VK_MOST_BINDINGS
#define KILN_VK_MOST_BINDINGS 256 /* In one set. */
#endif
#ifndef KILN_VK_MOST_MODULES
#define KILN_VK_MOST_MODULES 64
#endif
#ifndef KILN_VK_MOST_CONSTANTS
#define KILN_VK_MOST_CONSTANTS 64
#endif
#ifndef KILN_VK_MOST_NEEDS
#define KILN_VK_MOST_NEEDS 128 /* Features, and extensions. */
#endif

/* The device */

/* Any structure of features: they all have this shape. */
typedef struct KilnVkFeatureBlock {
    uint32_t type;
    void* next;
    VkBool32 enabled[64];
} KilnVkFeatureBlock;

/* What some variants need together. Start with zeros. It points into the variants, which must last as long. */
typedef struct KilnVkNeeds {
    uint32_t api_version; /* The least that VkApplicationInfo and the device must have. */
    const KilnFeature* features[KILN_VK_MOST_NEEDS];
    uint32_t feature_count;
    const char* extensions[KILN_VK_MOST_NEEDS];
    uint32_t extension_count;

    /* What kiln_vk_enable has the VkDeviceCreateInfo point to. */
    VkPhysicalDeviceFeatures basic;
    KilnVkFeatureBlock blocks[KILN_VK_MOST_NEEDS];
    uint32_t block_count;
} KilnVkNeeds;

static inline VkResult kiln_vk_add_extension(KilnVkNeeds* needs, const char* name) {
    for (uint32_t i = 0; i < needs->extension_count; ++i) {
        if (strcmp(needs->extensions[i], name) == 0) return VK_SUCCESS;
    }
    if (needs->extension_count == KILN_VK_MOST_NEEDS) return VK_ERROR_TOO_MANY_OBJECTS;
    needs->extensions[needs->extension_count++] = name;
    return VK_SUCCESS;
}

static inline VkResult kiln_vk_add_feature(KilnVkNeeds* needs, const KilnFeature* feature) {
    for (uint32_t i = 0; i < needs->feature_count; ++i) {
        const KilnFeature* known = needs->features[i];
        if (known->structure_type == feature->structure_type && known->index == feature->index) return VK_SUCCESS;
    }
    if (needs->feature_count == KILN_VK_MOST_NEEDS) return VK_ERROR_TOO_MANY_OBJECTS;
    needs->features[needs->feature_count++] = feature;
    return VK_SUCCESS;
}

/* Gives VK_ERROR_INITIALIZATION_FAILED for a variant without requirements: one for OpenGL, or from a pack of format 1.
 */
static inline VkResult kiln_vk_add_needs(KilnVkNeeds* needs, const KilnVariant* variant) {
    const KilnRequirements* own = &variant->requirements;
    VkResult result = own->api_version != 0 ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED;
    if (own->api_version > needs->api_version) needs->api_version = own->api_version;
    for (size_t i = 0; i < own->feature_count && result == VK_SUCCESS; ++i)
        result = kiln_vk_add_feature(needs, &own->features[i]);
    for (size_t i = 0; i < own->extension_count && result == VK_SUCCESS; ++i)
        result = kiln_vk_add_extension(needs, own->extensions[i].name);
    return result;
}

/* The members after sType and pNext of that structure in the chain, or NULL. */
static inline VkBool32* kiln_vk_find_features(const VkDeviceCreateInfo* info, uint32_t type) {
    for (char* link = (char*)info->pNext; link != NULL;) {
        uint32_t own;
        memcpy(&own, link, sizeof own);
        if (own == type) return (VkBool32*)(void*)(link + offsetof(KilnVkFeatureBlock, enabled));
        memcpy(&link, link + offsetof(KilnVkFeatureBlock, next), sizeof link);
    }
    return NULL;
}

static inline VkBool32* kiln_vk_link_features(KilnVkNeeds* needs, VkDeviceCreateInfo* info, uint32_t type) {
    VkBool32* known = kiln_vk_find_features(info, type);
    if (known != NULL) return known;
    KilnVkFeatureBlock* block = &needs->blocks[needs->block_count++];
    memset(block, 0, sizeof *block);
    block->type = type;
    block->next = (void*)info->pNext;
    info->pNext = block;
    return block->enabled;
}

/* Adds the needs to the application's own features and extensions in `info`, which then points into `needs`. Where its
 * chain has the structure for a feature already, the feature is set there, so those structures must not be const. */
static inline VkResult kiln_vk_enable(KilnVkNeeds* needs, VkDeviceCreateInfo* info) {
    for (uint32_t i = 0; i < info->enabledExtensionCount; ++i) {
        if (kiln_vk_add_extension(needs, info->ppEnabledExtensionNames[i]) != VK_SUCCESS)
            return VK_ERROR_TOO_MANY_OBJECTS;
    }
    info->ppEnabledExtensionNames = needs->extensions;
    info->enabledExtensionCount = needs->extension_count;

    VkBool32* basic = kiln_vk_find_features(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    if (basic == NULL) {
        if (info->pEnabledFeatures != NULL) needs->basic = *info->pEnabledFeatures;
        info->pEnabledFeatures = &needs->basic;
        basic = (VkBool32*)(void*)&needs->basic;
    }
    /* VkPhysicalDeviceVulkan12Features must not be in a chain with the structures that it replaces, so it is used only
     * if it is there, or has a feature that no other has. The same goes for those of the other versions. */
    needs->block_count = 0;
    for (uint32_t i = 0; i < needs->feature_count; ++i) {
        const uint32_t type = needs->features[i]->structure_type;
        if (type != 0 && type == needs->features[i]->core_structure_type) kiln_vk_link_features(needs, info, type);
    }
    for (uint32_t i = 0; i < needs->feature_count; ++i) {
        const KilnFeature* feature = needs->features[i];
        const uint32_t core = feature->core_structure_type;
        if (feature->structure_type == 0) {
            basic[feature->index] = VK_TRUE;
        } else if (core != 0 && kiln_vk_find_features(info, core) != NULL) {
            kiln_vk_find_features(info, core)[feature->core_index] = VK_TRUE;
        } else {
            kiln_vk_link_features(needs, info, feature->structure_type)[feature->index] = VK_TRUE;
        }
    }
    return VK_SUCCESS;
}

typedef struct KilnVkDevice {
    VkDevice handle;
    const VkAllocationCallbacks* allocator;
    PFN_vkCreateDescriptorSetLayout create_set_layout;
    PFN_vkDestroyDescriptorSetLayout destroy_set_layout;
    PFN_vkCreatePipelineLayout create_pipeline_layout;
    PFN_vkDestroyPipelineLayout destroy_pipeline_layout;
    PFN_vkCreateShaderModule create_module;
    PFN_vkDestroyShaderModule destroy_module;
    PFN_vkCmdPushConstants push_constants;
} KilnVkDevice;

/* `find` is vkGetDeviceProcAddr. */
static inline KilnVkDevice kiln_vk_device(VkDevice handle, PFN_vkGetDeviceProcAddr find) {
    KilnVkDevice device;
    device.handle = handle;
    device.allocator = NULL;
    device.create_set_layout = (PFN_vkCreateDescriptorSetLayout)find(handle, "vkCreateDescriptorSetLayout");
    device.destroy_set_layout = (PFN_vkDestroyDescriptorSetLayout)find(handle, "vkDestroyDescriptorSetLayout");
    device.create_pipeline_layout = (PFN_vkCreatePipelineLayout)find(handle, "vkCreatePipelineLayout");
    device.destroy_pipeline_layout = (PFN_vkDestroyPipelineLayout)find(handle, "vkDestroyPipelineLayout");
    device.create_module = (PFN_vkCreateShaderModule)find(handle, "vkCreateShaderModule");
    device.destroy_module = (PFN_vkDestroyShaderModule)find(handle, "vkDestroyShaderModule");
    device.push_constants = (PFN_vkCmdPushConstants)find(handle, "vkCmdPushConstants");
    return device;
}

/* Layouts */

/* What the shaders cannot say. Zeros and NULL will do for most variants. */
typedef struct KilnVkLayoutOptions {
    /* The size of each array of descriptors that the shaders leave open. Such an array is refused without it. */
    uint32_t runtime_array_size;
    /* Their VkDescriptorBindingFlags. The application enables the features that these take. */
    VkFlags runtime_array_flags;
    /* Unless its size is 0, the one range in place of the variant's. See kiln_vk_cover_push_constants. */
    VkPushConstantRange push_constants;
    /* May change a set's binding before it is created: to give it samplers, a dynamic offset or a specialized count. */
    void (*adjust)(void* context, const KilnBinding* declared, VkDescriptorSetLayoutBinding* binding);
    void* context;
} KilnVkLayoutOptions;

typedef struct KilnVkLayout {
    VkPipelineLayout handle;
    VkDescriptorSetLayout sets[KILN_VK_MOST_SETS]; /* By number. One that the variant skips is empty. */
    uint32_t set_count;
    VkPushConstantRange push_constants[16]; /* There are fewer stages. */
    uint32_t push_constant_count;
    /* For a pool that holds one of each set. */
    VkDescriptorPoolSize pool_sizes[16];
    uint32_t pool_size_count;
} KilnVkLayout;

/* A set stays bound from one pipeline to the next only if their push constant ranges are the same. Widen a range of
 * zeros by each variant, and give it to all their layouts. */
static inline void kiln_vk_cover_push_constants(VkPushConstantRange* range, const KilnVariant* variant) {
    for (size_t i = 0; i < variant->push_constant_count; ++i) {
        const KilnPushConstantRange* own = &variant->push_constants[i];
        range->stageFlags |= own->stages;
        if (own->offset + own->size > range->offset + range->size)
            range->size = own->offset + own->size - range->offset;
    }
}

static inline void kiln_vk_destroy_layout(const KilnVkDevice* device, KilnVkLayout* layout) {
    device->destroy_pipeline_layout(device->handle, layout->handle, device->allocator);
    for (uint32_t i = 0; i < layout->set_count; ++i)
        device->destroy_set_layout(device->handle, layout->sets[i], device->allocator);
    memset(layout, 0, sizeof *layout);
}

static inline VkResult kiln_vk_count_descriptors(KilnVkLayout* layout, const VkDescriptorSetLayoutBinding* binding) {
    uint32_t i = 0;
    while (i < layout->pool_size_count && layout->pool_sizes[i].type != binding->descriptorType) ++i;
    if (i == sizeof layout->pool_sizes / sizeof *layout->pool_sizes) return VK_ERROR_TOO_MANY_OBJECTS;
    if (i == layout->pool_size_count) layout->pool_sizes[layout->pool_size_count++].type = binding->descriptorType;
    layout->pool_sizes[i].descriptorCount += binding->descriptorCount;
    return VK_SUCCESS;
}

/* Creates the layout of the set `layout->set_count`. */
static inline VkResult kiln_vk_add_set(const KilnVkDevice* device, const KilnVariant* variant,
                                       const KilnVkLayoutOptions* options, KilnVkLayout* layout) {
    /* The types that a mutable descriptor can be asked to have, by their numbers. */
    enum { TYPE_COUNT = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1 };
    VkDescriptorSetLayoutBinding bindings[KILN_VK_MOST_BINDINGS];
    VkDescriptorBindingFlags flags[KILN_VK_MOST_BINDINGS];
    VkDescriptorType types[KILN_VK_MOST_BINDINGS][TYPE_COUNT + 1];
    VkMutableDescriptorTypeListEXT type_lists[KILN_VK_MOST_BINDINGS];
    VkFlags all_flags = 0;
    int has_mutable = 0;
    uint32_t count = 0;
    for (size_t i = 0; i < variant->binding_count; ++i) {
        const KilnBinding* declared = &variant->bindings[i];
        if (declared->set != layout->set_count) continue;
        if (count == KILN_VK_MOST_BINDINGS) return VK_ERROR_TOO_MANY_OBJECTS;
        const VkDescriptorSetLayoutBinding binding = {
            declared->binding, (VkDescriptorType)declared->descriptor_type,
            declared->count != 0 ? declared->count : options->runtime_array_size, declared->stages, NULL};
        bindings[count] = binding;
        if (options->adjust != NULL) options->adjust(options->context, declared, &bindings[count]);
        if (bindings[count].descriptorCount == 0) return VK_ERROR_INITIALIZATION_FAILED;
        if (kiln_vk_count_descriptors(layout, &bindings[count]) != VK_SUCCESS) return VK_ERROR_TOO_MANY_OBJECTS;
        all_flags |= flags[count] = declared->count == 0 ? options->runtime_array_flags : 0;

        uint32_t type_count = 0;
        for (size_t j = 0; j < variant->mutable_type_count && type_count <= TYPE_COUNT; ++j) {
            const KilnMutableType* type = &variant->mutable_types[j];
            if (type->set == declared->set && type->binding == declared->binding)
                types[count][type_count++] = (VkDescriptorType)type->descriptor_type;
        }
        type_lists[count].descriptorTypeCount = type_count;
        type_lists[count].pDescriptorTypes = types[count];
        has_mutable |= type_count != 0;
        ++count;
    }

    const VkMutableDescriptorTypeCreateInfoEXT mutables = {VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT,
                                                           NULL, count, type_lists};
    const void* rest = has_mutable ? &mutables : NULL;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flagged = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, rest, count, flags};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            all_flags != 0 ? &flagged : rest, 0, count, count != 0 ? bindings : NULL};
    if (all_flags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT)
        info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
    const VkResult result =
        device->create_set_layout(device->handle, &info, device->allocator, &layout->sets[layout->set_count]);
    if (result == VK_SUCCESS) ++layout->set_count;
    return result;
}

/* `options` may be NULL. After a failure there is nothing to destroy. */
static inline VkResult kiln_vk_create_layout(const KilnVkDevice* device, const KilnVariant* variant,
                                             const KilnVkLayoutOptions* options, KilnVkLayout* layout) {
    const KilnVkLayoutOptions none = {0, 0, {0, 0, 0}, NULL, NULL};
    const uint32_t last_set = variant->binding_count != 0 ? variant->bindings[variant->binding_count - 1].set : 0;
    memset(layout, 0, sizeof *layout);
    if (last_set >= KILN_VK_MOST_SETS || variant->push_constant_count > 16) return VK_ERROR_TOO_MANY_OBJECTS;
    if (options == NULL) options = &none;

    if (options->push_constants.size != 0)
        layout->push_constants[layout->push_constant_count++] = options->push_constants;
    for (size_t i = 0; i < variant->push_constant_count && options->push_constants.size == 0; ++i) {
        const KilnPushConstantRange* own = &variant->push_constants[i];
        const VkPushConstantRange range = {own->stages, own->offset, own->size};
        layout->push_constants[layout->push_constant_count++] = range;
    }
    VkResult result = VK_SUCCESS;
    while (result == VK_SUCCESS && variant->binding_count != 0 && layout->set_count <= last_set)
        result = kiln_vk_add_set(device, variant, options, layout);
    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             NULL,
                                             0,
                                             layout->set_count,
                                             layout->sets,
                                             layout->push_constant_count,
                                             layout->push_constants};
    VkPipelineLayout handle = VK_NULL_HANDLE;
    if (result == VK_SUCCESS)
        result = device->create_pipeline_layout(device->handle, &info, device->allocator, &handle);
    if (result == VK_SUCCESS) {
        layout->handle = handle;
    } else {
        kiln_vk_destroy_layout(device, layout);
    }
    return result;
}

/* Pushes a generated structure: each of its bytes to the stages that have it in their range. */
static inline void kiln_vk_push(const KilnVkDevice* device, VkCommandBuffer commands, const KilnVkLayout* layout,
                                const void* block, size_t size) {
    for (uint32_t i = 0; i < layout->push_constant_count; ++i) {
        const VkPushConstantRange* range = &layout->push_constants[i];
        if (range->offset >= size) continue;
        const uint32_t length = size - range->offset < range->size ? (uint32_t)size - range->offset : range->size;
        device->push_constants(commands, layout->handle, range->stageFlags, range->offset, length,
                               (const char*)block + range->offset);
    }
}

/* Stages */

/* It points into itself and into the variant, so neither may move until the pipeline is created. */
typedef struct KilnVkStages {
    VkPipelineShaderStageCreateInfo stages[KILN_VK_MOST_MODULES]; /* In pipeline order. */
    uint32_t stage_count;

    const KilnVariant* variant;
    VkSpecializationInfo specialization;
    VkSpecializationMapEntry entries[KILN_VK_MOST_CONSTANTS];
    uint64_t values[KILN_VK_MOST_CONSTANTS];
} KilnVkStages;

/* The pipeline does not need them once it is created. */
static inline void kiln_vk_destroy_stages(const KilnVkDevice* device, KilnVkStages* stages) {
    while (stages->stage_count != 0)
        device->destroy_module(device->handle, stages->stages[--stages->stage_count].module, device->allocator);
}

/* After a failure there is nothing to destroy. */
static inline VkResult kiln_vk_create_stages(const KilnVkDevice* device, const KilnVariant* variant,
                                             KilnVkStages* stages) {
    memset(stages, 0, sizeof *stages);
    if (variant->module_count > KILN_VK_MOST_MODULES) return VK_ERROR_TOO_MANY_OBJECTS;
    stages->variant = variant;
    stages->specialization.pMapEntries = stages->entries;
    stages->specialization.pData = stages->values;
    for (; stages->stage_count < variant->module_count; ++stages->stage_count) {
        const KilnModule* own = &variant->modules[stages->stage_count];
        const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, own->code_size,
                                               own->code};
        VkPipelineShaderStageCreateInfo* stage = &stages->stages[stages->stage_count];
        stage->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
        stage->stage = (VkShaderStageFlagBits)own->stage;
        stage->pName = variant->entry_point;
        const VkResult result = device->create_module(device->handle, &code, device->allocator, &stage->module);
        if (result == VK_SUCCESS) continue;
        kiln_vk_destroy_stages(device, stages);
        return result;
    }
    return VK_SUCCESS;
}

/* Gives a specialization constant or a workgroup's size a value, in every stage. A bool is a VkBool32. A size that is
 * not the constant's gives VK_ERROR_INITIALIZATION_FAILED. */
static inline VkResult kiln_vk_specialize(KilnVkStages* stages, uint32_t id, const void* value, size_t size) {
    VkSpecializationInfo* info = &stages->specialization;
    if (size > sizeof *stages->values) return VK_ERROR_INITIALIZATION_FAILED;
    for (size_t i = 0; i < stages->variant->constant_count; ++i) {
        const KilnConstant* constant = &stages->variant->constants[i];
        if (constant->id == id && constant->size != size) return VK_ERROR_INITIALIZATION_FAILED;
    }
    uint32_t at = 0;
    while (at < info->mapEntryCount && stages->entries[at].constantID != id) ++at;
    if (at == KILN_VK_MOST_CONSTANTS) return VK_ERROR_TOO_MANY_OBJECTS;
    if (at == info->mapEntryCount) info->dataSize = ++info->mapEntryCount * sizeof *stages->values;
    const VkSpecializationMapEntry entry = {id, (uint32_t)(at * sizeof *stages->values), size};
    stages->entries[at] = entry;
    memcpy(&stages->values[at], value, size);
    for (uint32_t i = 0; i < stages->stage_count; ++i) stages->stages[i].pSpecializationInfo = info;
    return VK_SUCCESS;
}

#ifdef __cplusplus

#include <vector>

/* A variant of embedded C++ as the functions above take it. Its name, macros and translations are left out. */
class KilnVariantView {
public:
    template <typename Variant>
    explicit KilnVariantView(const Variant& variant) {
        for (const auto& own : variant.modules) {
            modules_.push_back({own.stage, own.source, own.code, own.codeSize, {}, nullptr, 0});
            memcpy(&modules_.back().workgroup, &own.workgroup, sizeof own.workgroup);
        }
        view_.name = "";
        view_.modules = modules_.data();
        view_.module_count = modules_.size();
        view_.entry_point = variant.entryPoint;
        view_.layout_hash = variant.layoutHash;
        copy(variant.bindings, bindings_, view_.bindings, view_.binding_count);
        copy(variant.pushConstants, ranges_, view_.push_constants, view_.push_constant_count);
        copy(variant.vertexInputs, inputs_, view_.vertex_inputs, view_.vertex_input_count);
        copy(variant.constants, constants_, view_.constants, view_.constant_count);
        copy(variant.mutableTypes, types_, view_.mutable_types, view_.mutable_type_count);
        KilnRequirements& needs = view_.requirements;
        needs.api_version = variant.requirements.apiVersion;
        copy(variant.requirements.features, features_, needs.features, needs.feature_count);
        copy(variant.requirements.extensions, extensions_, needs.extensions, needs.extension_count);
        copy(variant.requirements.limits, limits_, needs.limits, needs.limit_count);
    }
    KilnVariantView(const KilnVariantView&) = delete;
    KilnVariantView& operator=(const KilnVariantView&) = delete;
    KilnVariantView(KilnVariantView&&) = default;

    const KilnVariant* get() const { return &view_; }

private:
    /* These items have the same members in both languages. */
    template <typename List, typename Item>
    static void copy(const List& list, std::vector<Item>& items, const Item*& first, size_t& count) {
        static_assert(sizeof list[0] == sizeof(Item), "the generated header is from another version of Shaderkiln");
        items.resize(count = list.size());
        if (count != 0) memcpy(items.data(), list.begin(), count * sizeof(Item));
        first = items.data();
    }

    KilnVariant view_{};
    std::vector<KilnModule> modules_;
    std::vector<KilnBinding> bindings_;
    std::vector<KilnPushConstantRange> ranges_;
    std::vector<KilnVertexInput> inputs_;
    std::vector<KilnConstant> constants_;
    std::vector<KilnMutableType> types_;
    std::vector<KilnFeature> features_;
    std::vector<KilnExtension> extensions_;
    std::vector<KilnLimit> limits_;
};

#endif

/* NOLINTEND(modernize-use-nullptr) */

#endif
