/* fatbin.c: finds PTX in a fatbin, which is a header and then entries, each a header and its payload. */
#include "emu/ptx/fatbin.h"

#include "emu/ptx/gpu.h"
#include "emu/ptx/image.h"

#include <dlfcn.h>
#include <string.h>

struct fatbin_header {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t entries_size;
};

enum { ENTRY_PTX = 1 };
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_SPECIFIC = 0x100000 };

struct entry_header {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size; /* with its padding */
    uint32_t packed_size;
    uint32_t options; /* where in the header a struct span lies; or zero */
    uint16_t isa_minor, isa_major;
    uint32_t target;
    uint32_t name_offset, name_size;
    uint64_t flags;
    uint64_t unused;
    uint64_t unpacked_size;
};

struct span {
    uint32_t offset, size;
};

struct entry {
    const char *start; /* null for none */
    struct entry_header header;
};

static bool fail_as_damaged(struct ptx_error *error)
{
    return cushim_ptx_fail(error, PTX_INVALID_IMAGE, NULL, 0, "the fatbin is damaged");
}

/* The latest target that runs here wins, but one whose PTX we can read comes first. Zero if it does not run. */
static unsigned merit_of(const struct entry_header *header)
{
    bool is_specific = header->flags & FLAG_SPECIFIC;
    if (!runs_here(header->target, is_specific))
        return 0;
    bool is_readable = 10 * header->isa_major + header->isa_minor <= NEWEST_VERSION;
    return 1 + is_specific + header->target + is_readable * (OUR_TARGET + 2);
}

static bool choose_entry(const char *at, uint64_t left, struct entry *best, struct ptx_error *error)
{
    struct entry other = {0}; /* PTX that does not run here */
    while (left) {
        struct entry entry = {.start = at};
        const struct entry_header *header = &entry.header;
        if (left < sizeof *header)
            return fail_as_damaged(error);
        memcpy(&entry.header, at, sizeof *header);
        if (header->header_size < sizeof *header || header->header_size > left ||
            header->payload_size > left - header->header_size)
            return fail_as_damaged(error);
        if (header->kind == ENTRY_PTX && !merit_of(header))
            other = entry;
        else if (header->kind == ENTRY_PTX && (!best->start || merit_of(header) > merit_of(&best->header)))
            *best = entry;
        at += header->header_size + header->payload_size;
        left -= header->header_size + header->payload_size;
    }
    if (best->start)
        return true;
    if (other.start)
        return cushim_ptx_fail(error, PTX_NONE_FOR_GPU, NULL, 0, "the fatbin has PTX for sm_%u, but none for sm_%d",
                               other.header.target, OUR_TARGET);
    return cushim_ptx_fail(error, PTX_ONLY_MACHINE_CODE, NULL, 0, "the fatbin has no PTX, only code for GPUs");
}

/* The libraries are loaded, not linked, so that no program's link line has to name them. */
static struct unpacker {
    const char *file, *name;
    void *_Atomic function;
    _Atomic bool was_sought;
} zstd_unpacker = {.file = "libzstd.so.1", .name = "ZSTD_decompress"},
  lz4_unpacker = {.file = "liblz4.so.1", .name = "LZ4_decompress_safe"};

static void *find_function(struct unpacker *unpacker)
{
    void *library = unpacker->was_sought ? NULL : dlopen(unpacker->file, RTLD_LAZY);
    if (library)
        unpacker->function = dlsym(library, unpacker->name);
    unpacker->was_sought = true;
    return unpacker->function;
}

void cushim_ptx_load_unpackers(void)
{
    find_function(&zstd_unpacker);
    find_function(&lz4_unpacker);
}

static bool unpack(const struct entry *entry, char *text, struct ptx_error *error)
{
    const struct entry_header *header = &entry->header;
    const char *packed = entry->start + header->header_size;
    bool is_zstd = header->flags & FLAG_ZSTD;
    struct unpacker *unpacker = is_zstd ? &zstd_unpacker : &lz4_unpacker;
    void *function = find_function(unpacker);
    if (!function)
        return cushim_ptx_fail(error, PTX_INVALID_IMAGE, NULL, 0,
                               "the fatbin's PTX is compressed, and needs %s, which cannot be loaded", unpacker->file);
    size_t (*zstd)(void *, size_t, const void *, size_t) = function;
    int (*lz4)(const char *, char *, int, int) = function;
    uint64_t size = is_zstd ? zstd(text, header->unpacked_size, packed, header->packed_size)
                            : (uint64_t)lz4(packed, text, (int)header->packed_size, (int)header->unpacked_size);
    return size == header->unpacked_size || fail_as_damaged(error);
}

static bool read_options(const struct entry *entry, struct ptx_text *text, struct ptx_error *error)
{
    const struct entry_header *header = &entry->header;
    struct span span = {0};
    if (header->options > header->header_size - sizeof span)
        return fail_as_damaged(error);
    if (header->options)
        memcpy(&span, entry->start + header->options, sizeof span);
    if (span.size && (uint64_t)span.offset + span.size > header->header_size)
        return fail_as_damaged(error);
    text->options = strndup(span.size ? entry->start + span.offset : "", span.size);
    return text->options || cushim_ptx_fail_for_memory(error);
}

static bool read_text(const struct entry *entry, struct ptx_text *text, struct ptx_error *error)
{
    const struct entry_header *header = &entry->header;
    bool is_packed = header->flags & (FLAG_LZ4 | FLAG_ZSTD);
    uint64_t size = is_packed ? header->unpacked_size : header->payload_size;
    if (larger(size, header->payload_size) > LARGEST_TEXT)
        return cushim_ptx_fail(error, PTX_INVALID_IMAGE, NULL, 0, "the fatbin's PTX is larger than 1 GiB");
    if (is_packed && header->packed_size > header->payload_size)
        return fail_as_damaged(error);
    text->text = malloc(size + 1);
    if (!text->text)
        return cushim_ptx_fail_for_memory(error);
    if (!is_packed)
        memcpy(text->text, entry->start + header->header_size, size);
    else if (!unpack(entry, text->text, error))
        return false;
    text->text[size] = '\0';
    text->size = strlen(text->text);
    return true;
}

bool cushim_ptx_read_fatbin(const void *fatbin, size_t size, struct ptx_text *text, struct ptx_error *error)
{
    struct fatbin_header header;
    if (size < sizeof header)
        return fail_as_damaged(error);
    memcpy(&header, fatbin, sizeof header);
    if (memcmp(fatbin, FATBIN_MAGIC, sizeof header.magic) != 0 || header.header_size < sizeof header ||
        header.header_size > size || header.entries_size > size - header.header_size)
        return fail_as_damaged(error);
    struct entry best = {0};
    return choose_entry((const char *)fatbin + header.header_size, header.entries_size, &best, error) &&
           read_options(&best, text, error) && read_text(&best, text, error);
}
