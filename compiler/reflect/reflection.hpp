#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/diag/source_map.hpp"
#include "compiler/lang/stage.hpp"

namespace shaderkiln {

/// Outermost dimension first; 0 where the size is given at run time.
using ArrayDimensions = std::vector<uint32_t>;

/// A member of a block, or of a structure within one. Offsets count from the start of what encloses it.
struct ReflectedMember {
    std::string name;
    std::string type;  ///< In GLSL's spelling, without array dimensions.
    ArrayDimensions array;
    uint32_t offset = 0;
    uint32_t size = 0;
    uint32_t arrayStride = 0;   ///< Of the outermost dimension; 0 unless an array.
    uint32_t matrixStride = 0;  ///< 0 unless a matrix, or an array of them.
    bool rowMajor = false;
    std::vector<ReflectedMember> members;
};

/// A stage input or output. A block gives one for each member, named `Block.member`.
struct ReflectedVarying {
    std::string name;
    std::string type;
    ArrayDimensions array;
    uint32_t location = 0;
    uint32_t component = 0;
};

struct ReflectedResource {
    std::string name;  ///< The variable's, or the block's where it has no instance name.
    std::string type;
    /// A VkDescriptorType in lower case without its prefix, such as "combined_image_sampler".
    std::string descriptorType;
    ArrayDimensions array;
    uint32_t set = 0;
    uint32_t binding = 0;
    std::optional<uint32_t> inputAttachmentIndex;
    bool used = false;  ///< By code that the entry point reaches.
    uint32_t size = 0;  ///< Of a block, without the elements of a run-time array.
    std::vector<ReflectedMember> members;
    SourceLoc loc;
};

struct ReflectedPushConstants {
    std::string name;
    uint32_t size = 0;
    std::vector<ReflectedMember> members;
    SourceLoc loc;
};

struct ReflectedSpecializationConstant {
    std::string name;
    std::string type;
    uint32_t id = 0;
    std::variant<bool, int64_t, uint64_t, double> defaultValue;
    SourceLoc loc;
};

/// An output that transform feedback captures. Built-in variables are included.
struct ReflectedCapture {
    std::string name;
    std::string type;
    ArrayDimensions array;
    uint32_t buffer = 0;
    uint32_t offset = 0;
    uint32_t stride = 0;  ///< Of the buffer.
};

struct ReflectedWorkgroup {
    std::array<uint32_t, 3> size{};
    std::array<std::optional<uint32_t>, 3> specializationIds;
};

/// What a program needs to know to feed a stage. Built-in variables are left out; lists are in declaration order.
struct StageReflection {
    Stage stage = Stage::Vertex;
    std::string entryPoint;
    std::vector<ReflectedVarying> inputs;
    std::vector<ReflectedVarying> outputs;
    std::vector<ReflectedResource> resources;
    std::optional<ReflectedPushConstants> pushConstants;
    std::vector<ReflectedSpecializationConstant> specializationConstants;
    std::optional<ReflectedWorkgroup> workgroup;
    std::vector<ReflectedCapture> captures;
    /// The source enables GL_EXT_scalar_block_layout, which its module need not show.
    bool asksForScalarLayout = false;
};

}  // namespace shaderkiln
