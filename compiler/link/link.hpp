// `link` makes one complete `Shader` of each stage's units, compares the stages, and assigns what the source left open:
// sizes, locations and bindings. It reports the last errors of the language, so the phases after it can rely on the
// tree.

#pragma once

#include <span>

#include "compiler/ast/shader.hpp"
#include "compiler/context/workspace.hpp"

namespace shaderkiln {

// merge.cpp
/// One shader from the units of a stage. Their trees are shared, not copied.
Shader mergeUnits(Workspace& workspace, std::span<const Shader* const> units);
/// Makes two declarations of one array agree on what is known of its size, within blocks too.
void shareSizes(Diagnostics& diagnostics, const Variable& first, const Variable& second);
/// What two declarations of one variable or member differ in, of all that must agree; empty if nothing.
std::string_view qualifierDifference(const Qualifiers& first, const Qualifiers& second);

// calls.cpp
/// Finds `main` and the body of every function that it needs, refuses recursion and the deferred errors in them, and
/// drops the other functions.
void resolveCalls(Workspace& workspace, Shader& shader);

// stage.cpp
/// Checks that the stage has the layouts that it needs, and fills in their defaults.
void completeModes(Workspace& workspace, Shader& shader);
/// Gives the arrays that are still unsized their sizes, and checks what depends on sizes.
void completeSizes(Workspace& workspace, Shader& shader);

// program.cpp
/// `stages` are in pipeline order.
void matchStages(Workspace& workspace, std::span<Shader* const> stages);
/// The output of `producer` that has an input's name, or null.
const Variable* findProducer(const Shader& producer, const Variable& input);

// loose_uniforms.cpp
/// GL_EXT_vulkan_glsl_relaxed: puts uniforms and atomic counters into blocks, which are alike in all of `stages`.
void gatherLooseUniforms(Workspace& workspace, std::span<Shader* const> stages);

// opaque_members.cpp
/// Makes each sampler or image within a structure a uniform or parameter of its own, as Vulkan needs.
void extractOpaqueMembers(Workspace& workspace, Shader& shader);

// mapping.cpp
/// Assigns the locations and bindings that the options ask for, consistently across `stages`.
void mapInterfaces(const CompileOptions& options, std::span<Shader* const> stages);

}  // namespace shaderkiln
