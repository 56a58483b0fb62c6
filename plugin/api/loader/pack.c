#include <stdlib.h>
#include <string.h>

#include "records.h"

const char* kiln_status_text(KilnStatus status) {
    switch (status) {
        case KILN_OK: return "done";
        case KILN_NOT_FOUND: return "the pack has no such program or variant";
        case KILN_UNREADABLE: return "the file cannot be opened";
        case KILN_NOT_A_PACK: return "this is no shader pack";
        case KILN_TOO_NEW: return "the pack is from a later version of Shaderkiln";
        case KILN_DAMAGED: return "the pack is damaged or cut short";
        case KILN_OUT_OF_MEMORY: return "out of memory";
    }
    return "unknown status";
}

static KilnStatus read_hash(const KilnPack* pack, unsigned char* hash) {
    KilnReader reader;
    kiln_start(&reader, pack);
    kiln_finish(&reader);
    memcpy(hash, reader.hash, KILN_HASH_SIZE);
    return reader.status;
}

static KilnStatus open_pack(const char* path, const void* bytes, size_t size, KilnPack** result) {
    const size_t path_size = path != NULL ? strlen(path) + 1 : 0;
    KilnPack* pack = malloc(sizeof *pack + path_size);
    *result = NULL;
    if (pack == NULL) return KILN_OUT_OF_MEMORY;
    pack->path = path != NULL ? memcpy(pack + 1, path, path_size) : NULL;
    pack->bytes = bytes;
    pack->size = size;
    pack->stamps = NULL;
    const KilnStatus status = read_hash(pack, pack->hash);
    if (status == KILN_OK) {
        *result = pack;
    } else {
        free(pack);
    }
    return status;
}

KilnStatus kiln_open_file(const char* path, KilnPack** pack) {
    return open_pack(path, NULL, 0, pack);
}

KilnStatus kiln_open_memory(const void* bytes, size_t size, KilnPack** pack) {
    return open_pack(NULL, bytes, size, pack);
}

void kiln_close(KilnPack* pack) {
    if (pack != NULL) kiln_release(pack->stamps);
    free(pack);
}

int kiln_has_changed(KilnPack* pack) {
    unsigned char hash[KILN_HASH_SIZE];
    if (read_hash(pack, hash) != KILN_OK || memcmp(hash, pack->hash, sizeof hash) == 0) return 0;
    memcpy(pack->hash, hash, sizeof hash);
    return 1;
}

typedef struct KilnEntry {
    const char* name; /* Lasts until the next item is read. */
    KilnPlace place;
} KilnEntry;

/* The item of that name, or at that index if the name is NULL. */
static KilnEntry search_tree(KilnReader* reader, KilnPlace root, const char* name, size_t index) {
    KilnEntry found = {"", root};
    for (uint32_t above = KILN_TALLEST_TREE + 1; above != 0 && reader->status == KILN_OK;) {
        KilnCursor node = kiln_peek(reader, found.place);
        const uint32_t height = kiln_take_number(&node);
        const uint32_t count = kiln_take_number(&node);
        /* So the search ends. */
        if (height >= above || count > KILN_FAN_OUT) kiln_fail(reader, KILN_DAMAGED);
        if (reader->status != KILN_OK) break;
        above = height;

        size_t items_in_each = 1;
        for (uint32_t level = 0; level < height; ++level) items_in_each *= KILN_FAN_OUT;
        const size_t wanted = index / items_in_each;
        index %= items_in_each;
        if (count == 0 || (name == NULL && wanted >= count)) kiln_fail(reader, KILN_NOT_FOUND);
        for (uint32_t i = 0; i < count; ++i) {
            KilnEntry entry;
            entry.name = kiln_take_text(&node);
            entry.place = kiln_take_place(&node);
            if (i != 0 && (name != NULL ? strcmp(entry.name, name) > 0 : i > wanted)) break;
            found = entry;
        }
    }
    if (reader->status == KILN_OK && name != NULL && strcmp(found.name, name) != 0) kiln_fail(reader, KILN_NOT_FOUND);
    return found;
}

