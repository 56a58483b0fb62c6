#pragma once

#include "compiler/spirv/places.hpp"

namespace shaderkiln::spirv {

/// The descriptor heap that an array or a block lies in.
Binding heapOf(Emitter& emitter, const Variable& view);
/// Goes from a heap to where one of its blocks starts.
void enterHeapBlock(Emitter& emitter, Place& place);
/// The contents of the buffer whose descriptor is at `pointer`.
Place openBuffer(Emitter& emitter, Id pointer, Record& block);
/// Goes from such an array to a descriptor, or to the contents of a buffer.
void selectFromHeap(Emitter& emitter, Place& place, Id index);

}  // namespace shaderkiln::spirv
