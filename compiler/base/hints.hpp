#pragma once

/// For a function that only a faulty shader reaches. The paths that lead to it are kept apart from the code that runs
/// all the time, which then fits the processor's caches.
#ifdef __GNUC__
#define SHADERKILN_COLD [[gnu::cold, gnu::noinline]]
#else
#define SHADERKILN_COLD
#endif
