/* versions.c: simd code is made for each size of block, until there have been so many that one version for all sizes
 * is the better buy. Code for fibers is made once, and only if a launch needs it.
 *
 * One thread lowers a version, under the kernel's lock. Loading takes the dynamic loader's lock, which a constructor
 * holds while it launches. So each thread that finds the version unloaded loads it with no lock of ours, and all but
 * the first to finish throw their copy away. */
#include "emu/late/versions.h"

#include "emu/core/module/module.h"
#include "emu/core/os/image.h"
#include "emu/core/os/report.h"
#include "emu/core/os/settings.h"
#include "emu/core/sched/process.h"
#include "emu/late/twin.h"
#include "emu/late/unit.h"

enum { MOST_SIZES = 6 };

struct version {
    struct version *next;
    struct late_mode mode;
    struct late_object object; /* until it is settled and has no loaders */
    unsigned loaders;          /* under the kernel's lock */

    atomic_bool is_settled; /* after which the rest may be read, and does not change */
    bool has_failed;        /* which is not tried again */
    bool is_for_this_cpu;   /* Valgrind shows the program fewer features than cushim-lower saw */
    struct late_unit unit;
    struct cushim_kernel code;
    struct cushim_late_kernel shown;
};

static const struct version *version_for(struct late_kernel *kernel, struct late_mode mode);

static bool wants_simd(const struct late_kernel *kernel)
{
    return !cushim_settings()->fibers && !kernel->module->wants_fibers;
}

static bool serves(const struct version *version, struct late_mode mode)
{
    if (version->mode.is_simd != mode.is_simd)
        return false;
    /* What keeps a kernel from having any simd code does not depend on the size. */
    return !version->mode.block.x || (version->is_settled && !version->code.find_block_entry) ||
           (version->mode.block.x == mode.block.x && version->mode.block.y == mode.block.y &&
            version->mode.block.z == mode.block.z);
}

/* The earliest is the most particular. */
static struct version *find(const struct late_kernel *kernel, struct late_mode mode, size_t *count)
{
    struct version *found = NULL;
    *count = 0;
    for (struct version *version = kernel->versions; version; version = version->next) {
        *count += version->mode.is_simd;
        if (serves(version, mode))
            found = version;
    }
    return found;
}

static struct version *find_or_add(struct late_kernel *kernel, struct late_mode mode, const char *tool_folder)
{
    size_t count;
    struct version *version = find(kernel, mode, &count);
    if (version)
        return version;
    if (!(version = calloc(1, sizeof *version))) {
        cushim_report_error(NULL, "out of memory for a kernel's code");
        return NULL;
    }
    if (count >= MOST_SIZES)
        mode.block = (struct cushim_xyz){0};
    version->mode = mode;
    version->is_settled = version->has_failed = !cushim_late_make_object(kernel, mode, tool_folder, &version->object);
    version->next = kernel->versions;
    kernel->versions = version;
    return version;
}

static void adopt(const struct late_kernel *kernel, struct version *version, const struct late_unit *unit)
{
    const struct cushim_unit *table = unit->table;
    char feature[CUSHIM_FEATURE_BYTES];
    version->unit = *unit;
    version->is_for_this_cpu = !cushim_find_missing_feature(table->simd_cpu_features, feature);
    version->shown = kernel->shown;
    version->shown.constants =
        (struct cushim_reach){(uintptr_t)table->constants, table->constants_end - table->constants};
    version->shown.obstacle = table->obstacle;
    version->code = cushim_late_with_code(kernel->shown.listed, unit);
    version->code.late = &version->shown;
}

static void load(struct late_kernel *kernel, struct version *version)
{
    struct late_unit unit;
    bool is_open = cushim_late_open_unit(kernel, &version->object, &unit);
    pthread_mutex_lock(&kernel->lock);
    bool is_first = !version->is_settled;
    if (is_first) {
        version->has_failed = !is_open;
        if (is_open)
            adopt(kernel, version, &unit);
        version->is_settled = true;
    }
    pthread_mutex_unlock(&kernel->lock);
    if (is_open && !is_first)
        cushim_late_close_unit(&unit);
}

