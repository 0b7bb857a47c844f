/* emu.c: shows the tracer what the emulator's core does, whichever API asked for it. */
#include "emu/core/exec/blocks.h"
#include "emu/core/module/late.h"
#include "emu/core/os/settings.h"
#include "emu/core/sched/observer.h"
#include "runtime/trace/tap/emu_twin.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct trace_tap tap;

static __thread struct trace_launch launch; /* has no tap unless this thread's launch is being traced */

static bool is_portable(const struct cushim_kernel *kernel)
{
    const struct cushim_module *module = cushim_kernel_module(kernel);
    return !kernel->late && (!module || !module->bitcode);
}

static void describe(const struct trace_launch *first, char *text, size_t size)
{
    if (first->kind == TRACE_LIBRARY_CALL) {
        snprintf(text, size, "host libraries");
        return;
    }
    const struct cushim_kernel *kernel = ((const struct cushim_grid *)first->own)->kernel;
    bool is_simd = kernel->find_block_entry && !cushim_settings()->fibers;
    const char *engine = is_portable(kernel) ? "portable" : is_simd ? "simd" : "fiber";
    snprintf(text, size, "%s engine", engine);
}

/* With several devices, only a queue reaches the right one's contents of a variable. */
static bool copy(const struct trace_memory *memory, void *to, const void *from, size_t size)
{
    if (memory->kind != TRACE_VARIABLE || cushim_gpu_count() == 1 || cushim_trace_inside_twin) {
        memcpy(to, from, size);
        return true;
    }
    struct cushim_queue *queue = cushim_queue_create(launch.device, false);
    if (!queue)
        return false;
    bool copied =
        cushim_queue_copy(queue, &(struct cushim_transfer){.to = to, .from = from, .box = {.row_bytes = size}}) &&
        cushim_queue_wait(queue) == CUSHIM_FAULT_NONE;
    cushim_queue_release(queue);
    return copied;
}

static bool read_memory(const struct trace_memory *memory, size_t offset, void *to, size_t size)
{
    return copy(memory, to, (const char *)memory->address + offset, size);
}

static bool write_memory(const struct trace_memory *memory, size_t offset, const void *from, size_t size)
{
    return copy(memory, (char *)memory->address + offset, from, size);
}

static bool is_busy(const struct trace_launch *traced)
{
    return !cushim_queue_is_idle(traced->stream);
}

static bool wait_for(const struct trace_launch *traced, bool whole_device)
{
    return (whole_device ? cushim_gpu_wait(traced->device) : cushim_queue_wait(traced->stream)) == CUSHIM_FAULT_NONE;
}

static void finished(void *device, enum cushim_fault fault)
{
    launch.device = (int)(intptr_t)device;
    cushim_inside_observer = true;
    TRACER(finished, fault != CUSHIM_FAULT_NONE);
    cushim_inside_observer = false;
}

static void follow(const struct trace_launch *traced)
{
    if (!cushim_queue_call(traced->stream, finished, (void *)(intptr_t)traced->device))
        cushim_out_of_memory();
}

static const struct trace_tap tap = {
    .backend = "emu",
    .describe = describe,
    .read = read_memory,
    .write = write_memory,
    .is_busy = is_busy,
    .wait = wait_for,
    .follow = follow,
    .progress = cushim_blocks_ended,
    .run_twin = cushim_trace_run_twin,
    .tells_results = true,
};

/* Whole pages are given back, so that memory which the program never touches costs nothing. */
static void clear(char *start, size_t bytes)
{
    size_t page = (size_t)getpagesize(), lead = -(uintptr_t)start % page;
    size_t whole = bytes > lead ? (bytes - lead) / page * page : 0;
    if (!whole || madvise(start + lead, whole, MADV_DONTNEED) != 0)
        lead = whole = 0;
    memset(start, 0, lead);
    memset(start + lead + whole, 0, bytes - lead - whole);
}

static void allocated(const struct cushim_allocation *allocation)
{
    static const enum trace_buffer_kind kinds[] = {
        [CUSHIM_MEMORY_DEVICE] = TRACE_DEVICE,     [CUSHIM_MEMORY_ARRAY] = TRACE_ARRAY,
        [CUSHIM_MEMORY_MANAGED] = TRACE_MANAGED,   [CUSHIM_MEMORY_PINNED] = TRACE_PINNED,
        [CUSHIM_MEMORY_REGISTERED] = TRACE_PINNED,
    };
    /* As on the GPU's side, so that bytes which the program never writes agree. */
    if (cushim_heap_owns(allocation))
        clear(allocation->address, allocation->bytes);
    TRACER(allocated, &(struct trace_memory){&tap, allocation->device, kinds[allocation->kind], allocation->address,
                                             allocation->bytes, .pitch = allocation->pitch});
}

static void object_created(const struct cushim_image_object *created)
{
    struct trace_object object = {created->is_surface ? TRACE_SURFACE : TRACE_TEXTURE, created->handle,
                                  cushim_trace_twin_types[created->type], created->level_count,
                                  .bytes = created->bytes};
    memcpy(object.levels, created->levels, created->level_count * sizeof *object.levels);
    TRACER(object_created, &tap, created->device, &object);
}

