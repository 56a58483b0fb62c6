/* Shaderkiln's declaration of libshaderc's interface: how its functions are exported. */
#ifndef SHADERC_VISIBILITY_H_
#define SHADERC_VISIBILITY_H_

/* On Windows, a user of the DLL defines SHADERC_SHAREDLIB. */
#if defined(_WIN32) && defined(SHADERC_SHAREDLIB) && !defined(SHADERC_IMPLEMENTATION)
#define SHADERC_EXPORT __declspec(dllimport)
#elif defined(_WIN32) && defined(SHADERC_SHAREDLIB)
#define SHADERC_EXPORT __declspec(dllexport)
#elif defined(SHADERC_SHAREDLIB) && defined(SHADERC_IMPLEMENTATION)
#define SHADERC_EXPORT __attribute__((visibility("default")))
#else
#define SHADERC_EXPORT
#endif

#endif
