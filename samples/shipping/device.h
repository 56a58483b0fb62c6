/* The part of Vulkan that does not depend on the shaders. It lasts as long as the program. */
#ifndef DEVICE_H
#define DEVICE_H

#include <shaderkiln/vulkan.h>
#include <vulkan/vulkan.h>

#include "scene.h"

typedef struct Device {
    VkDevice handle;
    KilnVkDevice functions;
    VkQueue queue;
    VkCommandBuffer commands;

    VkBuffer vertices;
    VkBuffer view;
    VkImageView pattern;
    VkSampler sampler;

    VkImage target;
    VkImageView target_view;
    VkBuffer readback;
    const Picture* picture; /* What `readback` holds. */
} Device;

/* The first call gives it the features that the variant needs. */
const Device* open_device(const KilnVariant* variant);

void check(VkResult result);
void begin_commands(const Device* gpu);
/* Also waits for them. */
void run_commands(const Device* gpu);
/* Waits for all that came before. */
void change_layout(const Device* gpu, VkImage image, VkImageLayout from, VkImageLayout to);

#endif
