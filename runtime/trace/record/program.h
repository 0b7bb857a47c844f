/* program.h: the traced program's memory, which is all that the recorder and the verifier know of it between launches.
 *
 * The caller does the locking, here and for every call of a mode but `computed`. */
#ifndef CUSHIM_TRACE_PROGRAM_H
#define CUSHIM_TRACE_PROGRAM_H

#include "emu/support/ranges.h"
#include "runtime/trace/format/mailbox.h"
#include "runtime/trace/record/tap_types.h"
#include "runtime/trace/report/reporter.h"

/* Roughly which addresses a process uses. A word among them that is in no buffer is a pointer that cannot be compared:
 * to a function, a texture, the device heap or the host. */
struct mappings {
    struct trace_numbers bounds; /* pairs of start and end. They never shrink, so dangling pointers stay among them. */
    bool may_have_grown;
    uint64_t updates;
};

/* Looks again if they may have grown, and at ever longer intervals. Returns whether they have. */
bool cushim_trace_update_mappings(struct mappings *mappings);

bool cushim_trace_is_mapped(const struct trace_numbers *bounds, uint64_t word);

struct live_buffer {
    struct cushim_range range;
    struct trace_memory memory;
    struct call_stack allocation;
    struct {
        uint64_t start, end;
        enum element_type type;
    } texels;    /* the part that textures and surfaces have covered */
    bool freed;  /* by another thread, during the launch */
    void *state; /* the mode's */
};

struct trace_program {
    struct trace_mailbox *mailbox;
    struct trace_mode *mode;
    struct cushim_ranges buffers;
    LIST(struct live_buffer *) variables; /* the same buffers, in the order of their definition */
    bool is_holding;
    LIST(struct live_buffer *) held; /* freed while buffers are held */
    bool has_objects;
    struct mappings mappings;
    atomic_bool outputs_escaped; /* a tap has let a stream go on before a launch's outputs were read */
};

enum trace_outcome { TRACE_RAN, TRACE_FAULTED, TRACE_REFUSED };

/* The first member of a recorder or a verifier. A launch gets `begin` and `end`. Launches that overlap each get `begin`
 * and, unless refused, `leave_running`; when all have ended, the last gets `end`. The waits are in seconds without
 * progress, and may be 0 or infinite. */
struct trace_mode {
    /* At the first launch, so that of several processes only the one that launches opens the trace. */
    void (*start)(struct trace_mode *mode);
    /* How long earlier work is waited for. */
    double (*wait_before)(struct trace_mode *mode);
    /* Returns how long the launch is waited for. */
    double (*begin)(struct trace_mode *mode, const struct trace_launch *launch, bool is_early);
    /* The host goes on. The launch is a copy, which lasts. Returns whether there will be no `end` for it. */
    bool (*leave_running)(struct trace_mode *mode, const struct trace_launch *launch, bool is_early);
    void (*end)(struct trace_mode *mode, const struct trace_launch *launch, enum trace_outcome outcome);
    /* For a freed buffer with state, and never between begin and end. */
    void (*forget)(struct trace_mode *mode, struct live_buffer *buffer);
    /* After all buffers are forgotten. */
    void (*destroy)(struct trace_mode *mode);

    /* The rest may be null. */

    /* How long a launch should let other threads go first, while none does. Asked before each begin. */
    double (*yield_seconds)(struct trace_mode *mode, const struct trace_launch *launch);
    /* One launch has ended, and its stream goes on before the others have. */
    void (*snapshot)(struct trace_mode *mode);
    /* For every buffer, as soon as the program frees it. */
    void (*freeing)(struct trace_mode *mode, const struct live_buffer *buffer);
    void (*computed)(struct trace_mode *mode, const struct trace_result *result);
};

/* recorder.c: writes the program's launches to the trace that its mailbox names. */
struct trace_mode *cushim_trace_create_recorder(struct trace_program *program);
/* verify/verifier.c: compares them with that trace, and counts its findings in the mailbox. Once it has set `departed`
 * there, it takes no more launches. */
struct trace_mode *cushim_trace_create_verifier(struct trace_program *program);

/* It takes the place of whatever it overlaps. `memory` is not empty. */
struct live_buffer *cushim_trace_add_buffer(struct trace_program *program, const struct trace_memory *memory);
struct live_buffer *cushim_trace_add_object(struct trace_program *program, const struct trace_tap *tap, int device,
                                            const struct trace_object *object);
void cushim_trace_remove_buffer(struct trace_program *program, struct live_buffer *buffer);

/* While buffers are held, those that the program frees are only marked. */
void cushim_trace_hold_buffers(struct trace_program *program, bool hold);

/* Frees all that the program holds, and its mode. */
void cushim_trace_release_program(struct trace_program *program);

/* Reading fails, and writing does nothing, once the buffer is freed. */
bool cushim_trace_fetch(const struct trace_program *program, const struct live_buffer *buffer, uint64_t offset,
                        void *to, size_t size);
void cushim_trace_store(const struct trace_program *program, const struct live_buffer *buffer, uint64_t offset,
                        const void *from, size_t size);

/* These serve the buffers of either run. */

static inline uint64_t trace_range_size(const struct cushim_range *range)
{
    return range->end - range->start;
}

static inline void *trace_range_at(const struct cushim_ranges *set, uint64_t address)
{
    return cushim_ranges_find(set, (const void *)(uintptr_t)address);
}

static inline void *trace_range_above(const struct cushim_ranges *set, uint64_t address)
{
    return cushim_ranges_next(set, (const void *)(uintptr_t)address);
}

/* The buffer of the object that has this handle, or null. */
static inline void *trace_object_in(const struct cushim_ranges *buffers, uint64_t handle)
{
    uint64_t address = trace_object_address(handle);
    return address ? trace_range_at(buffers, address) : NULL;
}

/* The ranges that a pointer may have been made from, likeliest first: it may also point to one's end, or a little
 * before its start, as in code that counts from 1 or has a halo. Returns how many. */
enum { NEAR_RANGES = 3, NEAR_LEAD_BYTES = 256 };
size_t cushim_trace_ranges_near(const struct cushim_ranges *set, uint64_t pointer, void *found[NEAR_RANGES]);

#endif
