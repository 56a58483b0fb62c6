#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// What a program needs to know to feed a stage. Built-in variables are left out, and lists are in declaration order.
namespace shaderkiln::glsl::reflection {

/// Outermost first; 0 where the size is given at run time.
using Dimensions = std::vector<uint32_t>;
/// Empty unless a dimension depends on specialization. Then for each the id of the constant that it is, if it is one.
using DimensionIds = std::vector<std::optional<uint32_t>>;

/// Tells the compiler where a declaration stands, for its messages. It means nothing after the compile.
enum class Origin : uint32_t {};

/// Of a block, or of a structure within one. Sizes are in bytes, and offsets count from what encloses the member.
struct Member {
    std::string name;
    std::string type;  ///< In GLSL's spelling, without array dimensions.
    Dimensions array;
    DimensionIds arrayIds;
    uint32_t offset = 0;
    uint32_t size = 0;
    uint32_t arrayStride = 0;  ///< Of the outermost dimension.
    uint32_t matrixStride = 0;
    bool rowMajor = false;
    bool used = false;  ///< By code that the entry point reaches. A structure's members count as used.
    std::vector<Member> members;
};

/// An input or output. A block gives one for each member, named `Block.member`.
struct Varying {
    std::string name;
    std::string type;
    Dimensions array;
    uint32_t location = 0;
    uint32_t component = 0;
    uint32_t locations = 1;  ///< How many it takes.
    bool used = false;       ///< An input is read, or an output is written.
    Origin origin{};
};

struct Descriptor {
    std::string name;  ///< The variable's, or the block's where it has no instance name.
    std::string type;
    /// A VkDescriptorType in lower case without its prefix: "combined_image_sampler".
    std::string descriptorType;
    Dimensions array;
    DimensionIds arrayIds;
    uint32_t set = 0;
    uint32_t binding = 0;
    std::optional<uint32_t> inputAttachmentIndex;
    bool used = false;
    bool readable = true;     ///< Not `writeonly`.
    bool writable = false;    ///< A storage buffer or image that is not `readonly`.
    std::string format;       ///< Of a storage image, as its layout qualifier spells it.
    uint32_t heapStride = 0;  ///< In a descriptor heap; 0 for the device's size of a descriptor.
    uint32_t size = 0;        ///< Of a block, without the elements of a run-time array.
    /// That size with the padding at the end of a std140 block, where it has some. Otherwise 0.
    uint32_t paddedSize = 0;
    std::vector<Member> members;
    Origin origin{};
};

/// Push constants, a shader record, or what a buffer reference points to.
struct Block {
    std::string name;
    uint32_t size = 0;
    uint32_t alignment = 0;  ///< Of a reference's address.
    bool used = false;
    std::vector<Member> members;
    uint32_t bank = 0;        ///< Of push constants.
    uint32_t bankOffset = 0;  ///< Where in its bank the block starts.
    Origin origin{};
};

/// Data that one stage hands to another as a whole.
struct Payload {
    enum class Kind : uint8_t { Task, Ray, Callable };

    Kind kind = Kind::Task;
    bool isIncoming = false;
    std::string name;
    std::string shape;  ///< The type without its names: "{vec3, float[2]}".
    Origin origin{};
};

struct SpecializationConstant {
    std::string name;
    std::string type;
    uint32_t id = 0;
    std::variant<bool, int64_t, uint64_t, double> defaultValue;
    Origin origin{};
};

/// An output that transform feedback captures; it may be a built-in one.
struct Capture {
    std::string name;
    std::string type;
    Dimensions array;
    uint32_t buffer = 0;
    uint32_t offset = 0;
    uint32_t stride = 0;
};

struct Workgroup {
    std::array<uint32_t, 3> size{};
    std::array<std::optional<uint32_t>, 3> specializationIds;
    /// The bytes of the shared variables in use, each laid out by std430 and padded to its alignment.
    uint64_t sharedMemory = 0;
    Origin origin{};
};

struct Interface {
    std::string entryPoint;
    std::vector<Varying> inputs;
    std::vector<Varying> outputs;
    std::vector<Descriptor> descriptors;
    std::vector<Descriptor> heapArrays;  ///< They have no set and no binding.
    std::optional<Block> pushConstants;
    /// Under GL_NV_push_constant_bank: the blocks that name a bank or an offset, and any that follow the first.
    std::vector<Block> pushConstantBanks;
    std::optional<Block> shaderRecord;
    std::vector<Block> references;  ///< In order of their first mention, each under the name of its type.
    std::vector<Payload> payloads;
    std::vector<SpecializationConstant> specializationConstants;
    std::optional<Workgroup> workgroup;
    std::vector<Capture> captures;
};

}  // namespace shaderkiln::glsl::reflection
