#pragma once

#include "compiler/spirv/emitter.hpp"

/// Types in a descriptor heap. Only the device knows how large a descriptor is, so offsets are computed by constants.
namespace shaderkiln::spirv {

/// Of an opaque type, or of a block that is reached through a descriptor.
Id descriptorTypeOf(Emitter& emitter, const Type& type, spv::ImageFormat format);
StorageClass storageOfContents(const Record& block);
/// A heap block, or a structure with descriptors in one.
HeapType heapTypeOf(Emitter& emitter, const Record& record, LayoutRules rules);

}  // namespace shaderkiln::spirv
