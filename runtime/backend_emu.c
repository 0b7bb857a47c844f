/* backend_emu.c: the emulator, straight over its core. The core trusts its arguments, so they are checked here. */
#include "emu/core/memory/heap.h"
#include "emu/core/module/late.h"
#include "emu/core/os/settings.h"
#include "emu/core/sched/queue.h"
#include "runtime/backend.h"

#include <stdio.h>

static cushim_status status_of(enum cushim_fault fault)
{
    if (fault == CUSHIM_FAULT_NONE)
        return CUSHIM_OK;
    if (fault == CUSHIM_FAULT_FORKED)
        return cushim_fail(CUSHIM_ERROR_DEVICE, "emu: the parent of this process had used the device before it forked");
    return cushim_fail(CUSHIM_ERROR_DEVICE, "emu: a kernel has faulted; standard error has the details");
}

static cushim_status status_of_submission(int device, bool submitted)
{
    return submitted ? status_of(cushim_gpu_fault(device)) : cushim_fail_on_host_memory();
}

static struct cushim_queue *queue_of(int device, void *stream)
{
    return stream ? stream : cushim_queue_primary(device);
}

/* Devices */

static cushim_status emu_count(int *devices)
{
    struct cushim_settings settings;
    char problem[256];
    if (!cushim_settings_read(&settings, problem, sizeof problem))
        return cushim_fail(CUSHIM_ERROR_BACKEND, "back end emu cannot start: %s", problem);
    *devices = cushim_gpu_count();
    return CUSHIM_OK;
}

static cushim_status emu_describe(int device, char *name, size_t name_bytes)
{
    (void)device;
    unsigned threads = (unsigned)cushim_settings()->threads;
    snprintf(name, name_bytes, "cushim emulator on %u %s", threads, threads == 1 ? "thread" : "threads");
    return CUSHIM_OK;
}

static cushim_status emu_synchronize(int device)
{
    return status_of(cushim_gpu_wait(device));
}

/* Memory */

static cushim_status emu_alloc(int device, void **address, size_t bytes)
{
    cushim_status status = status_of(cushim_gpu_fault(device));
    if (status != CUSHIM_OK)
        return status;
    *address = cushim_heap_allocate(
        &(struct cushim_allocation){.bytes = bytes, .kind = CUSHIM_MEMORY_DEVICE, .device = device});
    return *address ? CUSHIM_OK
                    : cushim_fail(CUSHIM_ERROR_MEMORY, "emu: no room for %zu bytes in CUSHIM_MEMORY", bytes);
}

static cushim_status emu_free(int device, void *address)
{
    cushim_status status = emu_synchronize(device);
    if (!cushim_heap_free(address))
        return cushim_fail(CUSHIM_ERROR_ARGUMENT, "emu: no allocation starts at %p", address);
    return status;
}

static cushim_status check_range(const void *address, size_t bytes)
{
    struct cushim_allocation found;
    if (!cushim_heap_find(address, &found))
        return cushim_fail(CUSHIM_ERROR_ARGUMENT, "emu: %p is not the emulator's memory", address);
    size_t offset = (size_t)((const char *)address - (const char *)found.address);
    if (bytes > found.bytes - offset)
        return cushim_fail(CUSHIM_ERROR_ARGUMENT, "emu: %zu bytes at offset %zu overrun an allocation of %zu", bytes,
                           offset, found.bytes);
    return CUSHIM_OK;
}

static cushim_status emu_copy(int device, void *stream, void *to, const void *from, size_t bytes,
                              enum cushim_direction way)
{
    cushim_status status = way == CUSHIM_TO_HOST ? CUSHIM_OK : check_range(to, bytes);
    if (status == CUSHIM_OK && way != CUSHIM_TO_DEVICE)
        status = check_range(from, bytes);
    if (status != CUSHIM_OK)
        return status;
    struct cushim_transfer transfer = {.to = to, .from = from, .box.row_bytes = bytes};
    return status_of_submission(device, cushim_queue_copy(queue_of(device, stream), &transfer));
}

static cushim_status emu_fill(int device, void *to, unsigned char value, size_t bytes)
{
    cushim_status status = check_range(to, bytes);
    if (status != CUSHIM_OK)
        return status;
    struct cushim_fill fill = {.to = to, .box.row_bytes = bytes, .value = value, .value_bytes = 1};
    return status_of_submission(device, cushim_queue_fill(cushim_queue_primary(device), &fill));
}

/* Launches */

static void emu_visit_kernels(cushim_kernel_visitor *visit, void *context)
{
    cushim_load_all(false);
    const struct cushim_module *module;
    for (size_t index = 0; (module = cushim_module_at(index)); index++)
        for (uint32_t i = 0; i < module->kernel_count; i++)
            visit(context, module->kernels[i].name, &module->kernels[i]);
}

