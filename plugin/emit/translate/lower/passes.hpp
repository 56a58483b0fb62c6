#pragma once

#include "plugin/emit/translate/lower/editor.hpp"
#include "plugin/model/language.hpp"

/// Each pass throws `Inexpressible` for what it cannot help. `lower.cpp` says which language gets which.
namespace shaderkiln::lower {

// arithmetic.cpp

/// Spells out `uaddCarry` and its like, the inverse hyperbolic functions, and the sign of `frexp`.
void expandArithmetic(Editor& editor);
/// Gathers once for each offset of `textureGatherOffsets`, whose offsets SPIRV-Cross would drop.
void expandGathers(Editor& editor);

// buffers.cpp

/// Reads and writes an array in a storage buffer element by element.
void splitBufferArrays(Editor& editor);
/// Declares a uniform block as an array of words if the language would give its members other offsets.
void flattenBlocks(Editor& editor, Language language);

// constants.cpp

/// A part of a specialized vector, such as `gl_WorkGroupSize.x`, becomes the constant that it is, since SPIRV-Cross can
/// size no array by the other form.
void resolveSpecializedParts(Editor& editor);
/// Gives the workgroup's size its own copies of its specialization constants. SPIRV-Cross would spell each other use as
/// `gl_WorkGroupSize`, which GLSL does not have before the size is declared.
void separateWorkgroupSize(Editor& editor);

// control.cpp

/// Drops `debugPrintfEXT`, which only Vulkan's validation layer hears.
void dropPrints(Editor& editor);
/// Turns a `discard` that was compiled as a demotion back into one.
void restoreDiscards(Editor& editor);
/// No language has initializers for shared variables, so the first invocation stores them.
void storeSharedInitializers(Editor& editor);
/// HLSL takes a hint as a demand, so those go that a compiler may be unable to meet. FXC also tries to unroll each loop
/// that has a derivative, unless it is told not to.
void adaptHints(Editor& editor, Language language);
/// Has the writer keep each loop's step out of its body, so that SPIRV-Cross can write a `for`.
void keepStepsApart(Editor& editor);

// indexing.cpp

/// FXC cannot store where a variable chooses a vector's component or a matrix's column, so each gets its own `if`. Nor
/// can it for an array that is a member of a structure, so that is copied out and back.
void makeStoresAddressable(Editor& editor);
/// FXC refuses an index that it finds out of bounds even in code that never runs.
void clampLocalIndices(Editor& editor);

// interface.cpp

/// Declares one vector for each location where varyings share it, where they are nested, or where the two stages divide
/// it differently. Either stage may be null: a vertex shader's inputs have no writer.
void simplifyInterface(Editor* writer, Editor* reader);
/// `component = 0` says nothing, and would still need an extension.
void dropFirstComponents(Editor& editor);

// names.cpp

/// Renames what the language or SPIRV-Cross has a meaning for, and what would hide another name. SPIRV-Cross knows only
/// some of those, so a function `frac` would capture the calls that `fract` becomes.
void avoidReservedNames(Editor& editor, Language language);

// hlsl_limits.cpp

/// Refuses what SPIRV-Cross would translate wrongly without a word, or to HLSL that the shader model's compiler
/// refuses.
void requireShaderModel(const Editor& editor, Language model);

// uniformity.cpp

/// Refuses the barriers and the stores that FXC takes for races, in a compute shader.
void requireUniformityForFxc(std::span<const uint32_t> words);

}  // namespace shaderkiln::lower
