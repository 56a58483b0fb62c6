#pragma once

#include <cstdint>

#include "compiler/base/enum_set.hpp"
#include "compiler/lang/storage.hpp"

/// The meanings that the definition files can give to a word. The files name these enumerators.
namespace shaderkiln {

// clang-format off
enum class Keyword : uint8_t {
    None,
    Break, Case, Continue, Default, Do, Else, For, If, Return, Switch, While,
    Discard, Demote, TerminateInvocation, IgnoreIntersection, TerminateRay,
    True, False, Struct, Layout, Precision,
    SpirvInstruction, SpirvExecutionMode, SpirvExecutionModeId, SpirvDecorate, SpirvDecorateId, SpirvDecorateString,
    SpirvType, SpirvStorageClass,
};

/// Those that make a statement by themselves.
inline constexpr EnumSet<Keyword, uint64_t> jumpKeywords = {
    Keyword::Break, Keyword::Continue, Keyword::Return, Keyword::Discard, Keyword::Demote, Keyword::TerminateInvocation,
    Keyword::IgnoreIntersection, Keyword::TerminateRay};

enum class Precision : uint8_t { None, Low, Medium, High };

/// A qualifier that is either there or not.
enum class Flag : uint8_t {
    Invariant, Precise,
    Centroid, Smooth, Flat, NoPerspective, PerVertex, ExplicitInterpolation, PerPrimitive, PerView, PerTask, Patch, Sample,
    Coherent, DeviceCoherent, QueueFamilyCoherent, WorkgroupCoherent, SubgroupCoherent, ShaderCallCoherent,
    NonPrivate, Volatile, Nontemporal, Restrict, ReadOnly, WriteOnly,
    NonUniform, SubgroupUniform, SpirvByReference, SpirvLiteral, Subroutine,
    PushConstant, BufferReference, ShaderRecord, HitObjectRecord, HitObjectRecordNV, DescriptorHeap, BufferType, Yuv,
    TileAttachment, Passthrough, ViewportRelative, OverrideCoverage,
};
using FlagSet = EnumSet<Flag, uint64_t>;

inline constexpr FlagSet interpolationFlags = {Flag::Smooth, Flag::Flat, Flag::NoPerspective, Flag::PerVertex,
                                               Flag::ExplicitInterpolation};
inline constexpr FlagSet auxiliaryFlags = {Flag::Centroid, Flag::Patch, Flag::Sample};
inline constexpr FlagSet coherenceFlags = {Flag::Coherent, Flag::DeviceCoherent, Flag::QueueFamilyCoherent,
                                           Flag::WorkgroupCoherent, Flag::SubgroupCoherent, Flag::ShaderCallCoherent};
inline constexpr FlagSet memoryFlags = coherenceFlags | FlagSet{Flag::NonPrivate, Flag::Volatile, Flag::Nontemporal,
                                                                Flag::Restrict, Flag::ReadOnly, Flag::WriteOnly};
inline constexpr FlagSet layoutFlags = {Flag::PushConstant, Flag::BufferReference, Flag::ShaderRecord,
                                        Flag::HitObjectRecord, Flag::HitObjectRecordNV, Flag::DescriptorHeap,
                                        Flag::BufferType, Flag::Yuv, Flag::TileAttachment, Flag::Passthrough,
                                        Flag::ViewportRelative, Flag::OverrideCoverage};
/// Those that also have the form of a constructor.
inline constexpr FlagSet uniformityFlags = {Flag::NonUniform, Flag::SubgroupUniform};
/// Of the uniforms and buffers that have no set and binding.
inline constexpr FlagSet unboundFlags = {Flag::PushConstant, Flag::ShaderRecord, Flag::DescriptorHeap};

/// A layout qualifier that gives a declaration a number.
enum class LayoutKey : uint8_t {
    Location, Component, Index, Set, Binding, Stream, Offset, Align, XfbBuffer, XfbOffset, XfbStride,
    InputAttachmentIndex, ConstantId, BufferReferenceAlign, DescriptorStride, DescriptorSize, HeapOffset,
    SecondaryViewOffset, Bank, MemberOffset,
};
inline constexpr size_t layoutKeyCount = 20;
inline constexpr EnumSet<LayoutKey> feedbackKeys = {LayoutKey::XfbBuffer, LayoutKey::XfbOffset, LayoutKey::XfbStride};

enum class Packing : uint8_t { None, Shared, Packed, Std140, Std430, Scalar };
/// Those that fix every offset. The others leave the layout to the driver.
inline constexpr EnumSet<Packing> standardPackings = {Packing::Std140, Packing::Std430, Packing::Scalar};
enum class MatrixOrder : uint8_t { None, ColumnMajor, RowMajor };

enum class Attribute : uint8_t {
    Flatten, DontFlatten,
    Unroll, DontUnroll, DependencyInfinite, DependencyLength, MinIterations, MaxIterations, IterationMultiple,
    PeelCount, PartialCount, MultipleWaitQueues,
    SubgroupUniformControlFlow, MaximallyReconverges, Inline, DontInline,
};

inline constexpr EnumSet<Attribute> selectionAttributes = {Attribute::Flatten, Attribute::DontFlatten};
inline constexpr EnumSet<Attribute> functionAttributes = {Attribute::SubgroupUniformControlFlow,
                                                          Attribute::MaximallyReconverges, Attribute::Inline,
                                                          Attribute::DontInline};
inline constexpr EnumSet<Attribute> attributesWithValue = {
    Attribute::DependencyLength, Attribute::MinIterations, Attribute::MaxIterations, Attribute::IterationMultiple,
    Attribute::PeelCount, Attribute::PartialCount, Attribute::MultipleWaitQueues};

enum class Direction : uint8_t {
    In, Out, InOut,
    Ref,  ///< Of a built-in function that works on the argument's own memory, such as an atomic one.
};

/// What a parameter of a built-in function is for, where a check or a hook needs to know.
enum class Role : uint8_t {
    None,
    Compare, Bias, Lod, Gradient, Offset, Offsets, Sample, Component, LodClamp, Texel,
    Scope, Storage, Semantics, UnequalStorage, UnequalSemantics, Comparand, Value,
    Committed, ClusterSize, Invocation, Interpolant, Payload, Callable, HitAttributes, HitAttributesNV, Stream,
    Granularity, Coarse, Weights, Matched, MatchedWindow,
};

/// Where an argument is the location of a variable: the storages that the variable may have. Otherwise none.
constexpr EnumSet<Storage> storagesLocatedBy(Role role) {
    if (role == Role::Payload) return {Storage::RayPayload, Storage::RayPayloadIn};
    if (role == Role::Callable) return {Storage::CallableData, Storage::CallableDataIn};
    if (role == Role::HitAttributesNV) return {Storage::HitObjectAttributeNV};
    return role == Role::HitAttributes ? EnumSet{Storage::HitObjectAttribute} : EnumSet<Storage>();
}

// clang-format on

}  // namespace shaderkiln
