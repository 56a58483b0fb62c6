#include "library.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32

#include <windows.h>

void* open_library(const char* path) {
    HMODULE library = LoadLibraryA(path);
    if (library == NULL) fprintf(stderr, "cannot load %s: error %lu\n", path, GetLastError());
    return library;
}

AnyFunction find_function(void* library, const char* name) {
    return (AnyFunction)GetProcAddress(library, name);
}

void close_library(void* library) {
    FreeLibrary(library);
}

#else

#include <dlfcn.h>

void* open_library(const char* path) {
    void* library = dlopen(path, RTLD_NOW);
    if (library == NULL) fprintf(stderr, "cannot load the plugin: %s\n", dlerror());
    return library;
}

AnyFunction find_function(void* library, const char* name) {
    /* ISO C has no cast from an object pointer to a function pointer. */
    void* symbol = dlsym(library, name);
    AnyFunction function = NULL;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

void close_library(void* library) {
    dlclose(library);
}

#endif
