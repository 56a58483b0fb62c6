#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "depscan/permutations.hpp"
#include "plugin/emit/outputs/files.hpp"

/// A built program as an engine sees it, with Vulkan's numbers. C++, C and packs are all written from this, and so
/// have the same content. <shaderkiln/variant.h> explains the members.
namespace shaderkiln {

inline constexpr uint32_t notSpecialized = 0xFFFFFFFF;
inline constexpr uint32_t specializedByExpression = 0xFFFFFFFE;
inline constexpr uint32_t noBinding = 0xFFFFFFFF;

struct ShippedWorkgroup {
    std::array<uint32_t, 3> size{};
    std::array<uint32_t, 3> constantIds = {notSpecialized, notSpecialized, notSpecialized};
};

struct ShippedSlot {
    std::string name;
    std::string kind;
    uint32_t slot = 0;
    uint32_t count = 1;
    uint32_t set = noBinding;
    uint32_t binding = noBinding;
    uint32_t samplerSet = noBinding;
    uint32_t samplerBinding = noBinding;
};

struct ShippedTranslation {
    std::string language;
    uint32_t version = 0;
    std::string entryPoint;
    const OutputFile* text = nullptr;
    std::vector<ShippedSlot> slots;
};

struct ShippedModule {
    uint32_t stage = 0;
    std::string source;
    const OutputFile* code = nullptr;
    ShippedWorkgroup workgroup;
    std::vector<ShippedTranslation> translations;
};

struct ShippedBinding {
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t descriptorType = 0;
    uint32_t count = 0;
    uint32_t stages = 0;
    std::string name;
    uint32_t countConstantId = notSpecialized;
};

struct ShippedRange {
    uint32_t stages = 0;
    uint32_t offset = 0;
    uint32_t size = 0;
};

struct ShippedVertexInput {
    std::string name;
    uint32_t location = 0;
    uint32_t format = 0;
    uint32_t size = 0;
};

struct ShippedVariant {
    std::string name;
    Defines defines;
    std::vector<ShippedModule> modules;
    std::vector<ShippedBinding> bindings;
    std::vector<ShippedRange> pushConstants;
    std::vector<ShippedVertexInput> vertexInputs;
};

struct ShippedProgram {
    std::string name;
    std::vector<ShippedVariant> variants;
};

/// From the manifest and the reflection. The result points into `files`. Throws `Failure` if those are not a whole
/// program; `origin` then names them.
ShippedProgram shippedProgramOf(const OutputFiles& files, std::string_view origin);

}  // namespace shaderkiln
