#pragma once

#include "compiler/spirv/places.hpp"

namespace shaderkiln::spirv {

/// The descriptor heap that an array lies in.
Binding heapOf(Emitter& emitter, const Variable& array);
/// Goes from such an array to a descriptor, or to the contents of a buffer.
void selectFromHeap(Emitter& emitter, Place& place, Id index);

}  // namespace shaderkiln::spirv
