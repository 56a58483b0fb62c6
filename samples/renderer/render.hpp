#pragma once

#include "program.hpp"

/// Waits for all that came before.
void changeLayout(VkCommandBuffer commands, const Image& image, VkImageLayout from, VkImageLayout to);

/// Clears new attachments, lets `draw` fill them, and returns the pixels.
Buffer render(Gpu& gpu, const Attachments& kinds, VkClearColorValue background,
              const std::function<void(VkCommandBuffer)>& draw);
