/* abi.h: the one contract between compiled kernels and the emulator's core.
 *
 * A translation unit describes its device code in a cushim_module. Device code calls the primitives below. On fibers
 * they are ordinary calls into the core; the simd engine knows them by name and turns them into lane operations.
 * Device code may call any other function whose name starts with cushim_, one thread at a time. */
#ifndef CUSHIM_ABI_H
#define CUSHIM_ABI_H

#include <stddef.h>
#include <stdint.h>

#if defined(__clang__) && defined(__CUDA__)
#define CUSHIM_DEVICE_CALL __attribute__((device, nothrow))
#else
#define CUSHIM_DEVICE_CALL __attribute__((nothrow))
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CUSHIM_ABI_VERSION = 5,
    CUSHIM_WARP_SIZE = 32,
    CUSHIM_MAX_BLOCK_THREADS = 1024,
    CUSHIM_BARRIER_COUNT = 48, /* PTX has 16; the headers use the rest for groups that span warps */
    /* A block's shared memory is a window: the kernel's own variables and the dynamic bytes, which take at most
     * CUSHIM_SHARED_OWN_BYTES; a guard; and from CUSHIM_SHARED_COMMON_START the variables of functions that were not
     * inlined. */
    CUSHIM_SHARED_OWN_BYTES = 256 * 1024,
    CUSHIM_SHARED_COMMON_START = 1024 * 1024,
    CUSHIM_SHARED_ALIGNMENT = 1024,
    CUSHIM_SHARED_LOOSE_ALIGNMENT = 128,
    CUSHIM_SHARED_WINDOW_BYTES = 4 * 1024 * 1024,
    /* The window's end is the device headers' own: threads exchange values there for WMMA and for large tiles. */
    CUSHIM_SHARED_SCRATCH_START = CUSHIM_SHARED_WINDOW_BYTES - 512 * 1024,
    /* Vector accesses may touch this many bytes on either side of the window. */
    CUSHIM_SHARED_MARGIN_BYTES = 4096,
    /* A GPU lets a kernel stray a little from a variable, and old programs do. */
    CUSHIM_VARIABLE_MARGIN_BYTES = 256,
    CUSHIM_MAX_LOCAL_BYTES = 512 * 1024, /* of a thread */
    /* The stack that a cushim_block_entry may use, beyond that of the functions it calls. Half is for the arrays of
     * CUSHIM_MAX_BLOCK_THREADS threads, and that half grows if their local_bytes need it. */
    CUSHIM_BLOCK_STACK_BYTES = 64 * 1024 * 1024,
};

/* A line of source, whether the compiler noted it or a line table was read for it. */
struct cushim_place {
    const char *file;                  /* as messages show it */
    const char *path;                  /* the same, from the root; or null */
    const char *function;              /* or null */
    const struct cushim_place *caller; /* where that was inlined, or null */
    uint32_t line;                     /* 0 if only the file is known */
};

/* What a running kernel sees */

struct cushim_xyz {
    uint32_t x, y, z;
};

/* A run of addresses. */
struct cushim_reach {
    uint64_t start, bytes;
};

struct cushim_block {
    struct cushim_xyz index, size, grid_size; /* blockIdx, blockDim and gridDim */
    uint32_t dynamic_shared_bytes;
    char *shared;              /* the window */
    char *dynamic_shared;      /* shared + the kernel's dynamic_shared_offset */
    char *shared_end;          /* where the guard starts */
    struct cushim_reach reach; /* a pointer from here leads to the device's memory, or to none */
};

struct cushim_thread {
    struct cushim_xyz index; /* threadIdx */
    uint32_t rank;           /* position in the block, x fastest */
    struct cushim_block *block;
    const struct cushim_place *place; /* of the primitive that it called last, or null */
    uint64_t stack_bytes;             /* what its recursions would take on a GPU */
};

/* The thread that this pthread runs. Under a cushim_block_entry it points to one scratch record, whose index, rank and
 * place the kernel fills in before it calls out for a lane. */
extern __thread struct cushim_thread *cushim_current_thread;

/* What a translation unit holds */

/* `parameters` is laid out as the kernel's table says, 64-byte aligned, and never written. */
typedef void cushim_thread_entry(const void *parameters);
typedef void cushim_block_entry(const void *parameters, struct cushim_block *block);

