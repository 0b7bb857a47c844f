/* trial.h: one kernel's run on one device, against its reference: buffers, timing and the verdict.
 *
 * A trial keeps its first failure and skips the device's work from then on, so a kernel's file checks nothing. */
#ifndef CUSHIM_KERNELS_TRIAL_H
#define CUSHIM_KERNELS_TRIAL_H

#include "kernels/shapes.h"
#include "runtime/cushim.h"

#include <stdbool.h>
#include <stdint.h>

enum size { SIZE_TINY, SIZE_SMALL, SIZE_LARGE };

struct options {
    enum size size;
    int repeats;
    const char *image;    /* for sobel, or null */
    const char *pictures; /* the folder to write pictures into, or null */
};

/* Memory of one size on both sides. For an output, the host's side holds what the reference expects. */
struct buffer {
    void *host, *device;
    size_t bytes;
};

struct trial {
    cushim_device *device;
    const struct options *options;

    char problem[64];
    char verdict[600];
    bool failed;
    float milliseconds; /* of the fastest repeat */

    uint64_t random_state;
    int repeats_begun;
    cushim_event *start, *end;
    struct held *held; /* what trial_end frees */
};

#define KERNEL(name) void run_##name(struct trial *trial);
#include "kernels/collection.def"
#undef KERNEL

void trial_begin(struct trial *trial, cushim_device *device, const struct options *options);
void trial_end(struct trial *trial);
__attribute__((format(printf, 2, 3))) void trial_fail(struct trial *trial, const char *format, ...);
void trial_check(struct trial *trial, cushim_status status);

/* Picks the size that was asked for, and describes the problem by it unless `format` is null. */
int trial_size(struct trial *trial, const char *format, int tiny, int small, int large);
__attribute__((format(printf, 2, 3))) void trial_describe(struct trial *trial, const char *format, ...);

/* The host's side starts as zeros. The device's starts as a pattern that a kernel must overwrite to agree. */
struct buffer trial_buffer(struct trial *trial, int count, size_t element_bytes);
void trial_upload(struct trial *trial, struct buffer buffer);

/* The same numbers on every run and host. The buffers come uploaded; floats lie in [0, 1). */
uint32_t random_bits(struct trial *trial);
struct buffer random_integers(struct trial *trial, int count);
struct buffer random_floats(struct trial *trial, int count);

/* `while (trial_repeat(trial)) { launches }` times its body on the device. */
bool trial_repeat(struct trial *trial);
void trial_launch(struct trial *trial, const char *kernel, void **arguments);

/* Returns what the device found. */
const void *trial_compare_exactly(struct trial *trial, struct buffer output);
/* Errors are measured against the largest expected magnitude, since sums cancel. */
void trial_compare_floats(struct trial *trial, struct buffer output, double tolerance);

/* Where to write a picture; null if none is wanted. */
const char *trial_picture_path(struct trial *trial, const char *name);

static const cushim_dim3 square_block = {TILE, TILE, 1};

static inline int blocks_for(int count, int per_block)
{
    return (count + per_block - 1) / per_block;
}

/* Enough to fill a GPU, and few enough that each thread has several elements. */
static inline int striding_blocks_for(int count)
{
    int blocks = blocks_for(count, 4 * BLOCK_THREADS);
    return blocks < MOST_BLOCKS ? blocks : MOST_BLOCKS;
}

static inline cushim_dim3 tiles_for(int width, int height, int side)
{
    return (cushim_dim3){(unsigned)blocks_for(width, side), (unsigned)blocks_for(height, side), 1};
}

#endif
