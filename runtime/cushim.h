/* cushim.h: the launch layer. It allocates, copies and launches kernels by name, on a GPU or on the emulator.
 *
 *     cushim_open(&device, NULL);
 *     cushim_alloc(device, &values, bytes);
 *     cushim_upload(device, values, host, bytes);
 *     __set_CUDAConfig(blocks, 256);
 *     cushim_launch(device, "scale", (void *[]){&values, &factor, &count});
 *     cushim_download(device, host, values, bytes);
 *
 * For C11 and C++11. Any thread may call any function; outputs are set only on success. Memory, streams and events
 * belong to the device that made them. */
#ifndef CUSHIM_H
#define CUSHIM_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cushim_status {
    CUSHIM_OK,
    CUSHIM_ERROR_ARGUMENT,
    CUSHIM_ERROR_BACKEND, /* unknown, not in this program, or without such a device */
    CUSHIM_ERROR_MEMORY,
    CUSHIM_ERROR_KERNEL_NAME,   /* no kernel has the name, or several have */
    CUSHIM_ERROR_CONFIGURATION, /* none is pending, or the device refuses it */
    CUSHIM_ERROR_DEVICE,        /* a kernel faulted or the driver failed; later calls on the device fail too */
} cushim_status;

/* A sentence about a status. For the calling thread's latest failure it gives the particulars, and then it lasts
 * until that thread's next failure. */
const char *cushim_status_string(cushim_status status);

/* Devices */

typedef struct cushim_device cushim_device;

/* The names of the back ends, in order of preference, whether usable or not; null past the last. */
const char *cushim_backend_at(size_t index);
/* Fails, saying why, unless the back end has a device. */
cushim_status cushim_device_count(const char *backend, int *count);

/* `name` is a back end, with a device's number if wanted: "emu", "cuda:1". Null means CUSHIM_BACKEND if that is set,
 * else the first back end that has a device. A back end that was named is never replaced by another. */
cushim_status cushim_open(cushim_device **device, const char *name);
/* Waits for the device's work. Release its memory, streams and events first. Null is allowed. */
void cushim_close(cushim_device *device);

const char *cushim_backend_name(const cushim_device *device);
const char *cushim_device_name(const cushim_device *device);
/* Waits for all the device's work, and reports a kernel's fault. */
cushim_status cushim_synchronize(cushim_device *device);

/* Memory. These follow all the work that was submitted before them, and are complete when they return. */

cushim_status cushim_alloc(cushim_device *device, void **address, size_t bytes);
cushim_status cushim_free(cushim_device *device, void *address);
cushim_status cushim_upload(cushim_device *device, void *to, const void *host, size_t bytes);
cushim_status cushim_download(cushim_device *device, void *host, const void *from, size_t bytes);
cushim_status cushim_copy(cushim_device *device, void *to, const void *from, size_t bytes);
cushim_status cushim_memset(cushim_device *device, void *to, unsigned char value, size_t bytes);

/* Streams. Work on one stream runs in order, and beside that on others. The null stream follows, and holds up, all. */

typedef struct cushim_stream cushim_stream;

cushim_status cushim_stream_create(cushim_device *device, cushim_stream **stream);
/* What has been submitted still runs. Null is allowed. */
void cushim_stream_destroy(cushim_stream *stream);
cushim_status cushim_stream_synchronize(cushim_stream *stream);
/* The host's memory is in use until the stream has been synchronized. */
cushim_status cushim_upload_async(cushim_stream *stream, void *to, const void *host, size_t bytes);
cushim_status cushim_download_async(cushim_stream *stream, void *host, const void *from, size_t bytes);

/* Events: places in streams, to time and to wait for. One event is not for two threads at once. */

typedef struct cushim_event cushim_event;

cushim_status cushim_event_create(cushim_device *device, cushim_event **event);
/* Null is allowed. */
void cushim_event_destroy(cushim_event *event);
cushim_status cushim_event_record(cushim_event *event, cushim_stream *stream);
cushim_status cushim_event_synchronize(cushim_event *event);
/* Waits for both. */
cushim_status cushim_event_elapsed(cushim_event *start, cushim_event *end, float *milliseconds);
/* Makes the stream's later work follow the event. */
cushim_status cushim_stream_wait(cushim_stream *stream, cushim_event *event);

/* Launches */

/* A y or z of 0 counts as 1, so that (cushim_dim3){16, 16} is a square. */
typedef struct cushim_dim3 {
    unsigned x, y, z;
} cushim_dim3;

/* Sets the configuration of this thread's next launch. It is usually reached through
 * __set_CUDAConfig(grid, block[, shared_bytes[, stream]]), whose grid and block may also be integers. */
void cushim_configure(cushim_dim3 grid, cushim_dim3 block, size_t shared_bytes, cushim_stream *stream);

/* Uses up the pending configuration, and may return before the kernel has run. `kernel` is a name as in the source
 * ("scale", "blur::rows<16>") or a mangled symbol. `arguments` points to each argument's value. */
cushim_status cushim_launch(cushim_device *device, const char *kernel, void **arguments);

/* A count that no size can hold becomes 0, which the launch refuses. */
static inline cushim_dim3 cushim_dim3_of_count(unsigned long long count)
{
    cushim_dim3 size = {count == (unsigned)count ? (unsigned)count : 0, 1, 1};
    return size;
}

#ifdef __cplusplus
}

inline cushim_dim3 cushim_dim3_of(unsigned long long count)
{
    return cushim_dim3_of_count(count);
}

/* CUDA's dim3 too. */
template <class Size> auto cushim_dim3_of(const Size &size) -> decltype((void)size.z, cushim_dim3())
{
    return {size.x, size.y, size.z};
}

template <class Grid, class Block>
void __set_CUDAConfig(const Grid &grid, const Block &block, size_t shared_bytes = 0, cushim_stream *stream = nullptr)
{
    cushim_configure(cushim_dim3_of(grid), cushim_dim3_of(block), shared_bytes, stream);
}
#else
static inline cushim_dim3 cushim_dim3_itself(cushim_dim3 size)
{
    return size;
}

#define cushim_dim3_of(size) _Generic((size), cushim_dim3: cushim_dim3_itself, default: cushim_dim3_of_count)(size)
#define CUSHIM_CONFIGURE(grid, block, shared_bytes, stream, ...)                                                       \
    cushim_configure(cushim_dim3_of(grid), cushim_dim3_of(block), shared_bytes, stream)
/* As with any macro, put a compound literal in parentheses. */
#define __set_CUDAConfig(...) CUSHIM_CONFIGURE(__VA_ARGS__, 0, 0, 0)
#endif

#endif
