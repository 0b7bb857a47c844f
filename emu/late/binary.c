/* binary.c: keeps what has been registered, and loads it when the core misses a handle.
 *
 * Constructors register, load and unregister under the dynamic loader's lock. So that is never asked for under one of
 * these. */
#include "emu/late/binary.h"

#include "emu/core/module/late.h"
#include "emu/core/os/image.h"
#include "emu/core/os/report.h"
#include "emu/core/sched/process.h"
#include "emu/ptx/image.h"

#include <pthread.h>
#include <unistd.h>

struct cushim_binary {
    const void *group;

    /* The registry's lock guards these. The lists no longer change once it is sealed, by its first use. */
    LIST(const void *) images;
    LIST(struct cushim_late_handle) handles;
    bool is_sealed, is_being_registered;
    size_t users; /* the registry, and the threads that are loading it */

    pthread_mutex_t lock; /* guards the rest */
    bool is_settled;
    enum cushim_load_status status;
    const struct cushim_module *module;
};

static struct {
    pthread_mutex_t lock;
    LIST(struct cushim_binary *) binaries;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Loading */

static enum cushim_load_status explain(const char *file, const struct ptx_error *error)
{
    static atomic_flag has_advised = ATOMIC_FLAG_INIT;
    if (error->status == PTX_ONLY_MACHINE_CODE || error->status == PTX_NONE_FOR_GPU) {
        if (!atomic_flag_test_and_set(&has_advised))
            cushim_report_warning("%s holds no PTX that the emulated H100 can run; rebuild it with -arch=sm_90", file);
        return CUSHIM_LOAD_NO_IMAGE;
    }
    cushim_report_error(NULL, "cannot load the device code of %s: %s", file, error->log);
    if (error->status == PTX_OUT_OF_MEMORY)
        return CUSHIM_LOAD_NO_MEMORY;
    return error->status == PTX_UNSUPPORTED_VERSION ? CUSHIM_LOAD_WRONG_VERSION : CUSHIM_LOAD_INVALID;
}

static void settle(struct cushim_binary *binary)
{
    struct cushim_image_place place = {.file = "the program"};
    cushim_image_locate(binary->images.items[0], &place);
    struct ptx_module ptx = {0};
    struct ptx_error error;
    bool is_sound = true;
    FOR_EACH (image, binary->images)
        is_sound = is_sound && cushim_ptx_add(&ptx, image, PTX_UNKNOWN_SIZE, "its PTX", NULL, &error);
    if (is_sound && cushim_ptx_link(&ptx, LINK_WHOLE, &error))
        binary->module =
            cushim_late_load_with_handles(&ptx, place.file, binary->handles.items, binary->handles.count, &error);
    cushim_ptx_free_module(&ptx);
    binary->status = binary->module ? CUSHIM_LOADED : explain(place.file, &error);
    binary->is_settled = true;
}

/* The caller holds the registry's lock, here and in the next. */
static void release(struct cushim_binary *binary)
{
    if (--binary->users)
        return;
    CLEAR(&binary->images);
    CLEAR(&binary->handles);
    free(binary);
}

static enum cushim_load_status load(struct cushim_binary *binary)
{
    binary->is_sealed = true;
    binary->users++;
    pthread_mutex_unlock(&registry.lock);
    cushim_ptx_load_unpackers();
    pthread_mutex_lock(&binary->lock);
    if (!binary->is_settled)
        settle(binary);
    enum cushim_load_status status = binary->status;
    pthread_mutex_unlock(&binary->lock);
    pthread_mutex_lock(&registry.lock);
    release(binary);
    return status;
}

/* The caller goes on to use the variable, whatever it is told. */
bool cushim_binary_load(struct cushim_binary *binary)
{
    pthread_mutex_lock(&registry.lock);
    bool has_failed = binary && load(binary) != CUSHIM_LOADED;
    pthread_mutex_unlock(&registry.lock);
    if (has_failed) {
        fflush(NULL);
        _exit(EXIT_FAILURE); /* exit() would run destructors, which may use it too */
    }
    return binary;
}

static struct cushim_binary *find_owner(const void *handle)
{
    FOR_EACH (binary, registry.binaries)
        FOR_EACH (known, binary->handles)
            if (known.handle == handle)
                return binary;
    return NULL;
}

static enum cushim_load_status load_owner(const void *handle)
{
    pthread_mutex_lock(&registry.lock);
    struct cushim_binary *binary = handle ? find_owner(handle) : NULL;
    enum cushim_load_status status = binary ? load(binary) : CUSHIM_LOAD_UNKNOWN;
    pthread_mutex_unlock(&registry.lock);
    return status;
}

static bool has_variables(const struct cushim_binary *binary)
{
    FOR_EACH (known, binary->handles)
        if (known.is_variable)
            return true;
    return false;
}

static void load_all(bool only_with_variables)
{
    pthread_mutex_lock(&registry.lock);
    FOR_EACH (binary, registry.binaries)
        if (!binary->is_being_registered && binary->handles.count && (!only_with_variables || has_variables(binary)))
            load(binary);
    pthread_mutex_unlock(&registry.lock);
}

/* Registering */

struct cushim_binary *cushim_binary_begin(const void *image, const void *group, bool *is_new)
{
    static const struct cushim_loader loader = {load_owner, load_all};
    cushim_loader = &loader;
    pthread_mutex_lock(&registry.lock);
    struct cushim_binary *binary = NULL;
    for (size_t i = registry.binaries.count; group && !binary && i--;)
        if (registry.binaries.items[i]->group == group && !registry.binaries.items[i]->is_sealed)
            binary = registry.binaries.items[i];
    if ((*is_new = !binary)) {
        if (!(binary = malloc(sizeof *binary)))
            cushim_out_of_memory();
        *binary = (struct cushim_binary){.group = group, .users = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
        APPEND(&registry.binaries, binary);
    }
    APPEND(&binary->images, image);
    binary->is_being_registered = true;
    pthread_mutex_unlock(&registry.lock);
    return binary;
}

void cushim_binary_add_handle(struct cushim_binary *binary, struct cushim_late_handle handle)
{
    pthread_mutex_lock(&registry.lock);
    if (!binary->is_sealed)
        APPEND(&binary->handles, handle);
    pthread_mutex_unlock(&registry.lock);
}

void cushim_binary_end(struct cushim_binary *binary)
{
    pthread_mutex_lock(&registry.lock);
    binary->is_being_registered = false;
    pthread_mutex_unlock(&registry.lock);
}

/* At exit it stays, as any module does. */
void cushim_binary_unregister(struct cushim_binary *binary)
{
    if (cushim_process_is_exiting())
        return;
    pthread_mutex_lock(&registry.lock);
    REMOVE(&registry.binaries, binary);
    pthread_mutex_unlock(&registry.lock);

    pthread_mutex_lock(&binary->lock);
    binary->is_settled = true;
    binary->status = CUSHIM_LOAD_UNKNOWN;
    pthread_mutex_unlock(&binary->lock);
    if (binary->module)
        cushim_late_unload(binary->module);

    pthread_mutex_lock(&registry.lock);
    release(binary);
    pthread_mutex_unlock(&registry.lock);
}
