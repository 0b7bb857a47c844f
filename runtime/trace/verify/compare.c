/* compare.c: finds the chunks that differ, gets the evidence to judge them by, and adopts the recorded values.
 *
 * Evidence comes from the kernel's twin, which watches a batch of chunks at a time. Say y[7] is 1.0000001 here and was
 * 1.0 when recorded. The bytes alone cannot tell a float from an int, so the twin repeats the launch and sees line 12
 * store a float there: that is rounding. y then gets the recorded values, so that the next launch is judged alone.
 *
 * A twin is slow, so what it shows about a kernel's stores to a buffer is kept as a profile, which serves as long as
 * later launches differ only by rounding. */
#include "runtime/trace/verify/compare.h"
#include "runtime/trace/verify/deferred.h"
#include "runtime/trace/verify/library_results.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* After this many launches have failed in the same buffer, more are judged without the twin. */
enum { WATCHED_FAILURES = 3 };

/* A kernel stores only one kind of element to a buffer. */
struct store_profile {
    uint64_t kernel;
    uint64_t seen_in; /* the latest launch to show it */
    unsigned failures;
    bool cancels; /* shaking has proved it of some element */
    struct watch_site site;
};

/* One round of watching. */
struct batch {
    struct comparison *comparison;
    bool is_input;
    struct operand *operand; /* that is being visited */
    struct twin_watch *watch;
    struct operand **watched; /* for each of the watch's buffers */
    bool overflowed;
};

static void visit_differences(const struct comparison *comparison, struct recorded_buffer *buffer, chunk_visitor *visit,
                              void *context)
{
    cushim_trace_visit_differences(comparison->pairing, comparison->launch->tap, buffer, visit, context);
}

static struct store_profile *profile_for(const struct comparison *comparison, const struct operand *operand)
{
    for (size_t i = 0; i < operand->buffer->profiles.count; i++)
        if (operand->buffer->profiles.items[i].kernel == comparison->recorded->launch.kernel)
            return &operand->buffer->profiles.items[i];
    return NULL;
}

static void update_profile(const struct comparison *comparison, struct operand *operand,
                           const struct watched_buffer *seen)
{
    struct recorded_buffer *buffer = operand->buffer;
    struct store_profile *profile = profile_for(comparison, operand);
    if (!seen->stored_by || seen->several_kinds) {
        if (profile)
            *profile = buffer->profiles.items[--buffer->profiles.count];
        return;
    }
    if (!profile) {
        APPEND(&buffer->profiles, (struct store_profile){.kernel = comparison->recorded->launch.kernel});
        profile = &buffer->profiles.items[buffer->profiles.count - 1];
    }
    profile->seen_in = comparison->number;
    profile->site = comparison->watch->sites[seen->stored_by];
    if (seen->several_lines)
        profile->site.where[0] = '\0';
}

static struct evidence evidence_for(const struct comparison *comparison, const struct operand *operand, bool is_input)
{
    const struct store_profile *profile = is_input ? NULL : profile_for(comparison, operand);
    const struct live_buffer *own = operand->buffer->partner;
    return (struct evidence){
        .rule = comparison->rule,
        .call = &comparison->launch->call,
        .forced = operand->forced,
        .declared = operand->declared || !own ? operand->declared : own->texels.type,
        .is_input = is_input,
        .usual = profile ? &profile->site : NULL,
        .watch = comparison->watch,
        .may_estimate = comparison->has_no_twin || (profile && profile->cancels),
    };
}

static void resolve(const struct comparison *comparison, struct operand *operand, struct chunk *chunk,
                    const struct evidence *evidence)
{
    bool has_unread = cushim_trace_classify(chunk, evidence, evidence->is_input ? &operand->inputs : &operand->outputs);
    struct deferred_chunk *deferred =
        has_unread ? cushim_trace_defer(comparison->pairing->mirror, chunk, comparison->number) : NULL;
    if (deferred) {
        deferred->unread_in = comparison->number;
        chunk->expected = chunk->own;
    }
    /* The host of a launch that overlaps it may be writing there. */
    bool is_hosts = chunk->buffer->kind == TRACE_PINNED || chunk->buffer->kind == TRACE_MANAGED;
    if (evidence->is_input || !comparison->overlap || !is_hosts)
        cushim_trace_adopt(comparison->pairing, chunk);
}

/* Watching */

static void open_watch(struct batch *batch)
{
    void *shared =
        mmap(NULL, sizeof *batch->watch, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared == MAP_FAILED)
        cushim_out_of_memory();
    batch->watch = shared;
    batch->watched = trace_zeroed(WATCH_CHUNKS, sizeof(struct operand *));
}