struct cushim_parameter {
    uint32_t offset, size;
};

enum cushim_kernel_flags {
    CUSHIM_KERNEL_SWITCHES =
        1,                     /* its threads may wait or yield; without this they are plain calls, one after another */
    CUSHIM_KERNEL_POLLS = 2,   /* it is likely to spin, so its blocks are dealt out singly and in order */
    CUSHIM_KERNEL_FLUSHES = 4, /* it runs with the CPU set to flush subnormal inputs and results to zero */
    CUSHIM_KERNEL_HAS_NO_IMAGE = 8,    /* it was built only for architectures that an H100 cannot run */
    CUSHIM_KERNEL_LOOSE_SHARED = 16,   /* its window needs no more than CUSHIM_SHARED_LOOSE_ALIGNMENT */
    CUSHIM_KERNEL_THREAD_LOCAL = 256,  /* its shared memory is thread-local, so a block that waits keeps its pthread */
    CUSHIM_KERNEL_THREAD_STACKS = 512, /* its simd code uses cushim_thread_stacks */
};

struct cushim_kernel {
    const char *name;   /* mangled */
    const void *handle; /* what host code passes to a launch; null in a module without host code */
    cushim_thread_entry *run_thread;
    /* The simd code for blocks of this size in a grid this wide, or null if they need fibers. It may be null itself. */
    cushim_block_entry *(*find_block_entry)(uint32_t x, uint32_t y, uint32_t z, uint32_t grid_x);
    const struct cushim_parameter *parameters;
    uint32_t parameter_count, parameter_bytes;
    uint32_t static_shared_bytes; /* as CUDA counts them against its limits */
    uint32_t dynamic_shared_offset;
    uint32_t local_bytes; /* a thread's arrays and spills in run_thread's own frame */
    uint32_t max_threads; /* from __launch_bounds__, or 0 */
    uint32_t flags;
    uint32_t architecture; /* the __CUDA_ARCH__ that it was compiled with, or 0 for the device's own */
    /* Null unless it is lowered when it is launched. Its row in the module then has no code. */
    struct cushim_late_kernel *late;
};

enum cushim_variable_kind {
    CUSHIM_VARIABLE_DEVICE,
    CUSHIM_VARIABLE_CONSTANT,
    CUSHIM_VARIABLE_MANAGED,
    /* A __shared__ variable in the window's common part. `address` points to its uint32_t offset, which loading the
     * module assigns unless another module has done so. */
    CUSHIM_VARIABLE_COMMON_SHARED,
    CUSHIM_VARIABLE_WITHOUT_IMAGE, /* as with CUSHIM_KERNEL_HAS_NO_IMAGE */
};

struct cushim_variable {
    const char *name;   /* mangled */
    const void *handle; /* what host code passes as the symbol; null if the host cannot name it */
    void *address;      /* writable, also for __constant__ */
    uint64_t size;
    uint32_t alignment, kind;
};

struct cushim_module {
    uint32_t abi_version;
    uint32_t kernel_count, variable_count;
    const struct cushim_kernel *kernels;
    const struct cushim_variable *variables;
    const char *source;       /* the file that was compiled */
    const char *cpu_features; /* what its device code needs, in LLVM's spelling: "avx2,fma" */
    const void *bitcode;      /* the device code before lowering, from which an instrumented twin is made; or null */
    uint64_t bitcode_bytes;
    const char *constants, *constants_end; /* the strings and tables of device code, also other modules'; or null */
    const char *simd_cpu_features;         /* what its simd code needs beyond cpu_features; or null */
    const char *zeros; /* its variables from here on start as zeros; null if they lie in a loaded file, which tells */
};

/* Called by each module's constructor, ahead of the program's own, and by its destructor. */
void cushim_module_load(const struct cushim_module *module);
void cushim_module_unload(const struct cushim_module *module);

/* Primitives. In device code a kernel's address is that of its struct cushim_kernel. */

enum cushim_register {
    CUSHIM_THREAD_X,
    CUSHIM_THREAD_Y,
    CUSHIM_THREAD_Z,
    CUSHIM_THREAD_RANK,
    CUSHIM_LANE,
    CUSHIM_BLOCK_X,
    CUSHIM_BLOCK_Y,
    CUSHIM_BLOCK_Z,
    CUSHIM_BLOCK_SIZE_X,
    CUSHIM_BLOCK_SIZE_Y,
    CUSHIM_BLOCK_SIZE_Z,
    CUSHIM_GRID_SIZE_X,
    CUSHIM_GRID_SIZE_Y,
    CUSHIM_GRID_SIZE_Z,
    CUSHIM_DYNAMIC_SHARED_BYTES,
    CUSHIM_REGISTER_COUNT
};

