/* Reads the packs that `shaderkiln build --pack` writes. C99, and needs only zstd.
 *
 * No function prints or keeps a pointer that it was given, but for a pack's bytes in memory. Any number of threads may
 * load from one pack at once. After a failure, the result is NULL. */
#ifndef SHADERKILN_PACK_H
#define SHADERKILN_PACK_H

#include <shaderkiln/variant.h>

#if !defined(SHADERKILN_BUILDING)
#define KILN_API
#elif defined(_WIN32)
#define KILN_API __declspec(dllexport)
#else
#define KILN_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum KilnStatus {
    KILN_OK,
    KILN_NOT_FOUND,  /* The pack has no such program or variant. */
    KILN_UNREADABLE, /* The file cannot be opened. */
    KILN_NOT_A_PACK,
    KILN_TOO_NEW, /* A later version of Shaderkiln wrote it. */
    KILN_DAMAGED, /* Or cut short. */
    KILN_OUT_OF_MEMORY
} KilnStatus;

/* A few words for a message. */
KILN_API const char* kiln_status_text(KilnStatus status);

typedef struct KilnPack KilnPack;

/* The file is not held open, so a build can replace it on any system. Each load reads from the pack that is at `path`
 * then, and never mixes two. */
KILN_API KilnStatus kiln_open_file(const char* path, KilnPack** pack);
/* The bytes need no alignment, and must last until the pack is closed. */
KILN_API KilnStatus kiln_open_memory(const void* bytes, size_t size, KilnPack** pack);
/* What was loaded stays valid. Ignores NULL. */
KILN_API void kiln_close(KilnPack* pack);

/* Nonzero if the file has become a pack with other content since it was opened, or since this last said so. It reads
 * only the header, so it suits each frame. For one thread at a time. */
KILN_API int kiln_has_changed(KilnPack* pack);

typedef enum KilnChangeKind {
    KILN_ADDED,
    KILN_CODE_CHANGED,   /* New pipelines will do: every variant has the layout that it had. */
    KILN_LAYOUT_CHANGED, /* Some variant has another layout_hash, or the program has other variants. */
    KILN_REMOVED
} KilnChangeKind;

typedef struct KilnChange {
    const char* program;
    KilnChangeKind kind;
} KilnChange;

typedef struct KilnChanges {
    const KilnChange* items; /* In order of the programs' names. */
    size_t count;
} KilnChanges;

/* The programs that differ from when this last succeeded. The first call lists them all as added. While the file stays
 * the same it reads only the header, so it suits each frame. For one thread at a time. */
KILN_API KilnStatus kiln_take_changes(KilnPack* pack, const KilnChanges** changes);

/* The first variant that has all of those values, and that name unless it is NULL. */
KILN_API KilnStatus kiln_find_variant(const KilnPack* pack, const char* program, const char* name,
                                      const KilnDefine* defines, size_t define_count, const KilnVariant** variant);
/* In the manifest's order. */
KILN_API KilnStatus kiln_variant_at(const KilnPack* pack, const char* program, size_t index,
                                    const KilnVariant** variant);

typedef struct KilnProgram {
    const char* name;
    size_t variant_count;
} KilnProgram;

/* In order of their names. Gives KILN_NOT_FOUND after the last. */
KILN_API KilnStatus kiln_program_at(const KilnPack* pack, size_t index, const KilnProgram** program);

typedef struct KilnFile {
    const char* name;
    const void* bytes; /* A zero follows them. */
    size_t size;
} KilnFile;

typedef struct KilnFolder {
    const KilnFile* files;
    size_t file_count;
} KilnFolder;

/* The program as loose files, with its manifest and its full reflection. */
KILN_API KilnStatus kiln_read_folder(const KilnPack* pack, const char* program, const KilnFolder** folder);

/* Frees a variant, a program, a folder or changes, and all that it points to. Ignores NULL. */
KILN_API void kiln_release(const void* result);

#ifdef __cplusplus
}
#endif

#endif
