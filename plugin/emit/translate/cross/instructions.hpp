#pragma once

#include <set>
#include <span>
#include <vector>

#include "plugin/model/language.hpp"

/// What SPIRV-Cross would translate wrongly without a word, and has to be found in the module's instructions. Each
/// function throws `Inexpressible` for what cannot be helped.
namespace shaderkiln {

/// Drops `debugPrintfEXT`, which only Vulkan's validation layer hears. A part of a specialized vector, such as
/// `gl_WorkGroupSize.x`, becomes the constant that it is, since SPIRV-Cross can size no array by the other form.
std::vector<uint32_t> lowerForCross(std::span<const uint32_t> module);

void refuseLostInstructions(std::span<const uint32_t> module, Language language);

/// The variables of the images on which the module does atomic operations.
std::set<uint32_t> findAtomicImages(std::span<const uint32_t> module);

}  // namespace shaderkiln
