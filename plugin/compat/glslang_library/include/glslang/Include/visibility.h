#pragma once

/* Marks what the shared libraries export. A program needs no definition for either form of the library. */
#if !defined(_WIN32)
#define GLSLANG_EXPORT __attribute__((visibility("default")))
#elif defined(GLSLANG_EXPORTING)
#define GLSLANG_EXPORT __declspec(dllexport)
#else
#define GLSLANG_EXPORT
#endif
