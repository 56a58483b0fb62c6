#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "compiler/lang/stage.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"

/// The numbers behind Vulkan's enumerators, so that neither we nor the generated code need Vulkan's headers.
namespace shaderkiln {

constexpr uint32_t vulkanApiVersion(uint32_t minor) {
    return 1U << 22U | minor << 12U;
}

constexpr uint32_t vulkanStageFlags(StageSet stages) {
    constexpr std::array<uint32_t, stageCount> bits = {0x1,  0x2,   0x4,    0x8,   0x40,  0x80,  0x10,
                                                       0x20, 0x100, 0x1000, 0x200, 0x400, 0x800, 0x2000};
    uint32_t flags = 0;
    for (; !stages.empty(); stages.remove(stages.first())) flags |= bits[indexOf(stages.first())];
    return flags;
}

/// `VK_DESCRIPTOR_TYPE_MAX_ENUM` for what Vulkan does not have, such as OpenGL's atomic counters.
constexpr uint32_t vulkanDescriptorType(std::string_view name) {
    constexpr auto types = std::to_array<std::pair<std::string_view, uint32_t>>({
        {"sampler", 0},
        {"combined_image_sampler", 1},
        {"sampled_image", 2},
        {"storage_image", 3},
        {"uniform_texel_buffer", 4},
        {"storage_texel_buffer", 5},
        {"uniform_buffer", 6},
        {"storage_buffer", 7},
        {"input_attachment", 10},
        {"mutable", 1000351000},
        {"acceleration_structure", 1000150000},
        {"acceleration_structure_khr", 1000150000},
        {"acceleration_structure_nv", 1000165000},
        {"tensor", 1000460000},
    });
    for (const auto& [spelling, value] : types) {
        if (spelling == name) return value;
    }
    return 0x7FFFFFFF;
}

/// The `VkFormat` of one column of `type`; `VK_FORMAT_UNDEFINED` if there is none.
constexpr uint32_t vulkanVertexFormat(const NumericType& type) {
    using enum NumericType::Kind;
    if (type.kind == OtherFloat || type.kind == Bool) return 0;
    // Of one to four unsigned components. The signed and the floating-point format follow each of these.
    using Formats = std::array<uint32_t, 4>;
    const Formats formats = type.bits == 8    ? Formats{13, 20, 27, 41}
                            : type.bits == 16 ? Formats{74, 81, 88, 95}
                            : type.bits == 32 ? Formats{98, 101, 104, 107}
                                              : Formats{110, 113, 116, 119};
    return formats[type.rows - 1] + (type.kind == Unsigned ? 0 : type.kind == Signed ? 1 : 2);
}

}  // namespace shaderkiln
