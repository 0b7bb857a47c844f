/* prebuilt.c: unwraps a library of finished kernels, and loads it from memory. */
#include "emu/late/prebuilt.h"

#include "emu/abi/prebuilt.h"
#include "emu/core/module/module.h"
#include "emu/core/os/files.h"
#include "emu/core/os/host.h"
#include "emu/core/os/image.h"
#include "emu/support/cache.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PATH_BYTES = 64 };

struct prebuilt {
    const struct cushim_module *module;
    void *library;
    int file; /* open, since lines are read only when they are needed */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(struct prebuilt) loaded;

static const char *digits_in(const struct ptx_input *input)
{
    const char *option = input->options ? strstr(input->options, CUSHIM_PREBUILT_OPTION) : NULL;
    return option ? option + strlen(CUSHIM_PREBUILT_OPTION) : NULL;
}

bool cushim_prebuilt_is_wrapped_in(const struct ptx_module *linked)
{
    FOR_EACH (input, linked->inputs)
        if (digits_in(input))
            return true;
    return false;
}

static int value_of(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

/* A file in memory, or -1. The loader would crash on a damaged library, hence the digest at its end. */
static int unwrap(const char *digits, const char *source, struct ptx_error *error)
{
    size_t size = strspn(digits, "0123456789abcdef") / 2;
    char *bytes = malloc(size + 1);
    if (!bytes) {
        cushim_ptx_fail_for_memory(error);
        return -1;
    }
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(value_of(digits[2 * i]) << 4 | value_of(digits[2 * i + 1]));
    uint64_t digest = size > sizeof digest ? cushim_digest_bytes(CUSHIM_ABI_VERSION, bytes, size - sizeof digest) : 0;
    int file = -1;
    if (size <= sizeof digest || memcmp(bytes + size - sizeof digest, &digest, sizeof digest) != 0)
        cushim_ptx_fail(error, PTX_INVALID_IMAGE, source, 0, "it is damaged, or another version of cushim compiled it");
    else if ((file = cushim_memory_file(bytes, size)) < 0)
        cushim_ptx_fail(error, PTX_OUT_OF_MEMORY, source, 0, "%s", strerror(errno));
    free(bytes);
    return file;
}

/* The loader hands out one copy for each path, and a number is in use as one if the program has closed its file. */
static bool open_library(struct prebuilt *prebuilt, const char *source, struct ptx_error *error)
{
    for (; prebuilt->file >= 0; prebuilt->file = cushim_file_duplicate(prebuilt->file)) {
        char path[PATH_BYTES];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", cushim_host_process_number(), prebuilt->file);
        if (cushim_library_is_loaded(path))
            continue;
        prebuilt->library = cushim_library_load(path);
        const struct cushim_module *const *module =
            prebuilt->library ? cushim_library_find(prebuilt->library, CUSHIM_PREBUILT_SYMBOL) : NULL;
        if (!module)
            return cushim_ptx_fail(error, PTX_INVALID_IMAGE, source, 0, "%s", cushim_library_error());
        prebuilt->module = *module;
        return cushim_module_find(*module) || cushim_ptx_fail_for_memory(error);
    }
    return cushim_ptx_fail(error, PTX_OUT_OF_MEMORY, source, 0, "%s", strerror(errno));
}

static void close_library(const struct prebuilt *prebuilt)
{
    if (prebuilt->library)
        cushim_library_unload(prebuilt->library);
    if (prebuilt->file >= 0)
        close(prebuilt->file);
}

static bool enrol(const struct prebuilt *prebuilt, struct ptx_error *error)
{
    pthread_mutex_lock(&lock);
    bool has_room = TRY_APPEND(&loaded, *prebuilt);
    pthread_mutex_unlock(&lock);
    return has_room || cushim_ptx_fail_for_memory(error);
}

const struct cushim_module *cushim_prebuilt_load(struct ptx_module *linked, const char *source, struct ptx_error *error)
{
    struct prebuilt prebuilt = {.file = -1};
    if (linked->inputs.count == 1)
        prebuilt.file = unwrap(digits_in(linked->inputs.items[0]), source, error);
    else
        cushim_ptx_fail(error, PTX_INVALID_IMAGE, source, 0,
                        "an image from the clang front end cannot be linked with others; use --frontend=nvcc");
    cushim_ptx_free_module(linked);
    if (prebuilt.file >= 0 && open_library(&prebuilt, source, error) && enrol(&prebuilt, error))
        return prebuilt.module;
    close_library(&prebuilt);
    return NULL;
}

/* All zeros if there is none. */
static struct prebuilt find(const struct cushim_module *module, bool removes)
{
    struct prebuilt found = {0};
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < loaded.count && !found.module; i++)
        if (loaded.items[i].module == module) {
            found = loaded.items[i];
            if (removes)
                loaded.items[i] = loaded.items[--loaded.count];
        }
    pthread_mutex_unlock(&lock);
    return found;
}

bool cushim_is_prebuilt(const struct cushim_module *module)
{
    return find(module, false).module;
}

void cushim_prebuilt_unload(const struct cushim_module *module)
{
    /* Its destructor would wait for the work with the loader's lock held. At exit it stays. */
    cushim_module_unload(module);
    if (cushim_module_find(module))
        return;
    struct prebuilt prebuilt = find(module, true);
    close_library(&prebuilt);
}
