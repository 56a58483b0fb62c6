#pragma once

#include "compiler/spirv/places.hpp"

namespace shaderkiln::spirv {

/// Where an image is, or the texture and the sampler that it is to be combined from. Nowhere for what a
/// `spirv_instruction` returns.
std::vector<Place> placesOfImage(Emitter& emitter, const Expr& argument);
Id callImageFunction(Emitter& emitter, const Expr& call);

}  // namespace shaderkiln::spirv
