#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/reflect/reflection.hpp"
#include "plugin/emit/reflect/requirements.hpp"
#include "plugin/emit/reflect/translation.hpp"

/// Reflection as data: the interface of one variant, merged from what the compiler says of its stages.
///
/// Every output is written from this model: JSON, the table for people, C, C++ and packs. It holds what the JSON holds,
/// so that a stored program can be read back into it. Nothing in this folder touches a file, or needs Vulkan's headers.
namespace shaderkiln {

/// Something that several stages declare alike.
template <typename Declaration>
struct Shared : Declaration {
    StageSet stages;
};

/// One `VkDescriptorSetLayoutBinding`.
struct ProgramBinding {
    uint32_t set = 0;
    uint32_t binding = 0;
    /// "mutable" where the code uses it as descriptors of several types.
    std::string descriptorType;
    /// 0 for an array whose size is given at run time. The default, if it is specialized.
    uint32_t count = 1;
    bool countIsSpecialized = false;
    /// The specialization constant that the count is, if it is just one.
    std::optional<uint32_t> countId;
    StageSet stages;
    StageSet usedBy;
    /// More than one where declarations alias the binding. Each counts as used if any stage uses it.
    std::vector<Shared<ReflectedResource>> resources;

    /// Among aliases, the first that some code uses gives the name.
    const std::string& name() const;
    /// The type of descriptor that the application writes for one of `resources`.
    std::string_view descriptorTypeFor(const ReflectedResource& resource) const;
    /// Those that a mutable descriptor must be able to have; none for any other.
    std::vector<std::string_view> mutableTypes() const;
};

/// The one that starts at the same location and component, or null.
const ReflectedVarying* findAtPlaceOf(std::span<const ReflectedVarying> varyings, const ReflectedVarying& other);
/// Whether the output is a vector with more components.
bool isWider(const ReflectedVarying& output, const ReflectedVarying& input);

/// A combined descriptor also serves a separate sampler and a separate texture at its binding.
bool fitsCombinedSampler(std::string_view descriptorType);

/// Whether one descriptor can serve both.
bool shareDescriptor(std::string_view firstType, std::string_view secondType);

/// What `readonly` and `writeonly` leave: "read", "write", "read_write" or "none". Empty where they do not apply.
inline std::string_view accessOf(const ReflectedResource& resource) {
    if (!resource.descriptorType.starts_with("storage_") && resource.descriptorType != "tensor") return "";
    if (resource.readable) return resource.writable ? "read_write" : "read";
    return resource.writable ? "write" : "none";
}

/// Which descriptor heap holds the array: "sampler" or "resource".
inline std::string_view heapOf(const ReflectedResource& array) {
    return array.descriptorType.starts_with("sampler") ? "sampler" : "resource";
}

/// A `VkPushConstantRange`, with the blocks that it covers.
struct PushConstantRange {
    StageSet stages;
    uint32_t offset = 0;
    uint32_t size = 0;
    std::vector<Shared<ReflectedBlock>> blocks;

    /// Those of all the blocks, each once.
    std::vector<ReflectedMember> members() const;
};

struct ProgramModule : StageReflection {
    std::vector<ReflectedTranslation> translations;
};

/// The interface of one variant of a program.
struct ProgramReflection {
    /// In pipeline order.
    std::vector<ProgramModule> modules;
    /// By set and binding.
    std::vector<ProgramBinding> bindings;
    std::vector<Shared<ReflectedResource>> heapArrays;
    /// No stage is in two of them, as Vulkan demands. No byte is either, so that each can be pushed by itself.
    std::vector<PushConstantRange> pushConstants;
    std::vector<Shared<ReflectedBlock>> pushConstantBanks;
    std::vector<Shared<ReflectedBlock>> shaderRecords;
    std::vector<Shared<ReflectedBlock>> references;
    std::vector<Shared<ReflectedSpecializationConstant>> specializationConstants;
    /// The sets that have one layout in all the programs which list them here.
    std::vector<uint32_t> sharedSets;
    /// Only for Vulkan. A stored file may lack them too.
    std::optional<Requirements> requirements;
    /// Of `layoutHashOf`, once all else is there.
    uint64_t layoutHash = 0;

    /// `stages` are in pipeline order.
    static ProgramReflection of(std::span<const StageReflection* const> stages);
};

}  // namespace shaderkiln
