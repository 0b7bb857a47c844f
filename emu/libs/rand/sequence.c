/* sequence.c: a GPU's threads each run a subsequence and take turns at the output. This takes the same turns. */
#include "emu/libs/rand/sequence.h"

#include "emu/libs/job.h"

enum { PHILOX_TURN = 4, MTGP32_TURN = 256 }; /* values */
enum { LEGACY_MRG_LANES = 4096, LEGACY_MTGP32_LANES = 64 };

/* A standard normal comes from a sine or a quantile whose error does not shrink with it. */
static void report_normal(const struct cushim_draw *draw, size_t index, double standard, double value)
{
    double terms = fabs(draw->mean) + fabs(draw->deviation) * (1 + fabs(standard));
    size_t bytes = draw->is_wide ? sizeof(double) : sizeof(float);
    cushim_library_summed((char *)draw->out + index * bytes, bytes, draw->is_wide ? CUDA_R_64F : CUDA_R_32F,
                          draw->distribution == CUSHIM_LOG_NORMAL ? terms * value : terms);
}

static void store_real(const struct cushim_draw *draw, size_t index, double standard)
{
    double value = draw->distribution >= CUSHIM_NORMAL ? draw->mean + draw->deviation * standard : standard;
    if (draw->distribution == CUSHIM_LOG_NORMAL)
        value = exp(value);
    if (draw->is_wide)
        ((double *)draw->out)[index] = value;
    else
        ((float *)draw->out)[index] = (float)value;
    if (draw->distribution >= CUSHIM_NORMAL && cushim_library_needs_terms())
        report_normal(draw, index, standard, value);
}

/* Stores the value that begins at a word. A normal is one of a pair, which shares the words of both. */
static void store_pseudorandom(const struct cushim_draw *draw, size_t index, const unsigned words[4], unsigned word)
{
    if (draw->distribution == CUSHIM_BITS) {
        ((unsigned *)draw->out)[index] = words[word];
    } else if (draw->distribution == CUSHIM_UNIFORM) {
        store_real(draw, index,
                   draw->is_wide ? cushim_uniform_of_pair(words[word], words[word + 1]) : cushim_uniform(words[word]));
    } else if (draw->is_wide) {
        double2 pair = cushim_box_muller_double((uint4){words[0], words[1], words[2], words[3]});
        store_real(draw, index, word ? pair.y : pair.x);
    } else {
        float2 pair = cushim_box_muller(words[word & 2], words[word | 1]);
        store_real(draw, index, word & 1 ? pair.y : pair.x);
    }
}

static void seed_xorwow(const struct cushim_draw *draw)
{
    struct curandStateXORWOW state = cushim_xorwow_seeded(draw->seed);
    cushim_xorwow_skip(&state, 0, draw->offset / CUSHIM_XORWOW_LANES);
    for (unsigned lane = 0; lane < CUSHIM_XORWOW_LANES; lane++) {
        draw->lanes->states[lane] = state;
        if (lane < draw->offset % CUSHIM_XORWOW_LANES)
            cushim_xorwow_next(&draw->lanes->states[lane]);
        cushim_xorwow_skip(&state, 1, 0);
    }
}

/* A turn is one value, or a pair of normals, and the offset counts turns. */
static void run_xorwow(const struct cushim_draw *draw)
{
    unsigned values = draw->distribution >= CUSHIM_NORMAL ? 2 : 1, width = draw->is_wide ? 2 : 1;
    if (draw->seeds_lanes)
        seed_xorwow(draw);
    for (size_t turn = 0; turn < draw->count / values; turn++) {
        struct curandStateXORWOW *state = &draw->lanes->states[(draw->offset + turn) % CUSHIM_XORWOW_LANES];
        unsigned words[4] = {0};
        for (unsigned i = 0; i < values * width; i++)
            words[i] = cushim_xorwow_next(state);
        for (unsigned i = 0; i < values; i++)
            store_pseudorandom(draw, turn * values + i, words, i * width);
    }
}

static void seed_philox(const struct cushim_draw *draw)
{
    uint64_t turns = draw->offset / PHILOX_TURN;
    for (unsigned lane = 0; lane < CUSHIM_PHILOX_LANES; lane++)
        draw->lanes->blocks[lane] = turns / CUSHIM_PHILOX_LANES + (lane < turns % CUSHIM_PHILOX_LANES);
}

/* A turn is one block, or two for doubles, and the offset counts values. A lane moves on when its turn is whole. */
static void run_philox(const struct cushim_draw *draw)
{
    unsigned width = draw->is_wide ? 2 : 1;
    uint2 key = {(unsigned)draw->seed, (unsigned)(draw->seed >> 32)};
    if (draw->seeds_lanes)
        seed_philox(draw);
    for (size_t index = 0; index < draw->count;) {
        uint64_t place = draw->offset + index, lane = place / PHILOX_TURN % CUSHIM_PHILOX_LANES;
        unsigned word = place % PHILOX_TURN * width;
        uint4 block = cushim_philox(cushim_philox_counter(lane, draw->lanes->blocks[lane] + word / 4), key);
        for (word %= 4; word < 4 && index < draw->count; word += width)
            store_pseudorandom(draw, index++, (unsigned[]){block.x, block.y, block.z, block.w}, word);
        if ((draw->offset + index) % PHILOX_TURN == 0)
            draw->lanes->blocks[lane] += width;
    }
}

