#pragma once

#include <cstdint>

#include "compiler/base/enum_set.hpp"

namespace shaderkiln {

// clang-format off
/// Code for the built-in functions that are more than one instruction over their arguments.
enum class Hook : uint8_t {
    None,
    Splat,  ///< Scalar arguments are widened to the result's size first.
    Sample, SampleProjective, Fetch, Gather, GatherPattern, QuerySize, Query, QueryLod,
    ImageLoad, ImageStore, SubpassLoad, FragmentFetch, Footprint,
    ImageFilter,  ///< Its samplers are decorated by their roles.
    Atomic, ImageAtomic, CounterAtomic, CounterDecrement,
    Barrier, ControlBarrier, MemoryBarrier, ScopedBarrier,
    PairResult,      ///< The instruction returns two values; the second goes to the `out` argument.
    PairToOutputs,   ///< The instruction returns two values; they go to the `out` arguments in reverse.
    MixByBool, MatrixCompMult, Dot, IntegerDot, Noise, FixedTransform, Terminator, Interlock, Printf,
    BallotMask, ResultToOutput,
    Derivative, Interpolate,
    SizedBits,  ///< A function on the bits of an integer that is not 32 bits wide.
    SaturatedConvert, PackLongVector, UnpackLongVector,
    CoopMatLoad, CoopMatStore, CoopMatMulAdd, CoopMatReduce, CoopMatTranspose, CoopMatCoordinate,
    CoopMatPerElement, TensorCreate, TensorUpdate, TensorLoad, TensorStore, ArrayConversion,
    CoopVecProduct, CoopVecTransfer, CoopVecAccumulate,
    TensorRead, TensorWrite, TensorSize,
    Abort,
};

using HookSet = EnumSet<Hook, uint64_t>;

inline constexpr HookSet imageHooks = {
    Hook::Sample, Hook::SampleProjective, Hook::Fetch, Hook::Gather, Hook::QuerySize, Hook::Query, Hook::QueryLod,
    Hook::ImageLoad, Hook::ImageStore, Hook::SubpassLoad, Hook::FragmentFetch, Hook::Footprint, Hook::GatherPattern};
inline constexpr HookSet cooperativeHooks = {
    Hook::CoopMatLoad, Hook::CoopMatStore, Hook::CoopMatMulAdd, Hook::CoopMatReduce, Hook::CoopMatTranspose,
    Hook::CoopMatPerElement, Hook::TensorCreate, Hook::TensorUpdate, Hook::TensorLoad, Hook::TensorStore,
    Hook::ArrayConversion, Hook::CoopMatCoordinate};
inline constexpr HookSet coopVectorHooks = {Hook::CoopVecProduct, Hook::CoopVecTransfer, Hook::CoopVecAccumulate};
inline constexpr HookSet tensorHooks = {Hook::TensorRead, Hook::TensorWrite, Hook::TensorSize};
/// Any further arguments may follow those of the definition. The hook judges them.
inline constexpr HookSet variadicHooks = {
    Hook::Printf, Hook::CoopMatPerElement, Hook::TensorCreate, Hook::TensorUpdate, Hook::TensorLoad, Hook::TensorStore,
    Hook::TensorRead, Hook::TensorWrite, Hook::Abort};
// clang-format on

}  // namespace shaderkiln
