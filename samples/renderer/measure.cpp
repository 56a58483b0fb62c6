#include "measure.hpp"

#include <cstring>
#include <shaders/histogram.hpp>

#include "program.hpp"

namespace {

namespace histogram = shaders::histogram;

constexpr size_t binCount = std::extent_v<decltype(histogram::blocks::histogram::bins)>;
constexpr uint32_t workgroups = 32;

}  // namespace

Histogram measureOnGpu(Gpu& gpu, const Buffer& pixels) {
    Histogram bins(binCount);
    const Buffer counts = gpu.makeBuffer(std::as_bytes(std::span(bins)), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    const Program program(gpu, KilnVariantView(histogram::variants[0]).get());
    const std::vector<VkDescriptorSet> sets = program.allocateSets();
    attach(gpu, sets, histogram::bindings::picture, pixels);
    attach(gpu, sets, histogram::bindings::histogram, counts);
    gpu.run([&](VkCommandBuffer commands) {
        program.bind(commands);
        program.bindSets(commands, sets);
        vkCmdDispatch(commands, workgroups, 1, 1);
    });
    std::memcpy(bins.data(), counts.bytes.data(), counts.bytes.size());
    return bins;
}

Histogram measureOnCpu(std::span<const std::byte> pixels) {
    Histogram bins(binCount);
    for (size_t at = 0; at < pixels.size(); at += 4) {
        const auto channel = [&](size_t index) { return std::to_integer<size_t>(pixels[at + index]); };
        const size_t luma = (54 * channel(0) + 183 * channel(1) + 19 * channel(2)) >> 8;
        ++bins[luma * binCount / 256];
    }
    return bins;
}
