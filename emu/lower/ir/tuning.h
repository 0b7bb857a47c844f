/* tuning.h: the numbers by which the lowering chooses between codes. Every choice gives the same results.
 *
 * Under each group stand the programs to time after a change, and what another value does to their code for AVX2.
 * Counts are of IR instructions. They show that a number matters there, not that it is the best. "No benchmark" means
 * that nothing in bench/ or kernels/ changes at 0, half or twice the value. */
#ifndef CUSHIM_LOWER_TUNING_H
#define CUSHIM_LOWER_TUNING_H

enum {
    /* Constant block sizes that each get a version. At 0, bench/matmul has 3,237 instructions for 555. */
    MOST_FIXED_VERSIONS = 3,
    /* A heavier kernel gets few and compact versions; an access or branch weighs more than other instructions. This
     * trades speed for time to compile. Compact, bench/stencil has 377 instructions for 995. */
    LONG_KERNEL = 2500,
    ACCESS_WEIGHT = 8,
    /* What the fast versions for launches from other files may weigh together. No benchmark runs those. */
    SPARE_WEIGHT = 2000,
    /* Second copies for full warps may add so many times a region's size, and so many instructions at most. At a
     * factor of 1, bench/stencil and kernels/transpose lose some; at 6 no benchmark gains any. */
    FULL_WARP_COPIES = 3,
    MOST_COPIED_INSTRUCTIONS = 2500,
    /* Levels of operands that are computed again after a barrier. At 0, bench/matmul has 614 instructions for 555. */
    DEEPEST_RECOMPUTATION = 6,

    /* Levels of an index that are searched for a stride. At 0, bench/matmul has 4 gathers for 2. */
    DEEPEST_ADDRESS = 6,
    /* Elements that a strided load may read for each that it wants. At 2, bench/nbody has 436 instructions for 317. */
    WIDEST_STRIDE = 4,
    /* What a strided store to the block's own memory may span. At 192, kernels/sort has 2,581 instructions for 2,519.
     */
    WIDEST_STORE_BYTES = 384,
    /* Accesses that are compared in search of a record. At 0, kernels/nbody has 1,677 instructions for 1,535. */
    MOST_CANDIDATES = 128,
    /* Copies of the body in a hot loop over the lanes, such as that of bench/histogram's atomics. */
    LANE_LOOP_UNROLLING = 4,
    /* How far ahead an access is prefetched: so many blocks outside loops, and at least so many bytes. At 64 bytes,
     * bench/stencil takes 1.5 times as long. */
    PREFETCH_BLOCKS = 2,
    PREFETCH_BYTES = 256,
    /* Levels of an index that are searched for a butterfly, and the instructions copied for each distance. At 0,
     * kernels/sort gets no copies. */
    DEEPEST_BUTTERFLY = 8,
    LONGEST_BUTTERFLY = 200,
    /* Levels of logic that mask_bits.c takes apart. At 0, it leaves such conditions in kernels/raytrace to LLVM. */
    DEEPEST_LOGIC = 4,
    /* With so many regions, short loops over the warps are unrolled. Without that, bench/scan takes a fifth longer. */
    MANY_REGIONS = 6,
    /* A warp's turn in a grid-stride loop covers so many runs of memory. With no turns, bench/gridstride takes 1.8
       times as long. */
    STREAMS_IN_TURN = 8,

    /* No benchmark. */
    MOST_ADDRESS_STEPS = 32,       /* that are computed again after a barrier */
    INSTRUCTIONS_IN_TURN = 32,     /* of a warp's turn in a loop that waits for its last round */
    DEEPEST_DISTANCE = 4,          /* phis and slots through which a butterfly's distance is seen to double */
    DEEPEST_NEIGHBOUR_SUM = 2,     /* levels of a sum that are split to compare two addresses */
    LONGEST_RUN_SEARCH = 32,       /* varying values of an address that are searched for runs of lanes */
    DEEPEST_RUN_START = 4,         /* levels of an index that are computed for a run's first lane alone */
    DEEPEST_STEP = 8,              /* levels of an address that are searched for its step from round to round */
    LONGEST_UNROLLED_LOOP = 40,    /* instructions of a loop in which each lane walks a row */
    ROW_WALK_UNROLLING = 4,        /* its copies, for elements of four or eight bytes */
    MOST_SLOPES = 100,             /* values that are searched for an address's slope from block to block */
    MOST_PREFETCHED_ACCESSES = 32, /* in a region */
    MOST_UNROLLED_ELEMENTS = 64,   /* of a memset or memcpy in an interleaved array; a longer fill is a loop */
    FEW_SPINS = 2,                 /* with more in a region, lanes yield at joins too, which keeps the pieces small */
    /* After a grid's barrier; a multiple of 64. */
    MOST_PREFETCHED_SLOT_BYTES = 4096,
    FEW_FORKS = 16, /* with more in a region, values are saved once each for lanes that may yield, not at each yield */
    DEEPEST_BARRIER_ID = 8, /* levels of a named barrier's id and count that are worked out for each warp */

