#pragma once

#include <vector>

#include "gpu.hpp"

/// How many pixels there are of each brightness, from dark to light.
using Histogram = std::vector<uint32_t>;

Histogram measureOnGpu(Gpu& gpu, const Buffer& pixels);
Histogram measureOnCpu(std::span<const std::byte> pixels);
