#pragma once

#include <cstdio>
#include <cstdlib>

namespace shaderkiln {

/// Debug builds check invariants, and so does any build with the option `SHADERKILN_CHECKS`.
#if defined(SHADERKILN_CHECKS) || !defined(NDEBUG)
inline constexpr bool checksInvariants = true;
#else
inline constexpr bool checksInvariants = false;
#endif

[[noreturn]] inline void failCheck(const char* condition, const char* file, int line) {
    std::fprintf(stderr, "%s:%d: internal error: %s does not hold\n", file, line, condition);
    std::abort();
}

}  // namespace shaderkiln

/// For what no input can make false. The condition is always compiled, but evaluated only where invariants are checked.
#define SHADERKILN_CHECK(...)                                                                                     \
    (::shaderkiln::checksInvariants && !(__VA_ARGS__) ? ::shaderkiln::failCheck(#__VA_ARGS__, __FILE__, __LINE__) \
                                                      : void())