static KilnEntry search_programs(KilnReader* reader, const char* name, size_t index) {
    KilnCursor first = kiln_peek(reader, (KilnPlace){.part = 0, .offset = 4, .size = 12});
    return search_tree(reader, kiln_take_place(&first), name, index);
}

typedef struct KilnProgramRecord {
    size_t variant_count;
    KilnPlace variants;
    KilnPlace folder;
    KilnCursor columns;
} KilnProgramRecord;

static KilnProgramRecord read_program(KilnReader* reader, KilnPlace place) {
    KilnProgramRecord program;
    program.columns = kiln_peek(reader, place);
    program.variant_count = kiln_take_number(&program.columns);
    program.variants = kiln_take_place(&program.columns);
    program.folder = kiln_take_place(&program.columns);
    /* The column of the names is always there. */
    if (program.variant_count > program.columns.left / 2) kiln_fail(reader, KILN_DAMAGED);
    if (reader->status != KILN_OK) program.variant_count = 0;
    return program;
}

static KilnProgramRecord start_at_program(KilnReader* reader, const KilnPack* pack, const char* name) {
    kiln_start(reader, pack);
    return read_program(reader, search_programs(reader, name, 0).place);
}

/* Marks the variants in which the macro does not have the wanted value. */
static void rule_out(const KilnProgramRecord* program, KilnDefine wanted, unsigned char* is_out) {
    KilnCursor columns = program->columns;
    const KilnStatus* status = &columns.reader->status;
    for (uint32_t left = kiln_take_number(&columns); left != 0 && *status == KILN_OK; --left) {
        const int is_wanted = strcmp(kiln_take_text(&columns), wanted.name) == 0;
        const uint32_t value_count = kiln_take_number(&columns);
        uint32_t code = wanted.value != NULL ? UINT32_MAX : 0;
        for (uint32_t i = 0; i < value_count && *status == KILN_OK; ++i) {
            const char* value = kiln_take_text(&columns);
            if (is_wanted && wanted.value != NULL && strcmp(value, wanted.value) == 0) code = i + 1;
        }
        const unsigned char* codes = kiln_take_bytes(&columns, 2 * program->variant_count);
        if (!is_wanted || codes == NULL) continue;
        for (size_t i = 0; i < program->variant_count; ++i) {
            is_out[i] |= (codes[2 * i] | (uint32_t)codes[2 * i + 1] << 8) != code;
        }
        return;
    }
    /* No variant defines it. */
    if (wanted.value != NULL) memset(is_out, 1, program->variant_count);
}

static KilnStatus finish_with_variant(KilnReader* reader, KilnPlace tree, size_t index, const KilnVariant** variant) {
    kiln_read_variant_record(reader, search_tree(reader, tree, NULL, index).place);
    *variant = kiln_finish(reader);
    return reader->status;
}

KilnStatus kiln_find_variant(const KilnPack* pack, const char* program, const char* name, const KilnDefine* defines,
                             size_t define_count, const KilnVariant** variant) {
    KilnReader reader;
    const KilnProgramRecord record = start_at_program(&reader, pack, program);
    size_t index = 0;
    unsigned char* is_out = calloc(record.variant_count + 1, 1);
    if (is_out != NULL) {
        if (name != NULL) rule_out(&record, (KilnDefine){"", name}, is_out);
        for (size_t i = 0; i < define_count; ++i) rule_out(&record, defines[i], is_out);
        while (is_out[index]) ++index;
        free(is_out);
    } else {
        kiln_fail(&reader, KILN_OUT_OF_MEMORY);
    }
    return finish_with_variant(&reader, record.variants, index, variant);
}

KilnStatus kiln_variant_at(const KilnPack* pack, const char* program, size_t index, const KilnVariant** variant) {
    KilnReader reader;
    const KilnProgramRecord record = start_at_program(&reader, pack, program);
    return finish_with_variant(&reader, record.variants, index, variant);
}

KilnStatus kiln_program_at(const KilnPack* pack, size_t index, const KilnProgram** program) {
    KilnReader reader;
    kiln_start(&reader, pack);
    const KilnEntry entry = search_programs(&reader, NULL, index);
    KilnProgram* result = kiln_allocate(&reader, 1, sizeof *result);
    if (result != NULL) {
        result->name = kiln_copy(&reader, entry.name);
        result->variant_count = read_program(&reader, entry.place).variant_count;
    }
    *program = kiln_finish(&reader);
    return reader.status;
}

