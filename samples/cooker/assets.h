#ifndef ASSETS_H
#define ASSETS_H

#include <stddef.h>

/* In place of an engine's archive or database. */
typedef struct Asset {
    const char* path;
    const char* text;
} Asset;

extern const Asset assets[];
extern const size_t asset_count;

#endif
