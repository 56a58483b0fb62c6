#pragma once

#include <span>
#include <vector>

#include "plugin/emit/translate/cross/cross_module.hpp"

namespace shaderkiln {

/// A slot, and the variable that it is for.
struct BoundVariable {
    spvc_variable_id id = 0;
    ReflectedSlot slot;
    /// How many other variables of the module have the same descriptor and kind, and come first.
    uint32_t alias = 0;
};
using BoundVariables = std::vector<BoundVariable>;

/// What the module's code uses, without slots yet. For OpenGL, this combines each texture with its samplers.
BoundVariables findResources(CrossModule& module, std::span<const uint32_t> words);

/// Numbers the slots from 0 without gaps, in order of set and binding. Stages that share a descriptor share its slot.
/// There is a list for each stage.
void assignSlots(std::span<const CrossModule> stages, std::span<BoundVariables> resources);

/// Tells SPIRV-Cross the slots.
void bindSlots(CrossModule& module, const BoundVariables& resources);

/// The one slot that SPIRV-Cross cannot be told is written into the compiled text.
void bindDrawBases(std::string& text, const BoundVariables& resources);

/// With the names that the compiled text has.
std::vector<ReflectedSlot> reflectSlots(const CrossModule& module, const BoundVariables& resources);

}  // namespace shaderkiln