/* `which` is a constant enum cushim_register. */
CUSHIM_DEVICE_CALL uint32_t cushim_read_register(uint32_t which);

/* The running block's window and dynamic bytes. A 32-bit shared address is an offset into the window. */
CUSHIM_DEVICE_CALL char *cushim_shared_window(void);
CUSHIM_DEVICE_CALL char *cushim_dynamic_shared(void);

/* Waits for every thread of the block that has not exited, at this barrier or any other. The second form also counts
 * the threads whose predicate is nonzero. */
CUSHIM_DEVICE_CALL void cushim_barrier(void);
CUSHIM_DEVICE_CALL uint32_t cushim_barrier_count(uint32_t predicate);

/* PTX's bar.sync, bar.red and bar.arrive; id 0 is the barrier above, and 0 threads means all. */
CUSHIM_DEVICE_CALL uint32_t cushim_named_barrier(uint32_t id, uint32_t threads, uint32_t predicate);
CUSHIM_DEVICE_CALL void cushim_named_barrier_arrive(uint32_t id, uint32_t threads);

/* PTX's mbarrier, a word of 64 bits. Its lowest bit is the parity of the phase under way. */
enum { CUSHIM_MBARRIER_PENDING_SHIFT = 21, CUSHIM_MBARRIER_MOST_ARRIVALS = (1 << 20) - 1 };

CUSHIM_DEVICE_CALL void cushim_mbarrier_init(void *object, uint32_t count);
/* Returns the state before the arrival, which has the parity in the same place. */
CUSHIM_DEVICE_CALL uint64_t cushim_mbarrier_arrive(void *object, uint32_t count, uint32_t drops);
/* The same for several lanes of the simd engine. */
void cushim_mbarrier_arrive_lanes(void *object, uint32_t count, uint32_t drops, uint32_t lane_count);
/* A negative count is of bytes that have come. */
CUSHIM_DEVICE_CALL void cushim_mbarrier_expect(void *object, int32_t bytes);
/* Whether the latest phase of this parity is over. */
CUSHIM_DEVICE_CALL uint32_t cushim_mbarrier_has_passed(const void *object, uint32_t parity);
CUSHIM_DEVICE_CALL uint32_t cushim_mbarrier_pending(uint64_t state);

/* The first thread of each block calls this between two block barriers; it returns when all blocks have. */
CUSHIM_DEVICE_CALL void cushim_grid_barrier(void);

/* Each warp primitive waits until the lanes in `mask` that have not exited call the same primitive with the same mask,
 * from any place in the code. Those lanes take part. */

enum cushim_reduction {
    CUSHIM_REDUCE_ADD,
    CUSHIM_REDUCE_MIN,
    CUSHIM_REDUCE_MAX,
    CUSHIM_REDUCE_UMIN,
    CUSHIM_REDUCE_UMAX,
    CUSHIM_REDUCE_AND,
    CUSHIM_REDUCE_OR,
    CUSHIM_REDUCE_XOR,
};

CUSHIM_DEVICE_CALL void cushim_warp_sync(uint32_t mask);
/* The value of lane `source`, which is below 32; zero if that lane does not take part. */
CUSHIM_DEVICE_CALL uint32_t cushim_warp_shuffle(uint32_t mask, uint32_t value, uint32_t source);
/* The lanes whose predicate is nonzero. */
CUSHIM_DEVICE_CALL uint32_t cushim_warp_ballot(uint32_t mask, uint32_t predicate);
/* The lanes whose value equals the caller's. */
CUSHIM_DEVICE_CALL uint32_t cushim_warp_match(uint32_t mask, uint64_t value);
/* `reduction` is a constant enum cushim_reduction. */
CUSHIM_DEVICE_CALL uint32_t cushim_warp_reduce(uint32_t mask, uint32_t value, uint32_t reduction);
/* The lanes that are at this very call. It waits for nobody who is blocked elsewhere. */
CUSHIM_DEVICE_CALL uint32_t cushim_warp_active(void);

