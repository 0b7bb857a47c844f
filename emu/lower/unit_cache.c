/* unit_cache.c: an entry is a header, the object, the messages, and then the imports, each text with its zero. */
#include "emu/lower/unit_cache.h"

#include "emu/support/cache.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct header {
    struct key checksum; /* of the whole key, which the file's name has only part of, and of all that follows */
    uint64_t object_bytes;
    struct kernel_needs needs;
};

static void add_text(llvm_blake3_hasher *hasher, const char *text)
{
    llvm_blake3_hasher_update(hasher, text, strlen(text) + 1);
}

static void add_bytes(llvm_blake3_hasher *hasher, const void *bytes, size_t size)
{
    llvm_blake3_hasher_update(hasher, &size, sizeof size);
    llvm_blake3_hasher_update(hasher, bytes, size);
}

static bool add_file(llvm_blake3_hasher *hasher, const char *path)
{
    LLVMMemoryBufferRef file = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &message))
        return false;
    add_bytes(hasher, LLVMGetBufferStart(file), LLVMGetBufferSize(file));
    LLVMDisposeMemoryBuffer(file);
    return true;
}

/* It is too large to read. */
static bool add_llvm(llvm_blake3_hasher *hasher)
{
    Dl_info library;
    struct stat status;
    if (!dladdr(LLVMGetFirstTarget(), &library) || stat(library.dli_fname, &status) != 0)
        return false;
    add_bytes(hasher, &status.st_size, sizeof status.st_size);
    add_bytes(hasher, &status.st_mtim, sizeof status.st_mtim);
    return true;
}

static struct key finish(llvm_blake3_hasher *hasher)
{
    struct key key;
    llvm_blake3_hasher_finalize(hasher, key.bytes, sizeof key.bytes);
    return key;
}

static char *path_of(const struct key *key)
{
    uint64_t start;
    memcpy(&start, key->bytes, sizeof start);
    return cushim_cache_path(start, ".unit");
}

bool find_file_key(const struct unit *file, struct key *key)
{
    llvm_blake3_hasher hasher;
    llvm_blake3_hasher_init(&hasher);
    /* Messages name files from the working folder. */
    SCOPED char *here = getcwd(NULL, 0), *some_entry = path_of(&(struct key){0});
    /* What a unit takes from the device library is in its text, but for the models of --exact-math. */
    bool is_known = here && some_entry && add_file(&hasher, "/proc/self/exe") && add_llvm(&hasher) &&
                    (!file->options.exact || add_file(&hasher, file->options.library_path));
    if (is_known) {
        add_text(&hasher, here);
        add_text(&hasher, LLVMGetTargetMachineCPU(file->target.machine));
        add_text(&hasher, LLVMGetTargetMachineFeatureString(file->target.machine));
        add_bytes(&hasher, &file->options.verify, sizeof file->options.verify);
        FOR_EACH (option, file->options.for_kernels)
            add_text(&hasher, option);
        *key = finish(&hasher);
    }
    return is_known;
}

struct key unit_key(const struct key *file_key, const struct kernel *kernel, const char *text)
{
    llvm_blake3_hasher hasher;
    llvm_blake3_hasher_init_keyed(&hasher, file_key->bytes);
    add_text(&hasher, text);
    add_bytes(&hasher, kernel->parameters.items, kernel->parameters.count * sizeof *kernel->parameters.items);
    add_bytes(&hasher, kernel->launches.items, kernel->launches.count * sizeof *kernel->launches.items);
    add_bytes(&hasher, &kernel->is_exported, sizeof kernel->is_exported);
    add_bytes(&hasher, &kernel->max_threads, sizeof kernel->max_threads);
    add_bytes(&hasher, &kernel->needs, sizeof kernel->needs);
    return finish(&hasher);
}

static struct key checksum_of(const struct key *key, const char *entry, size_t size)
{
    llvm_blake3_hasher hasher;
    llvm_blake3_hasher_init_keyed(&hasher, key->bytes);
    add_bytes(&hasher, entry + sizeof(struct key), size - sizeof(struct key));
    return finish(&hasher);
}

bool load_unit(const struct key *key, struct part *part)
{
    size_t size = 0;
    char *path = path_of(key), *entry = path ? cushim_read_cached(path, &size) : NULL;
    const struct header *header = (const struct header *)entry;
    bool is_sound = size > sizeof *header && memcmp(checksum_of(key, entry, size).bytes, entry, sizeof *key) == 0;
    if (is_sound) {
        cushim_renew_cached(path);
        part->kernel->needs = header->needs;
        part->object = entry + sizeof *header;
        part->object_bytes = header->object_bytes;
        part->messages = part->object + part->object_bytes;
        for (const char *text = strchr(part->messages, '\0') + 1; text < entry + size; text += strlen(text) + 1)
            APPEND(&part->imports, text);
    } else {
        free(entry);
    }
    free(path);
    return is_sound;
}

void store_unit(const struct key *key, const struct part *part)
{
    SCOPED char *entry = NULL, *path = path_of(key);
    size_t size = 0;
    FILE *out = open_text(&entry, &size);
    fwrite(&(struct header){.object_bytes = part->object_bytes, .needs = part->kernel->needs}, sizeof(struct header), 1,
           out);
    fwrite(part->object, 1, part->object_bytes, out);
    fwrite(part->messages, 1, strlen(part->messages) + 1, out);
    FOR_EACH (import, part->imports)
        fwrite(import, 1, strlen(import) + 1, out);
    close_text(out);
    ((struct header *)entry)->checksum = checksum_of(key, entry, size);
    if (path)
        cushim_write_cached(path, entry, size);
}