static void close_watch(struct twin_watch *watch)
{
    if (watch)
        munmap(watch, sizeof *watch);
}

static void watch_chunk(struct batch *batch, const struct chunk *chunk)
{
    if (!batch->watch)
        open_watch(batch);
    struct twin_watch *watch = batch->watch;
    if (watch->chunk_count == WATCH_CHUNKS) {
        batch->overflowed = true;
        return;
    }
    if (!watch->buffer_count || batch->watched[watch->buffer_count - 1] != batch->operand) {
        const struct cushim_range *range = &batch->operand->buffer->partner->range;
        batch->watched[watch->buffer_count] = batch->operand;
        watch->buffers[watch->buffer_count++] = (struct watched_buffer){
            .address = range->start, .size = trace_range_size(range), .first_chunk = watch->chunk_count};
    }
    watch->buffers[watch->buffer_count - 1].chunk_count++;
    memcpy(watch->chunks[watch->chunk_count].recorded, chunk->expected, chunk->size);
    watch->offsets[watch->chunk_count++] = chunk->offset;
}

static void adopt_everything(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->operand_count; i++)
        visit_differences(comparison, comparison->operands[i].buffer, cushim_trace_adopt, comparison->pairing);
}

/* In the twin's process. */
static void restore_recorded_inputs(void *data)
{
    const struct comparison *comparison = data;
    comparison->pairing->mirror->is_rewound = true;
    adopt_everything(comparison);
}

/* The comparison takes over the batch's watch. */
static bool run_twin(struct batch *batch)
{
    struct comparison *comparison = batch->comparison;
    close_watch(comparison->watch);
    comparison->watch = batch->watch;
    if (comparison->launch->tap->run_twin(comparison->launch, batch->watch, restore_recorded_inputs, comparison))
        return true;
    close_watch(comparison->watch);
    comparison->watch = NULL;
    comparison->has_no_twin = true;
    return false;
}

/* A run that fails to end, as a shaken loop may, proves nothing. */
static bool shake(const struct batch *batch)
{
    struct twin_watch *watch = batch->watch;
    if (watch->shakes == WATCH_SHAKES || !watch->finished)
        return false;
    watch->shakes++;
    watch->finished = false;
    if (!batch->comparison->launch->tap->run_twin(batch->comparison->launch, watch, restore_recorded_inputs,
                                                  batch->comparison))
        watch->shakes--;
    return watch->finished;
}

static void resolve_watched(const struct batch *batch, uint32_t index)
{
    const struct watched_buffer *seen = &batch->watch->buffers[index];
    struct operand *operand = batch->watched[index];
    if (!batch->is_input)
        update_profile(batch->comparison, operand, seen);
    struct evidence evidence = evidence_for(batch->comparison, operand, batch->is_input);
    bool was_shaken = false;
    for (uint32_t i = seen->first_chunk; i < seen->first_chunk + seen->chunk_count; i++) {
        struct chunk chunk =
            cushim_trace_load_chunk(batch->comparison->pairing, operand->buffer, batch->watch->offsets[i]);
        if (!batch->is_input)
            cushim_trace_mask_deferred(&chunk);
        evidence.watched = &batch->watch->chunks[i];
        while (cushim_trace_needs_shaking(&chunk, &evidence) && shake(batch))
            was_shaken = true;
        resolve(batch->comparison, operand, &chunk, &evidence);
    }
    struct store_profile *profile = profile_for(batch->comparison, operand);
    if (profile && was_shaken && !operand->outputs.failing.count)
        profile->cancels = true;
}

/* Visits all that differs. The visitor resolves each chunk or has it watched; then it differs no more. */
static void sweep(struct comparison *comparison, bool is_input, chunk_visitor *visit)
{
    for (bool again = true; again;) {
        struct batch batch = {.comparison = comparison, .is_input = is_input};
        for (size_t i = 0; i < comparison->operand_count; i++) {
            batch.operand = &comparison->operands[i];
            visit_differences(comparison, batch.operand->buffer, visit, &batch);
        }
        bool was_watched = batch.watch && run_twin(&batch);
        for (uint32_t i = 0; was_watched && i < batch.watch->buffer_count; i++)
            resolve_watched(&batch, i);
        again = batch.overflowed || (batch.watch && !was_watched);
        free(batch.watched);
    }
}

static void note_difference(void *differs, struct chunk *chunk)
{
    (void)chunk;
    *(bool *)differs = true;
}

static bool differs(const struct comparison *comparison, const struct operand *operand)
{
    bool has_difference = false;
    visit_differences(comparison, operand->buffer, note_difference, &has_difference);
    return has_difference;
}