static void seed_mrg(const struct cushim_draw *draw, unsigned lanes)
{
    struct cushim_mrg state = cushim_mrg_seeded(draw->seed);
    cushim_mrg_jump(&state, draw->offset / lanes, 0);
    for (unsigned lane = 0; lane < lanes; lane++) {
        draw->lanes->recurrences[lane] = state;
        if (lane < draw->offset % lanes)
            cushim_mrg_next(&draw->lanes->recurrences[lane]);
        cushim_mrg_jump(&state, 1, CUSHIM_MRG_SUBSEQUENCE_POWER);
    }
}

static void store_mrg_normals(const struct cushim_draw *draw, size_t index, struct cushim_mrg *state)
{
    double first = cushim_mrg_uniform(state), second = cushim_mrg_uniform(state);
    double2 pair;
    if (draw->is_wide) {
        pair = cushim_normals_double(first, second);
    } else {
        float2 narrow = cushim_normals((float)first, (float)second);
        pair = (double2){narrow.x, narrow.y};
    }
    store_real(draw, index, pair.x);
    store_real(draw, index + 1, pair.y);
}

/* Its turns are like XORWOW's. */
static void run_mrg(const struct cushim_draw *draw)
{
    unsigned lanes = draw->has_legacy_order ? LEGACY_MRG_LANES : CUSHIM_MRG_LANES;
    unsigned values = draw->distribution >= CUSHIM_NORMAL ? 2 : 1;
    if (draw->seeds_lanes)
        seed_mrg(draw, lanes);
    for (size_t turn = 0; turn < draw->count / values; turn++) {
        struct cushim_mrg *state = &draw->lanes->recurrences[(draw->offset + turn) % lanes];
        if (draw->distribution == CUSHIM_BITS)
            ((unsigned *)draw->out)[turn] = cushim_mrg_bits(state);
        else if (draw->distribution == CUSHIM_UNIFORM)
            store_real(draw, turn, cushim_mrg_uniform(state));
        else
            store_mrg_normals(draw, turn * values, state);
    }
}

/* Stores the value that stands for a binary fraction. A normal is its quantile. */
static void store_point(const struct cushim_draw *draw, size_t index, uint64_t point)
{
    int width = draw->is_wide && draw->type == CURAND_RNG_QUASI_SOBOL64 ? 53 : 32;
    uint64_t bits = point >> (64 - width);
    if (draw->distribution == CUSHIM_BITS && draw->is_wide)
        ((uint64_t *)draw->out)[index] = point;
    else if (draw->distribution == CUSHIM_BITS)
        ((unsigned *)draw->out)[index] = bits;
    else if (draw->distribution != CUSHIM_UNIFORM)
        store_real(draw, index, cushim_quasi_normal(bits, width));
    else if (draw->is_wide)
        store_real(draw, index, width == 32 ? cushim_uniform_of_32(bits) : cushim_uniform_of_53(bits));
    else
        store_real(draw, index, cushim_uniform(bits));
}

/* Each value takes one word, and the offset counts values. */
static void run_mtgp32(const struct cushim_draw *draw)
{
    unsigned lanes = draw->has_legacy_order ? LEGACY_MTGP32_LANES : CUSHIM_MTGP32_SETS;
    for (unsigned lane = 0; draw->seeds_lanes && lane < lanes; lane++)
        cushim_mtgp32_seed(&draw->lanes->twisters[lane], lane, (uint32_t)(draw->seed ^ draw->seed >> 32) + lane + 1);
    for (size_t index = 0; index < draw->count; index++) {
        struct cushim_mtgp32 *state = &draw->lanes->twisters[(draw->offset + index) / MTGP32_TURN % lanes];
        store_point(draw, index, (uint64_t)cushim_mtgp32_next(state) << 32);
    }
}

/* The output has all of one dimension and then the next, and the offset counts points. */
static void run_sobol(const struct cushim_draw *draw)
{
    size_t points = draw->count / draw->dimensions;
    for (unsigned dimension = 0; dimension < draw->dimensions; dimension++) {
        const unsigned long long *directions = cushim_sobol_directions(dimension);
        uint64_t point = 0, last_code = 0;
        for (size_t i = 0; i < points; i++) {
            uint64_t place = draw->offset + i, code = place ^ place >> 1;
            for (uint64_t changed = code ^ last_code; changed; changed &= changed - 1)
                point ^= directions[__builtin_ctzll(changed)];
            last_code = code;
            store_point(draw, dimension * points + i, point);
        }
    }
}

void cushim_draw_run(const void *data)
{
    const struct cushim_draw *draw = data;
    size_t bytes = draw->count * (draw->is_wide ? 8 : 4);
    cushim_library_use(draw->out, bytes);
    if (draw->type == CURAND_RNG_PSEUDO_XORWOW)
        run_xorwow(draw);
    else if (draw->type == CURAND_RNG_PSEUDO_PHILOX4_32_10)
        run_philox(draw);
    else if (draw->type == CURAND_RNG_PSEUDO_MRG32K3A)
        run_mrg(draw);
    else if (draw->type == CURAND_RNG_PSEUDO_MTGP32)
        run_mtgp32(draw);
    else
        run_sobol(draw);
    cudaDataType bits = draw->is_wide ? CUDA_R_64I : CUDA_R_32I, reals = draw->is_wide ? CUDA_R_64F : CUDA_R_32F;
    if (draw->distribution < CUSHIM_NORMAL || !cushim_library_needs_terms())
        cushim_library_wrote(draw->out, bytes, draw->distribution == CUSHIM_BITS ? bits : reals);
}