static void object_destroyed(uint64_t handle)
{
    TRACER(object_destroyed, handle);
}

static void freeing(const struct cushim_allocation *allocation)
{
    TRACER(freeing, allocation->address);
}

static void announce_variables_of(const struct cushim_module *module)
{
    for (uint32_t i = 0; i < module->variable_count; i++) {
        const struct cushim_variable *variable = &module->variables[i];
        /* PTX also has variables for strings and tables, which a GPU's tap never hears of. */
        if (variable->kind != CUSHIM_VARIABLE_COMMON_SHARED && (variable->handle || !module->zeros))
            TRACER(allocated, &(struct trace_memory){&tap, 0, TRACE_VARIABLE, variable->address, variable->size,
                                                     .name = variable->name});
    }
}

/* Modules come and go with shared libraries, and a reset makes the tracer forget. */
static pthread_mutex_t variables_lock = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t announced_modules; /* a digest of their addresses */

static void announce_variables(void)
{
    cushim_load_all(true);
    pthread_mutex_lock(&variables_lock);
    uintptr_t modules = 0;
    const struct cushim_module *module;
    for (size_t i = 0; (module = cushim_module_at(i)); i++)
        if (module->variable_count)
            modules = modules * 31 + (uintptr_t)module;
    if (modules != announced_modules) {
        TRACER(forget_variables, &tap);
        for (size_t i = 0; (module = cushim_module_at(i)); i++)
            announce_variables_of(module);
    }
    announced_modules = modules;
    pthread_mutex_unlock(&variables_lock);
}

static void resetting(int device)
{
    pthread_mutex_lock(&variables_lock);
    TRACER(forget_device, &tap, device);
    announced_modules = 0;
    pthread_mutex_unlock(&variables_lock);
}

/* In the namespace cushim_library. A GPU's libraries launch theirs unseen too. */
static bool is_part_of_library(const struct cushim_kernel *kernel)
{
    return strstr(kernel->name, "cushim_library");
}

/* The portable engine flags only the loops that are likely to wait. */
static bool may_wait(const struct cushim_kernel *kernel)
{
    return kernel->flags & CUSHIM_KERNEL_POLLS || is_portable(kernel);
}

static void before_launch(struct cushim_queue *queue, const struct cushim_grid *grid)
{
    int device = cushim_queue_device(queue);
    launch.tap = NULL;
    if (is_part_of_library(grid->kernel))
        return;
    announce_variables();
    const struct cushim_xyz *size = &grid->size, *block = &grid->block_size;
    launch = (struct trace_launch){
        .tap = &tap,
        .device = device,
        .kernel = grid->kernel->name,
        .call.geometry = {{size->x, size->y, size->z}, {block->x, block->y, block->z}, grid->dynamic_shared_bytes},
        .may_wait = may_wait(grid->kernel),
        .stream = queue,
        .own = grid,
    };
    for (uint32_t i = 0; i < grid->kernel->parameter_count; i++) {
        const struct cushim_parameter *parameter = &grid->kernel->parameters[i];
        cushim_trace_add_argument(&launch, (const char *)grid->parameters + parameter->offset, parameter->size);
    }
    if (!TRACER(begin, &launch))
        launch.tap = NULL;
}

static void end(bool is_submitted)
{
    if (launch.tap)
        cushim_trace_end(&launch, is_submitted);
    launch.tap = NULL;
}

static void after_launch(struct cushim_queue *queue, const struct cushim_grid *grid)
{
    (void)queue;
    launch.own = grid;
    end(true);
}

static void before_call(int device, const char *name, const void *output)
{
    announce_variables();
    launch = (struct trace_launch){.tap = &tap, .device = device, .kind = TRACE_LIBRARY_CALL, .kernel = name};
    cushim_trace_add_argument(&launch, &output, sizeof output);
    if (!TRACER(begin, &launch))
        launch.tap = NULL;
}

static void computed(const struct cushim_result *result)
{
    const unsigned char *start = result->start;
    TRACER(computed,
           &(struct trace_result){result->call, start, start + result->bytes, cushim_trace_twin_types[result->type],
                                  .is_coarse = result->is_coarse, .terms = result->terms});
}

/* As early as modules load: a program's own constructors may allocate and launch. It is not static, so that a program
 * and the shared runtime, which each hold it, call the same one. */
void cushim_trace_tap_emulator(void);
__attribute__((constructor(101))) void cushim_trace_tap_emulator(void)
{
    static bool has_run;
    if (has_run)
        return;
    has_run = true;
    static struct cushim_observer observer = {
        .allocated = allocated,
        .freeing = freeing,
        .object_created = object_created,
        .object_destroyed = object_destroyed,
        .before_launch = before_launch,
        .after_launch = after_launch,
        .before_call = before_call,
        .after_call = end,
        .computed = computed,
        .resetting = resetting,
    };
    if (!cushim_trace_attach())
        return;
    observer.needs_terms = cushim_tracer->mailbox->verifying;
    cushim_observe(&observer);
}