void cushim_trace_pair_operands(const struct comparison *comparison)
{
    cushim_trace_arguments_differ(comparison, ARGUMENT_SCALARS);
    for (size_t i = 0; i < comparison->operand_count; i++)
        differs(comparison, &comparison->operands[i]);
}

/* Inputs */

/* A twin does not see what textures read, so all of that counts. */
static bool is_sampled(const struct chunk *chunk)
{
    const struct live_buffer *own = chunk->buffer->partner;
    return trace_is_object(own->memory.kind) ||
           (chunk->offset < own->texels.end && chunk->offset + chunk->size > own->texels.start);
}

static void visit_input(void *context, struct chunk *chunk)
{
    struct batch *batch = context;
    struct comparison *comparison = batch->comparison;
    struct evidence evidence = evidence_for(comparison, batch->operand, true);
    if (trace_is_object(chunk->buffer->kind)) { /* it is bound to other memory, which cannot be mended */
        evidence.forced = ELEMENT_POINTER;
        comparison->skips_outputs = true;
    }
    bool is_new = cushim_trace_has_new_difference(chunk);
    if (is_sampled(chunk) || (is_new && cushim_trace_all_tolerated(chunk, &evidence))) {
        resolve(comparison, batch->operand, chunk, &evidence);
    } else if (!is_new || comparison->has_no_twin) {
        if (!cushim_trace_defer(comparison->pairing->mirror, chunk, comparison->number))
            resolve(comparison, batch->operand, chunk, &evidence);
    } else if (batch->operand->inputs.failing.count) { /* an earlier batch has made the point */
        evidence.forced = batch->operand->inputs.failing.first.pair.type;
        resolve(comparison, batch->operand, chunk, &evidence);
    } else {
        watch_chunk(batch, chunk);
    }
}

void cushim_trace_compare_inputs(struct comparison *comparison)
{
    const struct trace_numbers *buffers = &comparison->recorded->launch.buffers;
    comparison->operands = trace_zeroed(buffers->count, sizeof *comparison->operands);
    comparison->operand_count = buffers->count;
    for (size_t i = 0; i < buffers->count; i++)
        comparison->operands[i].buffer = cushim_trace_recorded_buffer(comparison->pairing->mirror, buffers->items[i]);
    if (comparison->launch->kind == TRACE_LIBRARY_CALL) { /* it is judged by its results alone */
        cushim_trace_pair_operands(comparison);
        return;
    }
    comparison->has_no_twin = !comparison->launch->tap->run_twin || comparison->overlap;
    cushim_trace_describe_operands(comparison);

    comparison->skips_outputs = cushim_trace_report_arguments(comparison, ARGUMENT_SCALARS);
    cushim_trace_report_stray_pointers(comparison);
    bool is_early = comparison->overlap & TRACE_EARLY;
    for (struct operand *operand = comparison->operands; operand < comparison->operands + buffers->count; operand++) {
        if (is_early && !operand->declared)
            operand->declared = operand->buffer->declared;
        operand->buffer->declared = operand->declared;
    }
    if (is_early)
        return;
    cushim_trace_compare_results(comparison);
    sweep(comparison, true, visit_input);
    for (size_t i = 0; i < buffers->count; i++)
        cushim_trace_drop_deferred(comparison->pairing->mirror, comparison->operands[i].buffer, comparison->number);
}

/* Outputs */

static bool profile_suffices(const struct batch *batch, const struct chunk *chunk, const struct evidence *evidence)
{
    const struct store_profile *profile = profile_for(batch->comparison, batch->operand);
    if (!profile)
        return false;
    bool is_plain = profile->site.action == CUSHIM_ACTION_STORE;
    bool is_enough =
        is_plain && (profile->seen_in == batch->comparison->number || profile->failures >= WATCHED_FAILURES);
    return is_enough ? !cushim_trace_needs_shaking(chunk, evidence) : cushim_trace_all_tolerated(chunk, evidence);
}

static void visit_output(void *context, struct chunk *chunk)
{
    struct batch *batch = context;
    if (!cushim_trace_has_new_difference(chunk))
        return;
    cushim_trace_mask_deferred(chunk);
    struct evidence evidence = evidence_for(batch->comparison, batch->operand, false);
    if (batch->comparison->has_no_twin || profile_suffices(batch, chunk, &evidence))
        resolve(batch->comparison, batch->operand, chunk, &evidence);
    else
        watch_chunk(batch, chunk);
}

static bool outputs_fail(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->operand_count; i++)
        if (comparison->operands[i].outputs.failing.count)
            return true;
    return false;
}

