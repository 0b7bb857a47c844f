/* tuning.h: the numbers by which the simd engine chooses between codes. Every choice gives the same results. */
#ifndef CUSHIM_LOWER_TUNING_H
#define CUSHIM_LOWER_TUNING_H

enum {
    MOST_FIXED_VERSIONS = 3,
    LONG_KERNEL = 2500,
    ACCESS_WEIGHT = 8,
    DEEPEST_RECOMPUTATION = 6,
    FEW_SPINS = 2,
    MOST_DIVERGENT_COLLECTIVES = 200,
    MOST_UNROLLED_ELEMENTS = 64,
    DEEPEST_BUTTERFLY = 8,
    DEEPEST_DISTANCE = 4,
    LONGEST_BUTTERFLY = 200,
    DEEPEST_ADDRESS = 6,
    DEEPEST_NEIGHBOUR_SUM = 2,
    MOST_CANDIDATES = 128,
    WIDEST_STRIDE = 4,
    WIDEST_STORE_BYTES = 384,
    PREFETCH_BLOCKS = 4,
    PREFETCH_BYTES = 256,
    LANE_LOOP_UNROLLING = 4,
    FULL_WARP_COPIES = 3,
    MOST_COPIED_INSTRUCTIONS = 2500,
    DEEPEST_LOGIC = 4,
    DEEPEST_STEP = 8,
    LONGEST_UNROLLED_LOOP = 40,
    ROW_WALK_UNROLLING = 4,
};
static const double ROUNDS_OF_INNER_LOOP = 8;
static const double DIVISION_LATENCY = 12;
static const double LOAD_LATENCY = 5;
static const double ARITHMETIC_LATENCY = 4;
static const double SCALAR_CYCLES = 0.35;
static const double VECTOR_CYCLES = 2;
static const double GATHER_CYCLES = 60;
static const double GATHER_CYCLES_AVX512 = 35;
static const double UNROLLED_LOAD_CYCLES = 18;
static const double RECORD_CYCLES = 80;
static const double ROW_CYCLES = 5;
static const double ROW_CYCLES_IN_LANE = 3;
static const double DIVISION_CYCLES = 20;
static const double DIVISION_CYCLES_IN_LANE = 5;
static const double BRANCH_CYCLES = 8;
static const double BRANCH_CYCLES_IN_LANE = 5;
static const double BUSY_LANES = 0.6;
static const double SERIAL_MARGIN = 1.2;
#endif
