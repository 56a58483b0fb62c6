#pragma once

#include "compiler/spirv/places.hpp"

namespace shaderkiln::spirv {

/// Turns a value of one representation into the same value in another.
Id represent(Emitter& emitter, Typed value, Representation from, Representation to);
/// Whether `represent` cannot do that for the value of a place, because the length of an array is specialized.
bool needsCopyLoop(Emitter& emitter, const Place& place);
void copyByParts(Emitter& emitter, Place to, Place from);

}  // namespace shaderkiln::spirv
