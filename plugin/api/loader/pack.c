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
    const size_t name_size = result != NULL ? strlen(entry.name) + 1 : 0;
    char* name = kiln_allocate(&reader, name_size, 1);
    if (name != NULL) {
        result->name = memcpy(name, entry.name, name_size);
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
