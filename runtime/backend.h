/* backend.h: what a back end gives the launch layer, and the records that the layer keeps over it.
 *
 * The layer has checked for null pointers and for handles of other devices. A back end reports each failure through
 * cushim_fail. A null stream is the device's default one. */
#ifndef CUSHIM_RUNTIME_BACKEND_H
#define CUSHIM_RUNTIME_BACKEND_H

#include "runtime/cushim.h"

#include <stdatomic.h>
#include <stdbool.h>

enum cushim_direction { CUSHIM_TO_DEVICE, CUSHIM_TO_HOST, CUSHIM_WITHIN_DEVICE };

struct cushim_launch {
    const void *kernel;
    cushim_dim3 grid, block; /* no size is 0 */
    size_t shared_bytes;
    void *stream;
    void **arguments;
};

typedef void cushim_kernel_visitor(void *context, const char *symbol, const void *kernel);

struct cushim_backend {
    const char *name;
    cushim_status (*count)(int *devices); /* never prints */
    cushim_status (*describe)(int device, char *name, size_t name_bytes);
    cushim_status (*synchronize)(int device);

    cushim_status (*alloc)(int device, void **address, size_t bytes);
    cushim_status (*free)(int device, void *address);
    /* These two and launch may return before the work is done. */
    cushim_status (*copy)(int device, void *stream, void *to, const void *from, size_t bytes,
                          enum cushim_direction way);
    cushim_status (*fill)(int device, void *to, unsigned char value, size_t bytes);

    void (*visit_kernels)(cushim_kernel_visitor *visit, void *context);
    cushim_status (*launch)(int device, const struct cushim_launch *launch);

    cushim_status (*stream_create)(int device, void **stream);
    void (*stream_destroy)(int device, void *stream);
    cushim_status (*stream_synchronize)(int device, void *stream);
    cushim_status (*stream_wait)(int device, void *stream, void *event);

    /* An event is null until it is first recorded. */
    cushim_status (*event_record)(int device, void **event, void *stream);
    void (*event_destroy)(int device, void *event);
    cushim_status (*event_synchronize)(int device, void *event);
    cushim_status (*event_elapsed)(void *start, void *end, float *milliseconds); /* both have been reached */
};

enum { CUSHIM_NAME_BUCKETS = 256 };

struct cushim_device {
    const struct cushim_backend *backend;
    int number;
    char name[256];
    /* The kernels that have been launched, by the names given. The lists only grow, at their heads. */
    struct cushim_known_kernel *_Atomic known[CUSHIM_NAME_BUCKETS];
};

struct cushim_stream {
    cushim_device *device;
    void *handle;
};

/* Keeps the particulars for cushim_status_string, and returns `status`. */
__attribute__((format(printf, 2, 3))) cushim_status cushim_fail(cushim_status status, const char *format, ...);

static inline cushim_status cushim_fail_on_null(const char *function)
{
    cushim_fail(CUSHIM_ERROR_ARGUMENT, "%s: an argument is null", function);
    return CUSHIM_ERROR_ARGUMENT;
}

static inline cushim_status cushim_fail_on_host_memory(void)
{
    cushim_fail(CUSHIM_ERROR_MEMORY, "the host is out of memory");
    return CUSHIM_ERROR_MEMORY;
}

/* The back end's handle of a stream, or of the null one, if it is this device's. */
cushim_status cushim_stream_handle(const cushim_device *device, const cushim_stream *stream, void **handle);

#endif
