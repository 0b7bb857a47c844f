/* gpu.c: the devices' limits, sticky faults and printed text. */
#include "emu/core/exec/gpu.h"

#include "emu/core/memory/kernel_heap.h"
#include "emu/core/os/report.h"
#include "emu/support/list.h"

#include <pthread.h>

const size_t cushim_default_limits[CUSHIM_LIMIT_COUNT] = {
    [CUSHIM_LIMIT_STACK_BYTES] = 1024,   [CUSHIM_LIMIT_PRINTF_BYTES] = 8650752,
    [CUSHIM_LIMIT_HEAP_BYTES] = 8388608, [CUSHIM_LIMIT_PENDING_LAUNCHES] = 2048,
    [CUSHIM_LIMIT_L2_FETCH_BYTES] = 64,  [CUSHIM_LIMIT_PERSISTING_L2_BYTES] = 9830400,
};

/* Each is kept as its difference from the default, so that zeros stand for a fresh device. */
static atomic_size_t limit_changes[CUSHIM_MAX_DEVICES][CUSHIM_LIMIT_COUNT];

int cushim_gpu_count(void)
{
    return (int)cushim_settings()->devices;
}

size_t cushim_gpu_limit(int device, enum cushim_limit limit)
{
    return cushim_default_limits[limit] + limit_changes[device][limit];
}

bool cushim_gpu_set_limit(int device, enum cushim_limit limit, size_t value)
{
    if (limit == CUSHIM_LIMIT_HEAP_BYTES && cushim_kernel_heap_exists(device))
        return false;
    limit_changes[device][limit] = value - cushim_default_limits[limit];
    return true;
}

_Atomic enum cushim_fault cushim_raised_faults[CUSHIM_MAX_DEVICES];
static _Atomic enum cushim_fault noticed_faults[CUSHIM_MAX_DEVICES];

bool cushim_fault_raise(int device, enum cushim_fault fault)
{
    enum cushim_fault none = CUSHIM_FAULT_NONE;
    return atomic_compare_exchange_strong(&cushim_raised_faults[device], &none, fault);
}

enum cushim_fault cushim_fault_notice(int device)
{
    enum cushim_fault fault = cushim_fault_raised(device);
    if (fault)
        noticed_faults[device] = fault;
    return cushim_gpu_fault(device);
}

enum cushim_fault cushim_gpu_fault(int device)
{
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    enum cushim_fault fault = noticed_faults[device];
    if (fault == CUSHIM_FAULT_FORKED && !atomic_flag_test_and_set(&has_explained))
        cushim_report_error(NULL, "a forked process cannot use the device once its parent has; fork first, or exec");
    return fault;
}

void cushim_fault_all_forked(void)
{
    for (int device = 0; device < CUSHIM_MAX_DEVICES; device++) {
        cushim_raised_faults[device] = CUSHIM_FAULT_FORKED;
        noticed_faults[device] = CUSHIM_FAULT_FORKED;
    }
}

void cushim_gpu_clear(int device)
{
    for (int limit = 0; limit < CUSHIM_LIMIT_COUNT; limit++)
        limit_changes[device][limit] = 0;
    cushim_raised_faults[device] = CUSHIM_FAULT_NONE;
    noticed_faults[device] = CUSHIM_FAULT_NONE;
}

/* Printed text */

struct buffer {
    LIST(char) text;
    atomic_bool has_text; /* so that a wait can skip the lock */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer buffers[CUSHIM_MAX_DEVICES];

static void write_out(struct buffer *buffer)
{
    if (buffer->has_text)
        fwrite(buffer->text.items, 1, buffer->text.count, stdout);
    buffer->text.count = 0;
    buffer->has_text = false;
}

void cushim_output_append(int device, const char *text, size_t bytes)
{
    if (!bytes)
        return;
    struct buffer *buffer = &buffers[device];
    pthread_mutex_lock(&lock);
    if (buffer->text.count + bytes <= cushim_gpu_limit(device, CUSHIM_LIMIT_PRINTF_BYTES) &&
        TRY_EXTEND(&buffer->text, text, bytes)) {
        buffer->has_text = true;
    } else {
        write_out(buffer);
        fwrite(text, 1, bytes, stdout);
    }
    pthread_mutex_unlock(&lock);
}

void cushim_output_flush(int device)
{
    if (!buffers[device].has_text)
        return;
    pthread_mutex_lock(&lock);
    write_out(&buffers[device]);
    pthread_mutex_unlock(&lock);
}
