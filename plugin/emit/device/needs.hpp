#pragma once

#include <functional>
#include <optional>
#include <span>

#include "compiler/lang/generated/spirv.hpp"
#include "compiler/lang/target.hpp"
#include "plugin/emit/reflect/program_reflection.hpp"

/// Which Vulkan devices can run a variant: the features, extensions and limits that it needs, and whether a profile
/// guarantees them.
///
/// Features and extensions come from the modules as they are shipped, since those are what a driver
/// judges. The limits of the pipeline's layout come from reflection, as the layout does. Every module of every build
/// goes through here, so it takes one pass over the words, and looks for a place in the source only after a failure.
namespace shaderkiln {

struct Need {
    enum class Kind : uint8_t { Version, Feature, Extension, Limit, Unknown };

    Kind kind = Kind::Feature;
    std::string_view name;
    uint32_t value = 0;  ///< Of a limit, or the minor version.
    /// Of a limit on a size in x, y and z.
    std::optional<uint32_t> axis;
};

/// What has led to a need. At most one member is set.
struct NeedCause {
    SourceLoc declaration;
    uint32_t id = 0;
    std::optional<spv::Capability> capability;
    std::string spirvExtension;
};

/// Adds needs to requirements, each with all that it entails for their version of Vulkan.
class Needs {
public:
    using Observer = std::function<void(const Need& need, const NeedCause& cause)>;

    explicit Needs(Requirements& requirements, Observer observer = {})
        : requirements_(requirements), observer_(std::move(observer)) {}

    bool hasVersion(uint8_t minor) const { return requirements_.minorVersion() >= minor; }

    void addVersion(uint8_t minor);
    void addFeature(std::string_view name);
    void addExtension(std::string_view name);
    /// Does nothing for 0.
    void addLimit(std::string_view name, uint64_t value, std::optional<uint32_t> axis = {});
    void addUnknown(std::string_view spirvName);
    void addAll(const Requirements& other);

    /// Of the needs that are added next.
    NeedCause cause;

private:
    void add(const Need& need);

    Requirements& requirements_;
    Observer observer_;
};

/// Each thing that they ask for, once.
std::vector<Need> needsOf(const Requirements& requirements);

/// The version of Vulkan that takes the target's SPIR-V, and nothing else yet.
Requirements requirementsOf(Target target);

/// What the words need. Throws `Failure` where they are damaged.
void addModuleNeeds(std::span<const uint32_t> module, Needs& needs);
/// What the layout of the pipeline, the workgroups, and the inputs and outputs need.
void addInterfaceNeeds(const ProgramReflection& reflection, Needs& needs);

}  // namespace shaderkiln
