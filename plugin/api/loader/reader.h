/* One load's way through a pack, which may be damaged in any way.
 *
 * The first failure sticks. After it numbers are 0, texts and lists are empty and allocations are NULL, so a caller
 * reads straight on and asks for the status at the end. */
#ifndef SHADERKILN_LOADER_READER_H
#define SHADERKILN_LOADER_READER_H

#include <shaderkiln/pack.h>
#include <stdio.h>
#include <zstd.h>

#include "format.h"

/* What tells one build of a program from another. */
typedef struct KilnStamp {
    const char* name;
    uint64_t content;
    uint64_t layout;
} KilnStamp;

typedef struct KilnStamps {
    KilnStamp* items; /* In order of their names. */
    size_t count;
    unsigned char hash[KILN_HASH_SIZE]; /* Of their pack. */
} KilnStamps;

/* Either a path or bytes. */
struct KilnPack {
    char* path;
    const unsigned char* bytes;
    size_t size;
    unsigned char hash[KILN_HASH_SIZE];
    const KilnStamps* stamps; /* As kiln_take_changes last saw them, or NULL. */
};

typedef struct KilnReader {
    KilnStatus status;
    const KilnPack* pack;
    FILE* file;
    uint32_t format;
    uint32_t size;
    uint32_t part_count;
    unsigned char hash[KILN_HASH_SIZE];

    ZSTD_DCtx* zstd;
    /* The part that was unpacked last. */
    unsigned char* part;
    size_t part_size;
    uint32_t part_number;

    /* The first allocation, which is the result and owns the others. */
    void* result;
} KilnReader;

typedef struct KilnPlace {
    uint32_t part;
    uint32_t offset;
    uint32_t size;
} KilnPlace;

/* What is left of an item. */
typedef struct KilnCursor {
    KilnReader* reader;
    const unsigned char* next;
    size_t left;
} KilnCursor;

/* Reads the header. */
void kiln_start(KilnReader* reader, const KilnPack* pack);
/* Returns the result, or frees it and returns NULL if anything has failed. */
void* kiln_finish(KilnReader* reader);
void kiln_fail(KilnReader* reader, KilnStatus status);

/* Zeroed, and aligned for any of the loader's types. NULL if `count` is 0. */
void* kiln_allocate(KilnReader* reader, size_t count, size_t size);

/* Of a text, to last as long as the result. */
const char* kiln_copy(KilnReader* reader, const char* text);

/* An item that lasts until the next is read. */
KilnCursor kiln_peek(KilnReader* reader, KilnPlace place);
/* An item that lasts as long as the result. It is aligned, and a zero follows it. */
KilnCursor kiln_keep(KilnReader* reader, KilnPlace place);

/* NULL if the item is shorter. */
const unsigned char* kiln_take_bytes(KilnCursor* cursor, size_t size);
uint32_t kiln_take_number(KilnCursor* cursor);
uint64_t kiln_take_bits(KilnCursor* cursor);
const char* kiln_take_text(KilnCursor* cursor);
KilnPlace kiln_take_place(KilnCursor* cursor);
/* Takes a list's length, and returns room for that many structures of `size`. */
void* kiln_take_list(KilnCursor* cursor, size_t size, size_t* count);

#endif