static cushim_status check_launch(const struct cushim_kernel *kernel, const struct cushim_launch *launch)
{
    cushim_dim3 grid = launch->grid, block = launch->block;
    unsigned most_threads = kernel->max_threads ? kernel->max_threads : CUSHIM_MAX_BLOCK_THREADS;
    if ((double)block.x * block.y * block.z > most_threads || block.z > CUSHIM_MAX_BLOCK_Z)
        return cushim_fail(CUSHIM_ERROR_CONFIGURATION, "emu: its blocks hold at most %u threads, %d of them along z",
                           most_threads, CUSHIM_MAX_BLOCK_Z);
    if (grid.x > CUSHIM_MAX_GRID_X || grid.y > CUSHIM_MAX_GRID_YZ || grid.z > CUSHIM_MAX_GRID_YZ)
        return cushim_fail(CUSHIM_ERROR_CONFIGURATION, "emu: a grid is at most (%d, %d, %d)", CUSHIM_MAX_GRID_X,
                           CUSHIM_MAX_GRID_YZ, CUSHIM_MAX_GRID_YZ);
    if ((double)launch->shared_bytes + kernel->static_shared_bytes > CUSHIM_DEFAULT_SHARED_BYTES)
        return cushim_fail(CUSHIM_ERROR_CONFIGURATION, "emu: a block has %d shared bytes, of which the kernel takes %u",
                           CUSHIM_DEFAULT_SHARED_BYTES, kernel->static_shared_bytes);
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        if (!launch->arguments || !launch->arguments[i])
            return cushim_fail(CUSHIM_ERROR_ARGUMENT, "emu: argument %u of %u is missing", i + 1,
                               kernel->parameter_count);
    return CUSHIM_OK;
}

static cushim_status emu_launch(int device, const struct cushim_launch *launch)
{
    cushim_status status = check_launch(launch->kernel, launch);
    if (status != CUSHIM_OK)
        return status;
    struct cushim_grid grid = {
        .kernel = launch->kernel,
        .size = {launch->grid.x, launch->grid.y, launch->grid.z},
        .block_size = {launch->block.x, launch->block.y, launch->block.z},
        .dynamic_shared_bytes = (uint32_t)launch->shared_bytes,
        .arguments = launch->arguments,
    };
    if (!cushim_kernel_with_code(grid.kernel, grid.block_size, grid.size.x))
        return cushim_fail(CUSHIM_ERROR_BACKEND, "emu: the kernel cannot be lowered; standard error has the details");
    return status_of_submission(device, cushim_queue_launch(queue_of(device, launch->stream), &grid));
}

/* A stream is a queue, and an event is its latest marker. */

static cushim_status emu_stream_create(int device, void **stream)
{
    *stream = cushim_queue_create(device, true);
    return *stream ? CUSHIM_OK : cushim_fail_on_host_memory();
}

static void emu_stream_destroy(int device, void *stream)
{
    (void)device;
    cushim_queue_release(stream);
}

static cushim_status emu_stream_synchronize(int device, void *stream)
{
    return status_of(cushim_queue_wait(queue_of(device, stream)));
}

static cushim_status emu_stream_wait(int device, void *stream, void *event)
{
    return status_of_submission(device, cushim_queue_follow(stream, event));
}

static cushim_status emu_event_record(int device, void **event, void *stream)
{
    struct cushim_marker *marker = cushim_queue_mark(queue_of(device, stream));
    if (!marker)
        return cushim_fail_on_host_memory();
    if (*event)
        cushim_marker_release(*event);
    *event = marker;
    return status_of(cushim_gpu_fault(device));
}

static void emu_event_destroy(int device, void *event)
{
    (void)device;
    cushim_marker_release(event);
}

static cushim_status emu_event_synchronize(int device, void *event)
{
    (void)device;
    return status_of(cushim_marker_wait(event));
}

static cushim_status emu_event_elapsed(void *start, void *end, float *milliseconds)
{
    *milliseconds = (float)(int64_t)(cushim_marker_nanoseconds(end) - cushim_marker_nanoseconds(start)) / 1e6F;
    return CUSHIM_OK;
}

const struct cushim_backend cushim_emu_backend = {
    .name = "emu",
    .count = emu_count,
    .describe = emu_describe,
    .synchronize = emu_synchronize,
    .alloc = emu_alloc,
    .free = emu_free,
    .copy = emu_copy,
    .fill = emu_fill,
    .visit_kernels = emu_visit_kernels,
    .launch = emu_launch,
    .stream_create = emu_stream_create,
    .stream_destroy = emu_stream_destroy,
    .stream_synchronize = emu_stream_synchronize,
    .stream_wait = emu_stream_wait,
    .event_record = emu_event_record,
    .event_destroy = emu_event_destroy,
    .event_synchronize = emu_event_synchronize,
    .event_elapsed = emu_event_elapsed,
};