enum cushim_operation {
    CUSHIM_OPERATION_SYNC,
    CUSHIM_OPERATION_SHUFFLE, /* the operand is the source lane */
    CUSHIM_OPERATION_BALLOT,
    CUSHIM_OPERATION_MATCH,
    CUSHIM_OPERATION_REDUCE,  /* the variant is an enum cushim_reduction */
    CUSHIM_OPERATION_BARRIER, /* the variant is its id, the value a vote, and the operand how many threads, or 0 */
    CUSHIM_OPERATION_ARRIVE,  /* the same, without waiting for other warps */
};

struct cushim_barrier {
    uint32_t arrived, waiting; /* warps; those that only arrive do not wait */
    uint32_t expected;         /* how many warps, or 0 for all that live */
    uint32_t votes;
};

struct cushim_warp_wait {
    const struct cushim_place *place;
    uint32_t lanes;
    uint32_t votes; /* once the barrier has opened */
};

/* The warps of a block on the simd engine, where they take turns. `barriers` must start as zeros. */
struct cushim_warps {
    uint32_t live, ready; /* masks; those that are not ready wait at a barrier */
    struct cushim_barrier barriers[CUSHIM_BARRIER_COUNT];
    struct cushim_warp_wait waits[CUSHIM_MAX_BLOCK_THREADS / CUSHIM_WARP_SIZE];
};

/* Returns whether the warp must wait. */
uint32_t cushim_warps_arrive(struct cushim_warps *warps, uint32_t warp, uint32_t operation, uint32_t id,
                             uint32_t threads, uint32_t votes);
/* Opens the barriers that waited for warps which have exited. Ends the launch if no warp is ready then. */
void cushim_warps_settle(struct cushim_warps *warps);
/* Ends the launch, since these lanes name different barriers or one that does not exist. */
__attribute__((noreturn)) void cushim_warps_refuse_ids(uint32_t warp, uint32_t lanes, const uint32_t *ids,
                                                       const struct cushim_place *place);

/* The collectives of a diverged warp on the simd engine. `waiting` must start as zero. */
struct cushim_rendezvous {
    uint32_t results[CUSHIM_WARP_SIZE];
    uint64_t requests[CUSHIM_WARP_SIZE];
    uint32_t values[CUSHIM_WARP_SIZE], operands[CUSHIM_WARP_SIZE];
    uint32_t waiting;
    uint32_t absent; /* the lanes that the groups which completed last had named, and went without */
};

/* These lanes begin to wait. The arrays are by lane; a match's operand is the high half of its value, and a
 * barrier's mask is its id. */
void cushim_rendezvous_enter(struct cushim_rendezvous *table, uint32_t lanes, uint32_t operation, uint32_t variant,
                             const uint32_t *masks, const uint32_t *values, const uint32_t *operands);
/* Ends the wait of each group that has all its running lanes, and returns those that still wait. */
uint32_t cushim_rendezvous_resolve(struct cushim_rendezvous *table, uint32_t running_lanes, struct cushim_warps *warps,
                                   uint32_t warp);
/* Whether each of these lanes' masks names only lanes among them that have the same mask. */
uint32_t cushim_masks_agree(const uint32_t *masks, uint32_t lanes);

/* The lanes that each warp's primitives have gone ahead without on the simd engine, since the last barrier. `any` and
 * `lanes` must start as zeros. */
struct cushim_missing_lanes {
    uint32_t any;
    uint32_t lanes[CUSHIM_MAX_BLOCK_THREADS / CUSHIM_WARP_SIZE];
    struct cushim_absence {
        uint32_t waiting, absent;
        const struct cushim_place *place;
    } latest[CUSHIM_MAX_BLOCK_THREADS / CUSHIM_WARP_SIZE];
};

/* Adds some. Ends the launch if they went without the `waiting` lanes before. */
void cushim_missing_lanes_note(struct cushim_missing_lanes *missing, uint32_t warp, uint32_t waiting, uint32_t absent,
                               const struct cushim_place *place);
/* Clears them, and ends the launch if one has not exited. `suspended` holds lanes by barrier and warp; if it is null,
 * all threads are suspended or none is. */
void cushim_missing_lanes_check(struct cushim_missing_lanes *missing, const uint32_t *suspended, uint32_t barriers,
                                uint32_t warps, uint32_t any_is_suspended);
