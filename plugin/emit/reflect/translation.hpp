#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace shaderkiln {

enum class SlotKind : uint8_t {
    UniformBuffer,
    StorageBuffer,
    /// Direct3D binds a buffer that is only read like a texture.
    ReadOnlyBuffer,
    Texture,
    Sampler,
    /// OpenGL's texture units.
    CombinedSampler,
    Image,
    PushConstants,
    /// Direct3D has no `gl_NumWorkGroups`, and Metal no length of a buffer. The engine supplies them in buffers.
    WorkgroupCounts,
    BufferSizes,
    /// Outside Vulkan and Metal, the indices of vertices and instances may lack the draw's first ones.
    DrawBases,
    /// Metal does atomic operations on an image through the buffer that holds it.
    ImageAtomics,
};

inline constexpr auto slotKindNames = std::to_array<std::string_view>({
    "uniform_buffer",
    "storage_buffer",
    "read_only_buffer",
    "texture",
    "sampler",
    "combined_sampler",
    "image",
    "push_constants",
    "workgroup_counts",
    "buffer_sizes",
    "draw_bases",
    "image_atomics",
});

/// Where Vulkan would have a resource.
struct DescriptorPlace {
    static constexpr uint32_t none = UINT32_MAX;

    uint32_t set = none;
    uint32_t binding = none;

    auto operator<=>(const DescriptorPlace&) const = default;
};

/// Where a translated shader expects a resource.
struct ReflectedSlot {
    std::string name;
    SlotKind kind = SlotKind::UniformBuffer;
    uint32_t slot = 0;
    uint32_t count = 1;
    DescriptorPlace place;
    /// Of a combined sampler, unless the shader only fetches from the texture.
    DescriptorPlace sampler;

    static auto fields(auto& self) {
        auto& [title, sort, first, number, resource, partner] = self;
        return std::tie(title, sort, first, number, resource, partner);
    }
};

struct ReflectedTranslation {
    std::string language;
    uint32_t version = 0;
    std::string entryPoint;
    std::vector<ReflectedSlot> slots;

    static auto fields(auto& self) {
        auto& [word, form, entry, resources] = self;
        return std::tie(word, form, entry, resources);
    }
};

}  // namespace shaderkiln