static int by_offset(const void *left, const void *right)
{
    return trace_order((*(struct deferred_chunk *const *)left)->chunk.offset,
                       (*(struct deferred_chunk *const *)right)->chunk.offset);
}

/* Has the twin watch every deferred chunk, in order, unless it has just shown that the launch reads none. */
static bool watch_deferred(struct batch *batch)
{
    const struct comparison *comparison = batch->comparison;
    bool may_be_read = false;
    for (size_t i = 0; i < comparison->operand_count; i++) {
        batch->operand = &comparison->operands[i];
        struct recorded_buffer *buffer = batch->operand->buffer;
        if (buffer->deferred.count)
            qsort(buffer->deferred.items, buffer->deferred.count, sizeof(struct deferred_chunk *), by_offset);
        for (size_t j = 0; j < buffer->deferred.count; j++) {
            may_be_read |= buffer->deferred.items[j]->unread_in != comparison->number;
            watch_chunk(batch, &buffer->deferred.items[j]->chunk);
        }
    }
    free(batch->watched);
    if (may_be_read && !comparison->has_no_twin)
        run_twin(batch);
    else
        close_watch(batch->watch);
    return may_be_read;
}

/* The outputs differ, so the deferred chunks that the launch read, or may have, are inputs that matter. */
static bool blame_deferred(struct comparison *comparison)
{
    _Static_assert((int)MOST_DEFERRED_CHUNKS <= (int)WATCH_CHUNKS, "one batch holds all deferred chunks");
    if (!watch_deferred(&(struct batch){.comparison = comparison}))
        return false;
    bool blamed = false;
    for (size_t i = 0, watched = 0; i < comparison->operand_count; i++) {
        struct operand *operand = &comparison->operands[i];
        struct evidence evidence = evidence_for(comparison, operand, true);
        uint64_t before = operand->inputs.failing.count;
        for (size_t j = 0; j < operand->buffer->deferred.count; j++) {
            evidence.watched = comparison->has_no_twin ? NULL : &comparison->watch->chunks[watched++];
            struct deferred_chunk copy = *operand->buffer->deferred.items[j];
            copy.chunk.own = copy.own;
            cushim_trace_classify(&copy.chunk, &evidence, &operand->inputs);
        }
        if (operand->inputs.failing.count > before) {
            blamed = true;
            cushim_trace_drop_deferred(comparison->pairing->mirror, operand->buffer, 0);
            visit_differences(comparison, operand->buffer, cushim_trace_adopt, comparison->pairing);
        }
    }
    return blamed;
}

static bool blame_struct_arguments(struct comparison *comparison)
{
    if (!cushim_trace_arguments_differ(comparison, ARGUMENT_STRUCTS))
        return false;
    if (!comparison->watch && !comparison->has_no_twin) { /* any run of the twin tells their padding */
        struct batch batch = {.comparison = comparison};
        open_watch(&batch);
        run_twin(&batch);
        free(batch.watched);
    }
    return cushim_trace_report_arguments(comparison, ARGUMENT_STRUCTS) && comparison->watch;
}

/* Beside its results, a library may leave anything in their buffers, as in the padding of a row. */
static void compare_library_call(struct comparison *comparison)
{
    cushim_trace_compare_results(comparison);
    struct finding unjudged = {.cause = CAUSE_UNCOMPARED,
                               .fails = true,
                               .remark = "it differs, but only the emulator knows its type and extent"};
    for (size_t i = 0; i < comparison->operand_count; i++) {
        const struct operand *operand = &comparison->operands[i];
        if (!comparison->launch->tap->tells_results && differs(comparison, operand))
            cushim_trace_add_finding(comparison, unjudged, operand->buffer);
        cushim_trace_drop_deferred(comparison->pairing->mirror, operand->buffer, 0);
    }
    adopt_everything(comparison);
}

void cushim_trace_compare_outputs(struct comparison *comparison)
{
    if (comparison->launch->kind == TRACE_LIBRARY_CALL) {
        compare_library_call(comparison);
        return;
    }
    if (comparison->skips_outputs) {
        adopt_everything(comparison);
        return;
    }
    sweep(comparison, false, visit_output);
    if (!outputs_fail(comparison))
        return;
    for (size_t i = 0; i < comparison->operand_count; i++) {
        struct store_profile *profile = profile_for(comparison, &comparison->operands[i]);
        if (profile && comparison->operands[i].outputs.failing.count)
            profile->failures++;
    }
    comparison->skips_outputs = blame_deferred(comparison) || blame_struct_arguments(comparison);
}
