/* tool.c: an entry in the cache is the product and a checksum. That covers the slice too, by another digest than the
 * one in the entry's name. */
#include "emu/late/tool.h"

#include "emu/core/os/cpu/cpu.h"
#include "emu/core/os/files.h"
#include "emu/core/os/image.h"
#include "emu/core/os/report.h"
#include "emu/core/os/settings.h"
#include "emu/support/arithmetic.h"
#include "emu/support/cache.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATIENCE (5 * SECOND)
#define SHARED_CORE "libcudart-cushim.so"

enum { TEXT_BYTES = 1024 };

/* Finding the tools */

/* cushim-cc puts lib64 on a program's search path for libraries, and pkg-config puts libexec there. */
static char *search_tool_folder(void)
{
    const char *chosen = secure_getenv("CUSHIM_TOOLKIT");
    if (chosen && *chosen)
        return cushim_path_resolve(chosen, "libexec");
    char *part = cushim_library_locate(SHARED_CORE);
    if (!part && !(part = cushim_library_locate("cushim-lower")))
        return cushim_path_resolve(CUSHIM_TOOLKITDIR, "libexec");
    *strrchr(part, '/') = '\0';
    char *folder = cushim_path_resolve(part, "../libexec");
    free(part);
    return folder;
}

/* The search takes the loader's lock, so no thread waits for another's. */
const char *cushim_late_tool_folder(void)
{
    static char *_Atomic folder;
    if (!folder) {
        char *found = search_tool_folder();
        if (!atomic_compare_exchange_strong(&folder, &(char *){NULL}, found))
            free(found);
    }
    return folder;
}

/* Slicing */

static bool find_roots(const struct late_kernel *kernel, symbol_list *roots, struct ptx_error *error)
{
    struct ptx_needs needs = {0};
    if (!cushim_ptx_find_needs(&kernel->module->ptx, kernel->symbol, &needs, error))
        return false;
    bool has_room = RESERVE(roots, needs.functions.count);
    FOR_EACH (function, needs.functions)
        if (has_room && (function == kernel->symbol ||
                         (needs.calls_indirectly && function->is_address_taken && function->is_defined)))
            roots->items[roots->count++] = function;
    cushim_ptx_free_needs(&needs);
    return has_room || cushim_ptx_fail(error, PTX_OUT_OF_MEMORY, NULL, 0, "out of memory");
}

bool cushim_late_slice(const struct late_kernel *kernel, struct ptx_slice *slice)
{
    struct ptx_error error;
    symbol_list roots = {0};
    *slice = (struct ptx_slice){0};
    bool is_made = find_roots(kernel, &roots, &error) &&
                   cushim_ptx_slice(&kernel->module->ptx, roots.items, roots.count, slice, &error);
    if (!is_made)
        cushim_report_error(NULL, "%s", error.log);
    CLEAR(&roots);
    return is_made;
}

/* The cache */

static const char *verification(void)
{
    const char *value = getenv("CUSHIM_VERIFY_IR");
    return value && *value == '1' ? "CUSHIM_VERIFY_IR=1" : NULL;
}

/* Reading the tool would take longer than all the rest. */
static uint64_t digest_file(uint64_t key, const char *path)
{
    struct stat status = {0};
    if (path)
        stat(path, &status);
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return cushim_digest_bytes(key, (const char *)facts, sizeof facts);
}

static uint64_t digest_job(const struct late_job *job)
{
    struct cushim_cpu_signature cpu = cushim_cpu_signature();
    uint64_t key = cushim_digest_bytes(0, (const char *)&cpu, sizeof cpu);
    key = digest_file(digest_file(key, job->words[0]), job->other_input);
    for (const char *const *word = job->words; *word; word++)
        key = cushim_digest(key, *word);
    return cushim_digest(key, verification() ? "verified" : "");
}

static bool fetch(struct late_product *product, uint64_t seed)
{
    size_t size = 0;
    char *entry = product->path ? cushim_read_cached(product->path, &size) : NULL;
    uint64_t checksum = size >= sizeof checksum ? cushim_digest_bytes(seed, entry, size - sizeof checksum) : 0;
    if (size < sizeof checksum || memcmp(entry + size - sizeof checksum, &checksum, sizeof checksum) != 0) {
        free(entry);
        return false;
    }
    cushim_renew_cached(product->path);
    product->bytes = entry;
    product->size = size - sizeof checksum;
    entry[product->size] = '\0';
    return true;
}

/* A path is of no use afterwards unless the entry has taken the place of what was there. */
static void store(struct late_product *product, uint64_t seed)
{
    uint64_t checksum = cushim_digest_bytes(seed, product->bytes, product->size);
    char *entry = product->path ? malloc(product->size + sizeof checksum) : NULL;
    if (entry)
        memcpy(mempcpy(entry, product->bytes, product->size), &checksum, sizeof checksum);
    if (!entry || !cushim_write_cached(product->path, entry, product->size + sizeof checksum)) {
        free(product->path);
        product->path = NULL;
    }
    free(entry);
}

/* Running */

static bool run(const struct late_job *job, struct late_product *product)
{
    /* The system's ld comes first: under `cushim exec` the user's is ours. */
    const char *users_path = secure_getenv("PATH");
    char *path = NULL, excuse[TEXT_BYTES];
    if (asprintf(&path, "PATH=/usr/bin:/bin%s%s", users_path ? ":" : "", users_path ? users_path : "") < 0)
        path = NULL;
    snprintf(excuse, sizeof excuse, "still %s; %s", job->purpose,
             product->path ? "later runs will find it in the cache" : "there is no cache, so every run does this");
    struct cushim_child child = {.words = job->words,
                                 .environment = (const char *[]){path, verification(), NULL},
                                 .input = job->slice->text,
                                 .input_bytes = job->slice->size,
                                 .patience = PATIENCE,
                                 .excuse = excuse};
    cushim_lowerings_under_way++;
    int problem = path ? cushim_child_run(&child) : ENOMEM;
    cushim_lowerings_under_way--;
    free(path);
    if (problem) {
        cushim_report_error(NULL, "cannot run %s: %s", job->words[0], strerror(problem));
        return false;
    }
    bool has_succeeded = job->finish(&child);
    free(child.log);
    product->bytes = child.output;
    product->size = child.output_bytes;
    return has_succeeded;
}

bool cushim_late_produce(const struct late_job *job, struct late_product *product)
{
    const struct ptx_slice *slice = job->slice;
    uint64_t key = cushim_digest_bytes(digest_job(job), slice->text, slice->size);
    uint64_t seed = cushim_digest_bytes(scramble(key), slice->text, slice->size);
    *product = (struct late_product){.path = cushim_cache_path(key, job->extension)};
    bool is_cached = fetch(product, seed);
    if (cushim_settings()->shows_lowering)
        fprintf(stderr, "cushim: note: %s%s\n", is_cached ? "the cache spares " : "", job->purpose);
    if (is_cached)
        return true;
    if (!run(job, product)) {
        cushim_late_free_product(product);
        return false;
    }
    store(product, seed);
    return true;
}

void cushim_late_free_product(struct late_product *product)
{
    free(product->bytes);
    free(product->path);
}
