#pragma once

#include <span>

#include "compiler/lang/target.hpp"
#include "compiler/reflect/reflection.hpp"
#include "plugin/model/check.hpp"

/// What Vulkan lets stages disagree on, although it is rarely meant. The linker has refused what it forbids.
///
/// A check sees only reflection, never a tree or a module, so that stages which were compiled apart can be compared.
namespace shaderkiln {

/// The declarations of one stage that share a binding.
void compareAliases(const StageReflection& stage, Findings& findings);

/// Bindings, push constants and specialization constants, which all the stages of a pipeline share.
void compareLayouts(const StageReflection& earlier, const StageReflection& later, Findings& findings);

/// The outputs of a graphics stage with the inputs of the next.
void compareVaryings(const StageReflection& producer, const StageReflection& consumer, Target target,
                     Findings& findings);

/// The payloads that `receiver` takes with those that `program`, which is all the modules of its variant, can send.
void comparePayloads(std::span<const StageReflection* const> program, const StageReflection& receiver,
                     Findings& findings);

}  // namespace shaderkiln
