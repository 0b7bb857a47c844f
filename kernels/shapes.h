/* shapes.h: the sizes on which kernels and their launches must agree. */
#ifndef CUSHIM_KERNELS_SHAPES_H
#define CUSHIM_KERNELS_SHAPES_H

enum {
    BLOCK_THREADS = 256, /* whole warps, whether they have 32 lanes or 64 */
    MOST_BLOCKS = 1024,  /* for kernels whose threads stride over their input */
    TILE = 16,           /* the side of a square block */
    TRANSPOSE_TILE = 32,
    TRANSPOSE_ROWS = 8,
    HISTOGRAM_BINS = 256,
    SORT_RUN = 2 * BLOCK_THREADS, /* the keys that a block sorts in shared memory */
    SPMV_LANES = 8,               /* the threads that share a row */
};

/* Added to each squared distance, so that close bodies attract with a finite force. */
#define NBODY_SOFTENING 0.01F

#endif
