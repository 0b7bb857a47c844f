/* kernel_names.c: matches names against the symbols of a back end's kernels, and remembers each answer. */
#include "runtime/kernel_names.h"

#include "emu/support/demangle.h"
#include "runtime/backend.h"

#include <stdlib.h>
#include <string.h>

/* Here a name is more than a message, so even a static link must take in the demangler. */
__attribute__((used)) static __typeof__(__cxa_demangle) *const demangler = __cxa_demangle;

struct cushim_known_kernel {
    struct cushim_known_kernel *next;
    const void *kernel;
    char name[];
};

struct search {
    const char *name;
    size_t kernel_count;
    const char *symbol, *rival_symbol; /* of the first match, and of another kernel that matches */
    const void *kernel;
};

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* Demangled, a kernel reads like `void (anonymous namespace)::blur<16>(float*)`. The parameters may be given too. */
static bool is_named(const char *symbol, const char *name)
{
    if (strcmp(symbol, name) == 0)
        return true;
    char *demangled = cushim_demangle(symbol);
    if (!demangled)
        return false;
    const char *declaration = after(after(demangled, "void "), "(anonymous namespace)::");
    const char *rest = after(declaration, name);
    bool matches = rest != declaration && (*rest == '(' || *rest == '\0');
    free(demangled);
    return matches;
}

static void consider(void *context, const char *symbol, const void *kernel)
{
    struct search *search = context;
    search->kernel_count++;
    if (!is_named(symbol, search->name))
        return;
    if (!search->symbol) {
        search->symbol = symbol;
        search->kernel = kernel;
        return;
    }
    /* Each file that uses a template's instance holds a copy of it. */
    bool is_copy = kernel == search->kernel || (strchr(search->name, '<') && strcmp(symbol, search->symbol) == 0);
    if (!is_copy)
        search->rival_symbol = symbol;
}

static cushim_status search_backend(const struct cushim_backend *backend, const char *name, const void **kernel)
{
    struct search search = {.name = name};
    backend->visit_kernels(consider, &search);
    *kernel = search.kernel;
    if (search.rival_symbol)
        return cushim_fail(CUSHIM_ERROR_KERNEL_NAME, "several kernels are named %s, among them %s and %s", name,
                           search.symbol, search.rival_symbol);
    if (!search.symbol)
        return cushim_fail(CUSHIM_ERROR_KERNEL_NAME,
                           "none of the %zu kernels on back end %s is named %s; was its file built with --backend=%s "
                           "or all, and linked?",
                           search.kernel_count, backend->name, name, backend->name);
    return CUSHIM_OK;
}

static size_t bucket_of(const char *name)
{
    size_t hash = 0;
    while (*name)
        hash = 31 * hash + (unsigned char)*name++;
    return hash % CUSHIM_NAME_BUCKETS;
}

/* Without memory the name is simply searched for again; two threads may both add it, which is harmless. */
static void remember(struct cushim_known_kernel *_Atomic *bucket, const char *name, const void *kernel)
{
    size_t name_bytes = strlen(name) + 1;
    struct cushim_known_kernel *known = malloc(sizeof *known + name_bytes);
    if (!known)
        return;
    known->kernel = kernel;
    memcpy(known->name, name, name_bytes);
    known->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &known->next, known)) {
    }
}

cushim_status cushim_find_named_kernel(cushim_device *device, const char *name, const void **kernel)
{
    struct cushim_known_kernel *_Atomic *bucket = &device->known[bucket_of(name)];
    for (const struct cushim_known_kernel *known = atomic_load(bucket); known; known = known->next)
        if (strcmp(known->name, name) == 0) {
            *kernel = known->kernel;
            return CUSHIM_OK;
        }
    cushim_status status = search_backend(device->backend, name, kernel);
    if (status == CUSHIM_OK)
        remember(bucket, name, *kernel);
    return status;
}

void cushim_forget_kernel_names(cushim_device *device)
{
    for (size_t i = 0; i < CUSHIM_NAME_BUCKETS; i++)
        for (struct cushim_known_kernel *known = atomic_load(&device->known[i]), *next; known; known = next) {
            next = known->next;
            free(known);
        }
}
