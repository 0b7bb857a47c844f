/* versions.c: simd code is made for each size of block, until there have been so many that one version for all sizes
 * is the better buy. Code for fibers is made once, and only if a launch needs it. */
#include "emu/late/versions.h"

#include "emu/core/module/module.h"
#include "emu/core/os/report.h"
#include "emu/core/os/settings.h"
#include "emu/late/twin.h"
#include "emu/late/unit.h"

#include <string.h>

enum { MOST_SIZES = 6 };

struct version {
    struct version *next;
    struct late_mode mode;
    bool has_failed;      /* which is said once, and not tried again */
    bool is_for_this_cpu; /* Valgrind shows the program fewer features than cushim-lower saw */
    struct late_unit unit;
    struct cushim_kernel code;
    struct cushim_late_kernel shown;
};

static bool serves(const struct version *version, struct late_mode mode)
{
    if (version->mode.is_simd != mode.is_simd)
        return false;
    /* What keeps a kernel from having any simd code does not depend on the size. */
    return version->has_failed || !version->mode.block.x || !version->code.find_block_entry ||
           memcmp(&version->mode.block, &mode.block, sizeof mode.block) == 0;
}

/* The earliest is the most particular. */
static const struct version *find(const struct late_kernel *kernel, struct late_mode mode, size_t *count)
{
    const struct version *found = NULL;
    *count = 0;
    for (const struct version *version = kernel->versions; version; version = version->next) {
        *count += version->mode.is_simd;
        if (serves(version, mode))
            found = version;
    }
    return found;
}

static const struct version *add(struct late_kernel *kernel, struct late_mode mode)
{
    struct version *version = calloc(1, sizeof *version);
    if (!version) {
        cushim_report_error(NULL, "out of memory for a kernel's code");
        return NULL;
    }
    version->mode = mode;
    version->has_failed = !cushim_late_open_unit(kernel, mode, &version->unit);
    if (!version->has_failed) {
        const struct cushim_unit *table = version->unit.table;
        char feature[CUSHIM_FEATURE_BYTES];
        version->is_for_this_cpu = !cushim_find_missing_feature(table->simd_cpu_features, feature);
        version->shown = kernel->shown;
        version->shown.constants =
            (struct cushim_reach){(uintptr_t)table->constants, table->constants_end - table->constants};
        version->shown.obstacle = table->obstacle;
        version->code = cushim_late_with_code(kernel->shown.listed, &version->unit);
        version->code.late = &version->shown;
    }
    version->next = kernel->versions;
    kernel->versions = version;
    return version;
}

/* Null if it cannot be lowered. */
static const struct version *version_for(struct late_kernel *kernel, struct late_mode mode)
{
    size_t count;
    const struct version *version = find(kernel, mode, &count);
    if (!version) {
        pthread_mutex_lock(&kernel->lock);
        version = find(kernel, mode, &count);
        if (count >= MOST_SIZES)
            mode.block = (struct cushim_xyz){0};
        if (!version)
            version = add(kernel, mode);
        pthread_mutex_unlock(&kernel->lock);
    }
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
    if (!cushim_settings()->fibers && !kernel->module->wants_fibers) {
        const struct version *simd = version_for(kernel, (struct late_mode){.is_simd = true, .block = block});
        if (!simd)
            return NULL;
        if (simd->is_for_this_cpu && can_run(&simd->unit, block, grid_x))
            return &simd->code;
    }
    const struct version *fiber = version_for(kernel, (struct late_mode){.is_simd = false});
    return fiber ? &fiber->code : NULL;
}

bool cushim_late_make_twin(const struct cushim_grid *grid, bool prefers_simd, struct cushim_kernel *twin)
{
    const struct late_kernel *kernel = late_kernel_of(grid->kernel);
    const struct late_mode simd = {.is_simd = true, .is_twin = true, .block = grid->block_size};
    struct late_unit unit;
    if (!(prefers_simd && cushim_late_open_unit(kernel, simd, &unit) && can_run(&unit, simd.block, grid->size.x)) &&
        !cushim_late_open_unit(kernel, (struct late_mode){.is_twin = true}, &unit))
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
