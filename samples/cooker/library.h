/* Loading a shared library, which each system does in its own way. */

#ifndef COOKER_LIBRARY_H
#define COOKER_LIBRARY_H

typedef void (*AnyFunction)(void);

/* Says why on standard error if it returns NULL. */
void* open_library(const char* path);
AnyFunction find_function(void* library, const char* name);
void close_library(void* library);

#endif