/* The same for one warp, of which these lanes are at a barrier. */
void cushim_missing_lanes_check_warp(struct cushim_missing_lanes *missing, uint32_t warp, uint32_t lanes);

/* Lets the warp's other lanes reach this point. Fiber code calls it before each volatile access and printf, which keeps
 * them in lockstep order. */
CUSHIM_DEVICE_CALL void cushim_take_turns(void);
/* Lets every other thread run. A loop that may be waiting for one calls it, in each round or now and then. */
CUSHIM_DEVICE_CALL void cushim_spin(void);
/* The same for a loop in which barriers let the block's own threads run. */
CUSHIM_DEVICE_CALL void cushim_spin_block(void);

/* Ends the calling thread, as PTX's exit does. */
CUSHIM_DEVICE_CALL __attribute__((noreturn)) void cushim_exit_thread(void);
/* These two end the launch with an error. */
CUSHIM_DEVICE_CALL __attribute__((noreturn)) void cushim_trap(void);
CUSHIM_DEVICE_CALL __attribute__((noreturn)) void cushim_assert_fail(const char *expression, const char *file,
                                                                     uint32_t line, const char *function);

/* Atomics that C's builtins lack; each returns the old value. The float addition flushes subnormals outside shared
 * memory, as the GPU does. */
CUSHIM_DEVICE_CALL float cushim_atomic_add_float(float *address, float value);
/* The additions of these lanes, lowest first; each value gives way to the old one. For the simd engine. */
void cushim_atomic_add_floats(float *const *addresses, float *values, uint32_t lanes);
void cushim_atomic_add_doubles(double *const *addresses, double *values, uint32_t lanes);
CUSHIM_DEVICE_CALL uint32_t cushim_atomic_increment(uint32_t *address, uint32_t limit);
CUSHIM_DEVICE_CALL uint32_t cushim_atomic_decrement(uint32_t *address, uint32_t limit);

/* An access's demands: the address bits that must be 0, and whether it writes. */
enum { CUSHIM_GUARD_ALIGNMENT_BITS = 0xff, CUSHIM_GUARD_WRITES = 0x100 };

/* These end the launch unless a GPU would allow the access. `root` is the pointer that it is an offset from, or null.
 */
CUSHIM_DEVICE_CALL void cushim_guard_access(const void *root, const void *address, uint32_t demands);
void cushim_guard_lanes(const void *root, const void *const *addresses, uint32_t lanes, uint32_t demands);
/* The same for base + scale * (int32_t)index, where a lane's index is in an array, or is first + step * lane. */
void cushim_guard_indexed(const void *root, const void *base, uint64_t scale, uint32_t lanes, uint32_t demands,
                          const int32_t *indices);
void cushim_guard_series(const void *root, const void *base, uint64_t scale, uint32_t lanes, uint32_t demands,
                         uint32_t first, uint32_t step);
/* Adds to the thread's stack_bytes, and ends the launch if they are far past the device's limit. */
void cushim_count_stack(int32_t bytes);
/* For simd code that keeps that count, and a stack, for each thread: the most that the count may be; the stacks, by
 * rank, and the size of each; and the end of the launch. */
uint32_t cushim_stack_limit(void);
char *cushim_thread_stacks(void);
uint64_t cushim_thread_stack_bytes(void);
__attribute__((noreturn)) void cushim_stack_overflow(void);

enum cushim_space { CUSHIM_SPACE_GLOBAL, CUSHIM_SPACE_SHARED, CUSHIM_SPACE_CONSTANT, CUSHIM_SPACE_LOCAL };

/* The enum cushim_space that holds an address. */
CUSHIM_DEVICE_CALL uint32_t cushim_space_of(const void *address);

/* `arguments` holds the promoted arguments, each at its natural alignment. */
CUSHIM_DEVICE_CALL int cushim_printf(const char *format, const void *arguments);
CUSHIM_DEVICE_CALL void *cushim_device_malloc(size_t bytes);
CUSHIM_DEVICE_CALL void cushim_device_free(void *address);

/* clock64(), in cycles of the emulated GPU's clock, and PTX's %globaltimer. */
CUSHIM_DEVICE_CALL uint64_t cushim_clock(void);
CUSHIM_DEVICE_CALL uint64_t cushim_nanoseconds(void);

#ifdef __cplusplus
}
#endif

#endif
