#pragma once

#include "gpu.hpp"

/// Draws spheres on a floor. The result has four bytes of sRGB and alpha for each pixel, from the top left.
Buffer drawScene(Gpu& gpu, VkExtent2D size, bool shadows);