    /* Rounds between the yields of a loop that may be waiting, which no benchmark has. A probe of a table, or a warp's
     * 32 lanes contending for a word, is nearly always over within the first. */
    SELDOM = 128,
    RARELY = 65536,
    /* Turns in which warps poll only their own block, between the calls that let other blocks run. */
    TURNS_WITHIN_BLOCK = 64,
    /* A function this long is inlined at one call only: nested ones would otherwise multiply without bound. */
    LARGEST_DUPLICATED_FUNCTION = 20000,
    /* A call through a pointer with more possible targets stays one, which lanes make in turn. */
    MOST_PROMOTED_TARGETS = 64,
    /* A target, or a function of another file, is inlined if it is this short, or all its copies are this long. */
    SHORT_FUNCTION = 40,
    MOST_INSTRUCTIONS_INLINED_LATE = 4000,
    /* What is not inlined gets wide code, for so many sets of its arguments' shapes, unless it has more instructions or
     * arrays than these. Fewer lanes call it in turn, as do all once the wide frames have taken so many bytes. */
    MOST_VARIANTS = 3,
    LONGEST_VECTOR_FUNCTION = 5000,
    MOST_BYTES_IN_VECTOR_FUNCTION = 4096,
    FEWEST_LANES_IN_CALL = 8,
    MOST_STACK_OF_VECTOR_FUNCTIONS = 2 << 20,
    /* Of the functions that wait and are not inlined, times the kernel's regions. With more, it runs on fibers. */
    MOST_FLATTENED_INSTRUCTIONS = 1500,
};

/* Cycles, from which costs.c decides whether lanes run a loop of scattered accesses in turn. For a round of
 * kernels/spmv they add up to 334 as vectors and 128 by lane; for kernels/transpose, to 81 and 446 in its main version.
 * Both choices survive halving or doubling any one number, so these need only be roughly right. */

/* As `llvm-mca -mcpu=znver3` gives them, within a factor of two. A warp's 32 floats are four AVX2 registers. */
static const double DIVISION_LATENCY = 12, LOAD_LATENCY = 5, ARITHMETIC_LATENCY = 4;
static const double SCALAR_CYCLES = 0.35, VECTOR_CYCLES = 2;
static const double DIVISION_CYCLES = 20, DIVISION_CYCLES_IN_LANE = 5;

/* Unmeasured estimates. */
static const double GATHER_CYCLES = 60, GATHER_CYCLES_AVX512 = 35; /* at 7.5 spmv flips, and at 480 transpose */
static const double RECORD_CYCLES = 80, UNROLLED_LOAD_CYCLES = 18; /* a whole record; one of four loads that are one */
static const double ROW_CYCLES = 5, ROW_CYCLES_IN_LANE = 3;        /* a lone lane takes a cache line for each element */
static const double BRANCH_CYCLES = 8, BRANCH_CYCLES_IN_LANE = 5;  /* a divergent one */
static const double TEXTURE_CYCLES = 400, TEXTURE_CYCLES_IN_LANE = 100; /* a filtered read */
static const double BUSY_LANES = 0.6;                                   /* their share, where trip counts differ */
static const double FEWEST_LANES = 2; /* for fewer, a loop gets no copy in which they finish one by one */
static const double ROUNDS_OF_INNER_LOOP = 8;
static const double SERIAL_MARGIN = 1.2; /* by which lanes in turn must win */

#endif