KilnStatus kiln_read_folder(const KilnPack* pack, const char* program, const KilnFolder** folder) {
    KilnReader reader;
    const KilnProgramRecord record = start_at_program(&reader, pack, program);
    kiln_read_folder_record(&reader, record.folder);
    *folder = kiln_finish(&reader);
    return reader.status;
}

/* Format 1 cannot tell its programs apart, so with each new pack all count as changed in their layout. */
static void list_unstamped(KilnReader* reader, KilnStamps* stamps) {
    while (reader->status == KILN_OK) search_programs(reader, NULL, stamps->count++);
    if (reader->status == KILN_NOT_FOUND) reader->status = KILN_OK;
    stamps->items = kiln_allocate(reader, --stamps->count, sizeof *stamps->items);
    for (size_t i = 0; stamps->items != NULL && i < stamps->count; ++i) {
        stamps->items[i].name = kiln_copy(reader, search_programs(reader, NULL, i).name);
        memcpy(&stamps->items[i].layout, reader->hash, sizeof stamps->items[i].layout);
    }
}

static void read_stamps(KilnReader* reader) {
    KilnStamps* stamps = kiln_allocate(reader, 1, sizeof *stamps);
    if (stamps == NULL) return;
    memcpy(stamps->hash, reader->hash, KILN_HASH_SIZE);
    if (reader->format == KILN_FIRST_FORMAT) {
        list_unstamped(reader, stamps);
        return;
    }
    KilnCursor cursor = kiln_peek(reader, (KilnPlace){.part = 0, .offset = 16, .size = 12});
    cursor = kiln_keep(reader, kiln_take_place(&cursor));
    stamps->items = kiln_take_list(&cursor, sizeof *stamps->items, &stamps->count);
    for (size_t i = 0; i < stamps->count; ++i) {
        stamps->items[i].name = kiln_take_text(&cursor);
        stamps->items[i].content = kiln_take_bits(&cursor);
        stamps->items[i].layout = kiln_take_bits(&cursor);
    }
}

static void compare_stamps(KilnReader* reader, const KilnStamps* before, const KilnStamps* after) {
    KilnChanges* changes = kiln_allocate(reader, 1, sizeof *changes);
    KilnChange* items = kiln_allocate(reader, before->count + after->count, sizeof *items);
    if (items == NULL) return;
    changes->items = items;
    for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
        const int order = i == before->count  ? 1
                          : j == after->count ? -1
                                              : strcmp(before->items[i].name, after->items[j].name);
        const KilnStamp* was = order <= 0 ? &before->items[i++] : NULL;
        const KilnStamp* is = order >= 0 ? &after->items[j++] : NULL;
        KilnChangeKind kind = was == NULL ? KILN_ADDED : KILN_REMOVED;
        if (was != NULL && is != NULL) {
            if (was->layout == is->layout && was->content == is->content) continue;
            kind = was->layout == is->layout ? KILN_CODE_CHANGED : KILN_LAYOUT_CHANGED;
        }
        items[changes->count++] = (KilnChange){kiln_copy(reader, (was != NULL ? was : is)->name), kind};
    }
}

KilnStatus kiln_take_changes(KilnPack* pack, const KilnChanges** changes) {
    static const KilnStamps none = {NULL, 0, {0}};
    KilnReader reader;
    kiln_start(&reader, pack);
    if (pack->stamps == NULL || memcmp(pack->stamps->hash, reader.hash, KILN_HASH_SIZE) != 0) read_stamps(&reader);
    const KilnStamps* stamps = kiln_finish(&reader);

    KilnReader result = {.status = reader.status};
    compare_stamps(&result, stamps != NULL && pack->stamps != NULL ? pack->stamps : &none,
                   stamps != NULL ? stamps : &none);
    *changes = kiln_finish(&result);
    if (stamps != NULL && result.status == KILN_OK) {
        kiln_release(pack->stamps);
        pack->stamps = stamps;
    } else {
        kiln_release(stamps);
    }
    return result.status;
}
