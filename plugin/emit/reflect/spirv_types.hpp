#pragma once

#include "plugin/emit/reflect/spirv_module.hpp"

namespace shaderkiln {

/// A module's types, in the terms of GLSL and of reflection. Throws `Failure` where the module is damaged.
class SpirvTypes {
public:
    using Id = SpirvModule::Id;

    /// A type taken apart into its array dimensions and what is left.
    struct Arrayed {
        Id element = 0;
        ArrayDimensions dimensions;
        ArraySpecialization specialization;
    };

    /// In bytes.
    struct Footprint {
        uint64_t size = 0;
        uint32_t alignment = 1;
    };

    explicit SpirvTypes(const SpirvModule& module) : module_(module) {}

    Arrayed withoutArrays(Id type);
    /// Of a type that is no array.
    std::string spell(Id type);
    /// By the offsets and strides that the module states.
    std::vector<ReflectedMember> membersOf(Id structure);
    /// By std430's rules, for a type that has no layout of its own.
    Footprint naturalFootprint(Id type);
    uint32_t locationCount(Id type);

    /// The structures that the references seen so far point to.
    const std::vector<Id>& referenced() const { return referenced_; }
    /// Adds to those, if `type` is a reference to a block.
    void noteReference(Id type);

private:
    class Step;

    std::string spellScalar(Id type, std::string_view shape);
    std::string spellImage(const SpirvInstruction& image, std::string_view kind);
    uint32_t componentBytes(Id type);
    uint32_t sizeOf(const ReflectedMember& member, Id element);

    const SpirvModule& module_;
    std::vector<Id> referenced_;
    int depth_ = 0;
    size_t steps_ = 0;
};

/// Where the last member ends, without the elements of a run-time array.
uint32_t endOfMembers(const std::vector<ReflectedMember>& members);

}  // namespace shaderkiln
