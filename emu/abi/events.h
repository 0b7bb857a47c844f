/* events.h: what instrumented kernels report, a warp at a time.
 *
 * The lowering describes each instruction of interest in a site, and has the code emit an event there. For
 *
 *     if (threadIdx.x < 3) out[threadIdx.x] = 7;
 *
 * the simd engine emits one: {site, warp 0, lanes 0b111, addresses out, out + 1, out + 2, values 7, 7, 7}. On fibers,
 * where lanes run apart, there are three of one lane each. core/exec/readers.h hands them to whoever subscribes.
 *
 * Only code built with --check, and a cross-check's twin, holds any of this. */
#ifndef CUSHIM_ABI_EVENTS_H
#define CUSHIM_ABI_EVENTS_H

#include "emu/abi/abi.h"

/* Each says what its event holds for a lane. A "taint" is 0, or the address of the site that produced a value which
 * nobody computed. */
enum cushim_event_kind {
    /* Before a load, store, atomic, fill, or either side of a copy; the source's event comes first.
     *
     *     address   under --check, the code goes to the address that a reader leaves here
     *     root      the pointer that the address was derived from; only under --check, as is the next
     *     extent    the size of the array that the root names, or a CUSHIM_EXTENT_*
     *
     *               value                            operand
     *     load      -                                0; a reader may leave the result's taint
     *     store     its bits                         its taint
     *     atomic    its bits                         what a compare-and-swap expects
     *     source    -                                the length
     *     copy      what readers left as the source  the length; a reader may shorten it
     *     fill      the byte                         the same */
    CUSHIM_EVENT_ACCESS,
    CUSHIM_EVENT_USE, /* of a tainted value, in arithmetic, a comparison, an address or an atomic. operand: the taint */
    CUSHIM_EVENT_FENCE,
    CUSHIM_EVENT_RELEASE, /* before one of the runtime's own barriers. address: that, or null for the grid's */
    CUSHIM_EVENT_ACQUIRE, /* after one, or after an atomic or volatile read. address: the same, or what was read */
    /* Before a barrier or a collective. value: the mask, full for a barrier, and above it a shuffle's source lane.
     * operand: the taint of what a shuffle offers. */
    CUSHIM_EVENT_ARRIVAL,
    CUSHIM_EVENT_SHUFFLED, /* after a shuffle. operand: 0; a reader may leave the result's taint */
    /* After arithmetic that rounds. extent and value: the bits of two operands. operand: those of the result, which a
     * reader may change. */
    CUSHIM_EVENT_ROUNDING,
};

#define CUSHIM_EXTENT_UNKNOWN UINT64_C(0)
#define CUSHIM_EXTENT_DYNAMIC_SHARED UINT64_MAX

enum cushim_action {
    CUSHIM_ACTION_LOAD,
    CUSHIM_ACTION_STORE,
    /* The rest are atomic, and both load and store. */
    CUSHIM_ACTION_UPDATE, /* its outcome is the same in any order */
    CUSHIM_ACTION_FLOAT_ADD,
    CUSHIM_ACTION_EXCHANGE,
    CUSHIM_ACTION_COMPARE_SWAP,
};

enum cushim_site_flags {
    CUSHIM_SITE_READS = 1 << 0, /* not set for an exchange whose result is dropped */
    CUSHIM_SITE_WRITES = 1 << 1,
    CUSHIM_SITE_ATOMIC = 1 << 2,
    CUSHIM_SITE_VOLATILE = 1 << 3,
    CUSHIM_SITE_SEEDS_SWAP = 1 << 4,  /* a plain read whose value a compare-and-swap then verifies */
    CUSHIM_SITE_HAS_VALUE = 1 << 5,   /* a store of a scalar, whose bits the event holds */
    CUSHIM_SITE_USES_RESULT = 1 << 6, /* of an atomic update, so the order of threads can reach other values */
    CUSHIM_SITE_BULK = 1 << 7,        /* a fill, or a side of a copy */
    CUSHIM_SITE_FILLS = 1 << 8,
    CUSHIM_SITE_BLOCK_SCOPE = 1 << 9, /* of a fence */
    CUSHIM_SITE_SHUFFLE = 1 << 10,
    CUSHIM_SITE_BLOCK_BARRIER = 1 << 11, /* one that is not named, so all threads must reach it by the same call */
};

enum cushim_type {
    CUSHIM_TYPE_UNKNOWN,
    CUSHIM_TYPE_PADDING,
    CUSHIM_TYPE_POINTER,
    CUSHIM_TYPE_I8,
    CUSHIM_TYPE_I16,
    CUSHIM_TYPE_I32,
    CUSHIM_TYPE_I64,
    CUSHIM_TYPE_F16,
    CUSHIM_TYPE_BF16,
    CUSHIM_TYPE_F32,
    CUSHIM_TYPE_F64,
    CUSHIM_TYPE_COUNT
};

/* A run of elements of one type. */
struct cushim_field {
    uint64_t offset, bytes;
    uint32_t type;
};

struct cushim_site {
    const struct cushim_place *place;
    const char *object;                /* the variable that is accessed, if the code shows which; or null */
    const struct cushim_field *fields; /* only in a twin, and only if the code shows the type */
    uint32_t field_count;
    uint32_t serial; /* counts the sites of its function */
    uint32_t kind, action, flags;
    uint32_t bytes, alignment; /* a bulk access has its length in the event */
    /* The checker's own; they start as zero. */
    uint32_t number;
    void *findings;
};

/* The arrays are by lane, and hold nothing where `lanes` has no bit. */
struct cushim_event {
    char *addresses[CUSHIM_WARP_SIZE];
    const char *roots[CUSHIM_WARP_SIZE];
    uint64_t extents[CUSHIM_WARP_SIZE], values[CUSHIM_WARP_SIZE], operands[CUSHIM_WARP_SIZE];
    struct cushim_site *site;
    uint32_t warp, lanes;
};

/* What the readers left in a lane. */
struct cushim_answer {
    char *address;
    uint64_t operand;
};

/* For code that runs as one thread. */
struct cushim_answer cushim_emit_lane(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                      uint64_t value, uint64_t operand);

/* For the simd engine, which also does the work of barriers and collectives itself and so has to tell of them. */
void cushim_emit(struct cushim_event *event);
void cushim_emit_barrier(void);
/* These lanes of a warp do an enum cushim_operation together. `masks` is by lane. */
void cushim_emit_collective(uint32_t operation, uint32_t warp, uint32_t lanes, const uint32_t *masks);

/* The calls below are no events, since each is for one reader alone. */

struct cushim_span {
    const void *address;
    uint64_t bytes;
};

/* Each checked module's constructor calls this, with the read-only data that its kernels may point into. */
void cushim_check_start(const struct cushim_span *constants, uint64_t count);

/* In place of cushim_device_malloc and cushim_device_free. */
void *cushim_check_malloc(uint64_t bytes, const struct cushim_place *place);
void cushim_check_free(void *address, const struct cushim_place *place);

/* Host code notes here each call of the runtime, and reports any access that falls in the range of device memory. */
extern __thread const struct cushim_place *cushim_check_host_place;
extern struct cushim_span cushim_check_device_range;
void cushim_check_host_access(struct cushim_site *site, const void *address);

/* A twin's kernel calls this at its entry, for each run of padding in a parameter. */
void cushim_twin_padding(const char *kernel, uint32_t parameter, uint32_t offset, uint32_t bytes);

#endif
