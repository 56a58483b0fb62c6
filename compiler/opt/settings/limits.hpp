#pragma once

#include <cstdint>

/// The budgets that keep the optimizer's time and memory linear in its input. Sizes count instructions. What exceeds a
/// budget stays as it is. docs/optimizer.md states them too.
namespace shaderkiln::opt::limits {

inline constexpr int rounds = 6;

/// How many words all rounds together may make: so many, and so many for each word of the input. A module that needs
/// more is optimized again, with its calls and loops as they are and its variables in memory.
inline constexpr uint64_t work = uint64_t{1} << 25U;
inline constexpr uint64_t workPerWord = 32;
/// The same for the values that meet at merges: so many, and so many for each instruction that is copied. Hundreds of
/// variables at each of hundreds of branches are more, and their phis would make the module quadratic too.
inline constexpr uint64_t joinWork = uint64_t{1} << 18U;
inline constexpr uint64_t joinWorkPerInstruction = 8;

/// Of a function that is inlined more than once.
inline constexpr uint64_t inlinedSize = 16'384;
/// The same when optimizing for size: about what a call costs, with its share of the function around the code.
inline constexpr uint64_t smallInlinedSize = 16;
inline constexpr uint64_t inliningGrowth = 524'288;
/// Of calls and constructs within an inlined function, and of the constructs around its call. With `addedNesting`
/// they stay below SPIR-V's 1023 levels.
inline constexpr uint32_t inlinedDepth = 128;
inline constexpr uint32_t nestingAroundCall = 512;
/// To which depth the code after an early return moves into an `else`.
inline constexpr uint32_t addedNesting = 32;

/// Of one loop after unrolling, with the loops in it.
inline constexpr uint64_t unrolledSize = 16'384;
/// The same for one whose copies would each have a loop or a `continue`. Those simplify little, and the driver, which
/// still gets the hint, knows the specialization constants. Also for one without a plain counter: glslc keeps such a
/// loop, and a module should not swell when its project changes compilers.
inline constexpr uint64_t smallUnrolledSize = 128;
inline constexpr uint64_t unrollingGrowth = 262'144;
inline constexpr uint32_t trips = 1024;

/// Into how many parts one variable is split.
inline constexpr uint32_t splitParts = 256;
/// Through how many stores, insertions or conditions a look-up goes back.
inline constexpr int lookBack = 16;

}  // namespace shaderkiln::opt::limits
