#pragma once

#include <array>
#include <string_view>

#include "compiler/lang/generated/spirv.hpp"
#include "compiler/lang/stage.hpp"

/// Storage qualifiers. The rules ask a storage's row, and the definition files give it its keyword.
namespace shaderkiln {

// clang-format off
enum class Storage : uint8_t {
    None,  ///< A local variable, a plain global, or a temporary.
    Const, In, Out, InOut, Attribute, Varying, Uniform, Buffer, Shared,
    RayPayload, RayPayloadIn, HitAttribute, CallableData, CallableDataIn, HitObjectAttribute, HitObjectAttributeNV,
    TaskPayload, TileImage, ResourceHeap, SamplerHeap, SpirvStorageClass,
};
// clang-format on

enum class StorageTrait : uint8_t {
    TakesBlocks,
    LaidOut,           ///< Its blocks have a packing, and their members offsets.
    OnePerStage,       ///< A stage may declare only one variable with it.
    Atomic,            ///< The atomic functions work on it.
    Heap,              ///< Its blocks are views of a descriptor heap.
    LocationIsHandle,  ///< Its location only names it for built-in functions, and is not in the module.
};

struct StorageTraits {
    Storage storage;
    /// Unless the variable's type or layout selects another.
    spv::StorageClass spirvClass = spv::StorageClass::Private;
    EnumSet<StorageTrait, uint8_t> traits;
    StageSet stages = allStages;
    StageSet writers = allStages;
    std::string_view whyReadOnly;  ///< For the other stages: "it is ...".
    /// Where each variable takes one whole location: the first of the storages whose locations must differ.
    Storage locationSpace = Storage::None;

    constexpr bool has(StorageTrait trait) const { return traits.has(trait); }
};

inline constexpr auto storageTraits = [] {
    using enum Stage;
    using enum StorageTrait;
    using Class = spv::StorageClass;
    constexpr StageSet rasterizing = {Vertex, TessControl, TessEvaluation, Geometry, Fragment};
    constexpr StageSet tracing = {RayGeneration, ClosestHit, Miss};
    constexpr StageSet all = allStages;
    // clang-format off
    return std::to_array<StorageTraits>({
        {Storage::None},
        {Storage::Const, Class::Private, {}, all, {}, "a constant"},
        {Storage::In, Class::Input, {TakesBlocks}, rasterizing, {}, "an input"},
        {Storage::Out, Class::Output, {TakesBlocks}, rasterizing | StageSet{Mesh}},
        // These three have become one of the two above before any rule asks.
        {Storage::InOut},
        {Storage::Attribute},
        {Storage::Varying},
        {Storage::Uniform, Class::Uniform, {TakesBlocks, LaidOut}, all, {}, "a uniform"},
        {Storage::Buffer, Class::StorageBuffer, {TakesBlocks, LaidOut, Atomic}},
        {Storage::Shared, Class::Workgroup, {TakesBlocks, LaidOut, Atomic}, workgroupStages},
        {Storage::RayPayload, Class::RayPayloadKHR, {TakesBlocks, LocationIsHandle},
         tracing | StageSet{AnyHit}, all, {}, Storage::RayPayload},
        {Storage::RayPayloadIn, Class::IncomingRayPayloadKHR, {TakesBlocks, LocationIsHandle, OnePerStage},
         {AnyHit, ClosestHit, Miss}, all, {}, Storage::RayPayload},
        {Storage::HitAttribute, Class::HitAttributeKHR, {TakesBlocks, LocationIsHandle, OnePerStage},
         {Intersection, AnyHit, ClosestHit}, {Intersection}, "written by intersection shaders only"},
        {Storage::CallableData, Class::CallableDataKHR, {TakesBlocks, LocationIsHandle},
         tracing | StageSet{Callable}, all, {}, Storage::CallableData},
        {Storage::CallableDataIn, Class::IncomingCallableDataKHR, {TakesBlocks, LocationIsHandle, OnePerStage},
         {Callable}, all, {}, Storage::CallableData},
        {Storage::HitObjectAttribute, Class::HitObjectAttributeEXT, {TakesBlocks, LocationIsHandle},
         tracing, all, {}, Storage::HitObjectAttribute},
        {Storage::HitObjectAttributeNV, Class::HitObjectAttributeNV, {TakesBlocks, LocationIsHandle},
         tracing, all, {}, Storage::HitObjectAttributeNV},
        {Storage::TaskPayload, Class::TaskPayloadWorkgroupEXT, {OnePerStage, Atomic},
         all, {Task}, "written by task shaders only"},
        {Storage::TileImage, Class::TileImageEXT, {}, all, all, {}, Storage::TileImage},
        {Storage::ResourceHeap, Class::UniformConstant, {TakesBlocks, LaidOut, Heap}, all, {}, "in a heap"},
        {Storage::SamplerHeap, Class::UniformConstant, {TakesBlocks, LaidOut, Heap}, all, {}, "in a heap"},
        {Storage::SpirvStorageClass},
    });
    // clang-format on
}();
static_assert(isIndexedBy(storageTraits, &StorageTraits::storage));

constexpr const StorageTraits& traitsOf(Storage storage) {
    return storageTraits[indexOf(storage)];
}

}  // namespace shaderkiln