/* A child is loaded by the worker that launches it, which cannot while a constructor waits for that worker. */
static void load_children(const struct late_kernel *parent, const struct ptx_slice *slice)
{
    FOR_EACH (import, slice->imports) {
        const struct cushim_kernel *child =
            import.symbol->kind == SYMBOL_KERNEL ? cushim_late_address(parent->module, import.symbol) : NULL;
        if (child && cushim_image_is_loading())
            version_for(late_kernel_of(child), (struct late_mode){.is_simd = wants_simd(parent)});
    }
}

static struct version *settle(struct late_kernel *kernel, struct late_mode mode)
{
    cushim_process_prepare();
    const char *tool_folder = cushim_late_tool_folder();
    pthread_mutex_lock(&kernel->lock);
    struct version *version = find_or_add(kernel, mode, tool_folder);
    if (version && !version->is_settled) {
        version->loaders++;
        pthread_mutex_unlock(&kernel->lock);
        load(kernel, version);
        load_children(kernel, &version->object.slice);
        pthread_mutex_lock(&kernel->lock);
        if (!--version->loaders)
            cushim_late_free_object(&version->object);
    }
    pthread_mutex_unlock(&kernel->lock);
    return version;
}

/* Null if it cannot be lowered. */
static const struct version *version_for(struct late_kernel *kernel, struct late_mode mode)
{
    const struct version *version = find(kernel, mode, &(size_t){0});
    if (!version || !version->is_settled)
        version = settle(kernel, mode);
    return version && !version->has_failed ? version : NULL;
}

/* Of a unit that was lowered for simd. */
static bool can_run(const struct late_unit *unit, struct cushim_xyz block, uint32_t grid_x)
{
    return unit->table->obstacle || unit->table->find_block_entry(block.x, block.y, block.z, grid_x);
}

const struct cushim_kernel *cushim_late_lower(const struct cushim_kernel *listed, struct cushim_xyz block,
                                              uint32_t grid_x)
{
    struct late_kernel *kernel = late_kernel_of(listed);
    if (wants_simd(kernel)) {
        const struct version *simd = version_for(kernel, (struct late_mode){.is_simd = true, .block = block});
        bool fits = simd && can_run(&simd->unit, block, grid_x);
        /* The grid may be too wide for that. */
        if (simd && !fits && (simd = version_for(kernel, (struct late_mode){.is_simd = true})))
            fits = can_run(&simd->unit, block, grid_x);
        if (!simd)
            return NULL;
        if (simd->is_for_this_cpu && fits)
            return &simd->code;
    }
    const struct version *fiber = version_for(kernel, (struct late_mode){.is_simd = false});
    return fiber ? &fiber->code : NULL;
}

static bool open_twin(const struct late_kernel *kernel, struct late_mode mode, struct late_unit *unit)
{
    struct late_object object;
    if (!cushim_late_make_object(kernel, mode, cushim_late_tool_folder(), &object))
        return false;
    bool is_open = cushim_late_open_unit(kernel, &object, unit);
    cushim_late_free_object(&object);
    return is_open;
}

bool cushim_late_make_twin(const struct cushim_grid *grid, bool prefers_simd, struct cushim_kernel *twin)
{
    const struct late_kernel *kernel = late_kernel_of(grid->kernel);
    const struct late_mode simd = {.is_simd = true, .is_twin = true, .block = grid->block_size};
    struct late_unit unit;
    if (!(prefers_simd && open_twin(kernel, simd, &unit) && can_run(&unit, simd.block, grid->size.x)) &&
        !open_twin(kernel, (struct late_mode){.is_twin = true}, &unit))
        return false;
    *twin = cushim_late_with_code(kernel->shown.listed, &unit);
    return true;
}

void cushim_late_free_versions(struct late_kernel *kernel)
{
    for (struct version *version = kernel->versions, *next; version; version = next) {
        next = version->next;
        if (!version->has_failed)
            cushim_late_close_unit(&version->unit);
        free(version);
    }
}
