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

/// Empty unless a dimension depends on specialization. Then for each the id of the constant that it is, if it is one.
using ArraySpecialization = std::vector<std::optional<uint32_t>>;

/// What the qualifiers `readonly` and `writeonly` leave.
struct ReflectedAccess {
    bool read = true;
    bool write = true;
};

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
    ArraySpecialization specialization;
    bool used = false;  ///< By code that the entry point reaches. A structure's members count as used.
};

/// A stage input or output. A block gives one for each member, named `Block.member`.
struct ReflectedVarying {
    std::string name;
    std::string type;
    ArrayDimensions array;
    uint32_t location = 0;
    uint32_t component = 0;
    bool used = false;  ///< An input is read, or an output is written.
    SourceLoc loc;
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
    ArraySpecialization specialization;
    std::optional<ReflectedAccess> access;  ///< Of a storage buffer or a storage image.
    std::string format;                     ///< Of a storage image, as its layout qualifier spells it.
    uint32_t heapStride = 0;                ///< In a descriptor heap; 0 for the device's size of a descriptor.
};

/// A block without a descriptor: push constants, a shader record, or what a buffer reference points to.
struct ReflectedBlock {
    std::string name;
    uint32_t size = 0;
    std::vector<ReflectedMember> members;
    SourceLoc loc;
    bool used = false;
    uint32_t alignment = 0;   ///< Of a reference's address.
    uint32_t bank = 0;        ///< Of push constants.
    uint32_t bankOffset = 0;  ///< Where in its bank the block starts.
};

/// Data that one stage hands to another as a whole.
struct ReflectedPayload {
    enum class Kind : uint8_t { Task, Ray, Callable };

    Kind kind = Kind::Task;
    bool isIncoming = false;
    std::string name;
    /// The type without its names, which is all that has to match: "{vec3, float[2]}".
    std::string shape;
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
    /// The bytes of the shared variables in use, each laid out by std430 and padded to its alignment.
    uint64_t sharedMemory = 0;
};

/// What a program needs to know to feed a stage. Built-in variables are left out; lists are in declaration order.
struct StageReflection {
    Stage stage = Stage::Vertex;
    std::string entryPoint;
    std::vector<ReflectedVarying> inputs;
    std::vector<ReflectedVarying> outputs;
    std::vector<ReflectedResource> resources;
    /// Arrays and blocks in a descriptor heap. They have no set and no binding.
    std::vector<ReflectedResource> heapArrays;
    std::optional<ReflectedBlock> pushConstants;
    /// Under GL_NV_push_constant_bank: the blocks that name a bank or an offset, and any that follow the first.
    std::vector<ReflectedBlock> pushConstantBanks;
    std::optional<ReflectedBlock> shaderRecord;
    /// In order of their first mention, each under the name of its type.
    std::vector<ReflectedBlock> references;
    std::vector<ReflectedPayload> payloads;
    std::vector<ReflectedSpecializationConstant> specializationConstants;
    std::optional<ReflectedWorkgroup> workgroup;
    std::vector<ReflectedCapture> captures;
    /// SPIR-V's names for what the module declares. Only a reader of the module fills them in.
    std::vector<std::string> capabilities;
    std::vector<std::string> extensions;
    /// The source enables GL_EXT_scalar_block_layout, or structured heaps, which have that layout. Its module need not
    /// show it.
    bool asksForScalarLayout = false;
};

}  // namespace shaderkiln
