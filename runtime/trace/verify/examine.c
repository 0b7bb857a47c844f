/* examine.c: finds the chunks that differ, gets the evidence to judge them by, and adopts the recorded values.
 *
 * Evidence comes from the kernel's twin, which watches a batch of chunks at a time. That is slow, so what it shows
 * about a kernel's stores to a buffer is kept as a lesson, which serves as long as later launches differ only by
 * rounding. */
#include "runtime/trace/verify/examine.h"

#include "runtime/trace/verify/arguments.h"
#include "runtime/trace/verify/doubts.h"
#include "runtime/trace/verify/results.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* After this many launches have failed in the same buffer, more are judged without the twin. */
enum { CLOSE_LOOKS = 3 };

/* A kernel stores only one kind of element to a buffer. */
struct lesson {
    uint64_t kernel;
    uint64_t learnt_in; /* the latest launch to show it */
    unsigned failures;
    bool cancels; /* shaking has proved it of some element */
    struct watch_site site;
};

/* One round of watching. */
struct batch {
    struct examination *examination;
    bool is_input;
    struct subject *subject; /* that is being visited */
    struct twin_watch *watch;
    struct subject **watched; /* for each of the watch's buffers */
    bool overflowed;
};

static struct lesson *lesson_for(const struct examination *examination, const struct subject *subject)
{
    for (size_t i = 0; i < subject->buffer->lesson_count; i++)
        if (subject->buffer->lessons[i].kernel == examination->recorded->launch.kernel)
            return &subject->buffer->lessons[i];
    return NULL;
}

static void learn(const struct examination *examination, struct subject *subject, const struct watched_buffer *seen)
{
    struct recorded_buffer *buffer = subject->buffer;
    struct lesson *lesson = lesson_for(examination, subject);
    if (!seen->stored_by || seen->several_kinds) {
        if (lesson)
            *lesson = buffer->lessons[--buffer->lesson_count];
        return;
    }
    if (!lesson) {
        TRACE_APPEND(buffer->lessons, buffer->lesson_count,
                     (struct lesson){.kernel = examination->recorded->launch.kernel});
        lesson = &buffer->lessons[buffer->lesson_count - 1];
    }
    lesson->learnt_in = examination->number;
    lesson->site = examination->watch->sites[seen->stored_by];
    if (seen->several_lines)
        lesson->site.where[0] = '\0';
}

static struct evidence evidence_for(const struct examination *examination, const struct subject *subject, bool is_input)
{
    const struct lesson *lesson = is_input ? NULL : lesson_for(examination, subject);
    const struct own_buffer *own = subject->buffer->partner;
    return (struct evidence){
        .rule = examination->rule,
        .call = &examination->launch->call,
        .forced = subject->forced,
        .declared = subject->declared || !own ? subject->declared : own->texels.type,
        .is_input = is_input,
        .usual = lesson ? &lesson->site : NULL,
        .watch = examination->watch,
        .may_estimate = examination->has_no_twin || (lesson && lesson->cancels),
    };
}

static void settle(const struct examination *examination, struct subject *subject, struct chunk *chunk,
                   const struct evidence *evidence)
{
    bool has_unread = cushim_trace_judge(chunk, evidence, evidence->is_input ? &subject->inputs : &subject->outputs);
    struct doubt *doubt = has_unread ? cushim_trace_doubt(chunk, examination->number) : NULL;
    if (doubt) {
        doubt->unread_in = examination->number;
        chunk->expected = chunk->own;
    }
    /* The host of a launch that overlaps it may be writing there. */
    bool is_hosts = chunk->buffer->kind == TRACE_PINNED || chunk->buffer->kind == TRACE_MANAGED;
    if (evidence->is_input || !examination->overlap || !is_hosts)
        cushim_trace_adopt(NULL, chunk);
}

/* Watching */

static void open_watch(struct batch *batch)
{
    void *shared =
        mmap(NULL, sizeof *batch->watch, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    batch->watch = cushim_trace_allocated_or_fail(shared == MAP_FAILED ? NULL : shared);
    batch->watched = cushim_trace_zeroed(WATCH_CHUNKS, sizeof(struct subject *));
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
    if (!watch->buffer_count || batch->watched[watch->buffer_count - 1] != batch->subject) {
        const struct span *span = &batch->subject->buffer->partner->span;
        batch->watched[watch->buffer_count] = batch->subject;
        watch->buffers[watch->buffer_count++] =
            (struct watched_buffer){.address = span->address, .size = span->size, .first_chunk = watch->chunk_count};
    }
    watch->buffers[watch->buffer_count - 1].chunk_count++;
    memcpy(watch->chunks[watch->chunk_count].recorded, chunk->expected, chunk->size);
    watch->offsets[watch->chunk_count++] = chunk->offset;
}

static void adopt_everything(const struct examination *examination)
{
    for (size_t i = 0; i < examination->subject_count; i++)
        cushim_trace_visit_differences(examination->launch->tap, examination->subjects[i].buffer, cushim_trace_adopt,
                                       NULL);
}

static const struct examination *being_twinned;

static void restore_recorded_inputs(void)
{
    cushim_trace_mirror_rewind();
    adopt_everything(being_twinned);
}

/* The examination takes over the batch's watch. */
static bool run_twin(struct batch *batch)
{
    struct examination *examination = batch->examination;
    close_watch(examination->watch);
    examination->watch = batch->watch;
    being_twinned = examination;
    if (examination->launch->tap->run_twin(examination->launch, batch->watch, restore_recorded_inputs))
        return true;
    close_watch(examination->watch);
    examination->watch = NULL;
    examination->has_no_twin = true;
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
    if (!batch->examination->launch->tap->run_twin(batch->examination->launch, watch, restore_recorded_inputs))
        watch->shakes--;
    return watch->finished;
}

static void settle_watched(const struct batch *batch, uint32_t index)
{
    const struct watched_buffer *seen = &batch->watch->buffers[index];
    struct subject *subject = batch->watched[index];
    if (!batch->is_input)
        learn(batch->examination, subject, seen);
    struct evidence evidence = evidence_for(batch->examination, subject, batch->is_input);
    bool was_shaken = false;
    for (uint32_t i = seen->first_chunk; i < seen->first_chunk + seen->chunk_count; i++) {
        struct chunk chunk = cushim_trace_load_chunk(subject->buffer, batch->watch->offsets[i]);
        if (!batch->is_input)
            cushim_trace_overlook_doubts(&chunk);
        evidence.watched = &batch->watch->chunks[i];
        while (cushim_trace_needs_shaking(&chunk, &evidence) && shake(batch))
            was_shaken = true;
        settle(batch->examination, subject, &chunk, &evidence);
    }
    struct lesson *lesson = lesson_for(batch->examination, subject);
    if (lesson && was_shaken && !subject->outputs.failing.count)
        lesson->cancels = true;
}

/* Visits all that differs. The visitor settles each chunk or has it watched; then it differs no more. */
static void sweep(struct examination *examination, bool is_input, chunk_visitor *visit)
{
    for (bool again = true; again;) {
        struct batch batch = {.examination = examination, .is_input = is_input};
        for (size_t i = 0; i < examination->subject_count; i++) {
            batch.subject = &examination->subjects[i];
            cushim_trace_visit_differences(examination->launch->tap, batch.subject->buffer, visit, &batch);
        }
        bool was_watched = batch.watch && run_twin(&batch);
        for (uint32_t i = 0; was_watched && i < batch.watch->buffer_count; i++)
            settle_watched(&batch, i);
        again = batch.overflowed || (batch.watch && !was_watched);
        free(batch.watched);
    }
}

static void note_difference(void *differs, struct chunk *chunk)
{
    (void)chunk;
    *(bool *)differs = true;
}

static bool differs(const struct examination *examination, const struct subject *subject)
{
    bool has_difference = false;
    cushim_trace_visit_differences(examination->launch->tap, subject->buffer, note_difference, &has_difference);
    return has_difference;
}

void cushim_trace_pair_subjects(const struct examination *examination)
{
    cushim_trace_arguments_differ(examination, ARGUMENT_SCALARS);
    for (size_t i = 0; i < examination->subject_count; i++)
        differs(examination, &examination->subjects[i]);
}

/* Inputs */

/* A twin does not see what textures read, so all of that counts. */
static bool is_sampled(const struct chunk *chunk)
{
    const struct own_buffer *own = chunk->buffer->partner;
    return trace_is_object(own->memory.kind) ||
           (chunk->offset < own->texels.end && chunk->offset + chunk->size > own->texels.start);
}

static void visit_input(void *context, struct chunk *chunk)
{
    struct batch *batch = context;
    struct examination *examination = batch->examination;
    struct evidence evidence = evidence_for(examination, batch->subject, true);
    if (trace_is_object(chunk->buffer->kind)) { /* it is bound to other memory, which cannot be mended */
        evidence.forced = ELEMENT_POINTER;
        examination->outputs_are_moot = true;
    }
    bool is_news = cushim_trace_differs_beyond_doubt(chunk);
    if (is_sampled(chunk) || (is_news && cushim_trace_all_tolerated(chunk, &evidence))) {
        settle(examination, batch->subject, chunk, &evidence);
    } else if (!is_news || examination->has_no_twin) {
        if (!cushim_trace_doubt(chunk, examination->number))
            settle(examination, batch->subject, chunk, &evidence);
    } else if (batch->subject->inputs.failing.count) { /* an earlier batch has made the point */
        evidence.forced = batch->subject->inputs.failing.first.pair.type;
        settle(examination, batch->subject, chunk, &evidence);
    } else {
        watch_chunk(batch, chunk);
    }
}

void cushim_trace_examine_inputs(struct examination *examination)
{
    const struct trace_numbers *buffers = &examination->recorded->launch.buffers;
    examination->subjects = cushim_trace_zeroed(buffers->count, sizeof *examination->subjects);
    examination->subject_count = buffers->count;
    for (size_t i = 0; i < buffers->count; i++)
        examination->subjects[i].buffer = cushim_trace_recorded_buffer(buffers->values[i]);
    if (examination->launch->kind == TRACE_LIBRARY_CALL) { /* it is judged by its results alone */
        cushim_trace_pair_subjects(examination);
        return;
    }
    examination->has_no_twin = !examination->launch->tap->run_twin || examination->overlap;
    cushim_trace_describe_subjects(examination);

    examination->outputs_are_moot = cushim_trace_report_arguments(examination, ARGUMENT_SCALARS);
    cushim_trace_report_stray_pointers(examination);
    bool is_early = examination->overlap & TRACE_EARLY;
    for (struct subject *subject = examination->subjects; subject < examination->subjects + buffers->count; subject++) {
        if (is_early && !subject->declared)
            subject->declared = subject->buffer->declared;
        subject->buffer->declared = subject->declared;
    }
    if (is_early)
        return;
    cushim_trace_examine_results(examination);
    sweep(examination, true, visit_input);
    for (size_t i = 0; i < buffers->count; i++)
        cushim_trace_drop_doubts(examination->subjects[i].buffer, examination->number);
}

/* Outputs */

static bool lesson_suffices(const struct batch *batch, const struct chunk *chunk, const struct evidence *evidence)
{
    const struct lesson *lesson = lesson_for(batch->examination, batch->subject);
    if (!lesson)
        return false;
    bool is_plain = lesson->site.action == CUSHIM_TWIN_STORE;
    bool is_enough = is_plain && (lesson->learnt_in == batch->examination->number || lesson->failures >= CLOSE_LOOKS);
    return is_enough ? !cushim_trace_needs_shaking(chunk, evidence) : cushim_trace_all_tolerated(chunk, evidence);
}

static void visit_output(void *context, struct chunk *chunk)
{
    struct batch *batch = context;
    if (!cushim_trace_differs_beyond_doubt(chunk))
        return;
    cushim_trace_overlook_doubts(chunk);
    struct evidence evidence = evidence_for(batch->examination, batch->subject, false);
    if (batch->examination->has_no_twin || lesson_suffices(batch, chunk, &evidence))
        settle(batch->examination, batch->subject, chunk, &evidence);
    else
        watch_chunk(batch, chunk);
}

static bool outputs_fail(const struct examination *examination)
{
    for (size_t i = 0; i < examination->subject_count; i++)
        if (examination->subjects[i].outputs.failing.count)
            return true;
    return false;
}

static int by_offset(const void *left, const void *right)
{
    return trace_order((*(struct doubt *const *)left)->chunk.offset, (*(struct doubt *const *)right)->chunk.offset);
}

/* Has the twin watch every doubt, in order, unless it has just shown that the launch reads none. */
static bool watch_doubts(struct batch *batch)
{
    const struct examination *examination = batch->examination;
    bool any_unsettled = false;
    for (size_t i = 0; i < examination->subject_count; i++) {
        batch->subject = &examination->subjects[i];
        struct recorded_buffer *buffer = batch->subject->buffer;
        if (buffer->doubt_count)
            qsort(buffer->doubts, buffer->doubt_count, sizeof(struct doubt *), by_offset);
        for (size_t j = 0; j < buffer->doubt_count; j++) {
            any_unsettled |= buffer->doubts[j]->unread_in != examination->number;
            watch_chunk(batch, &buffer->doubts[j]->chunk);
        }
    }
    free(batch->watched);
    if (any_unsettled && !examination->has_no_twin)
        run_twin(batch);
    else
        close_watch(batch->watch);
    return any_unsettled;
}

/* The outputs differ, so the doubts that the launch read, or may have, are inputs that matter. */
static bool blame_doubts(struct examination *examination)
{
    _Static_assert((int)TRACE_MAX_DOUBTS <= (int)WATCH_CHUNKS, "one batch holds all doubts");
    if (!watch_doubts(&(struct batch){.examination = examination}))
        return false;
    bool blamed = false;
    for (size_t i = 0, watched = 0; i < examination->subject_count; i++) {
        struct subject *subject = &examination->subjects[i];
        struct evidence evidence = evidence_for(examination, subject, true);
        uint64_t before = subject->inputs.failing.count;
        for (size_t j = 0; j < subject->buffer->doubt_count; j++) {
            evidence.watched = examination->has_no_twin ? NULL : &examination->watch->chunks[watched++];
            struct doubt copy = *subject->buffer->doubts[j];
            copy.chunk.own = copy.own;
            cushim_trace_judge(&copy.chunk, &evidence, &subject->inputs);
        }
        if (subject->inputs.failing.count > before) {
            blamed = true;
            cushim_trace_drop_doubts(subject->buffer, 0);
            cushim_trace_visit_differences(examination->launch->tap, subject->buffer, cushim_trace_adopt, NULL);
        }
    }
    return blamed;
}

static bool blame_struct_arguments(struct examination *examination)
{
    if (!cushim_trace_arguments_differ(examination, ARGUMENT_STRUCTS))
        return false;
    if (!examination->watch && !examination->has_no_twin) { /* any run of the twin tells their padding */
        struct batch batch = {.examination = examination};
        open_watch(&batch);
        run_twin(&batch);
        free(batch.watched);
    }
    return cushim_trace_report_arguments(examination, ARGUMENT_STRUCTS) && examination->watch;
}

/* Beside its results, a library may leave anything in their buffers, as in the padding of a row. */
static void examine_library_call(struct examination *examination)
{
    cushim_trace_examine_results(examination);
    struct finding unjudged = {.cause = CAUSE_UNCOMPARED,
                               .fails = true,
                               .remark = "it differs, but only the emulator knows its type and extent"};
    for (size_t i = 0; i < examination->subject_count; i++) {
        const struct subject *subject = &examination->subjects[i];
        if (!examination->launch->tap->tells_results && differs(examination, subject))
            cushim_trace_find(examination, unjudged, subject->buffer);
        cushim_trace_drop_doubts(subject->buffer, 0);
    }
    adopt_everything(examination);
}

void cushim_trace_examine_outputs(struct examination *examination)
{
    if (examination->launch->kind == TRACE_LIBRARY_CALL) {
        examine_library_call(examination);
        return;
    }
    if (examination->outputs_are_moot) {
        adopt_everything(examination);
        return;
    }
    sweep(examination, false, visit_output);
    if (!outputs_fail(examination))
        return;
    for (size_t i = 0; i < examination->subject_count; i++) {
        struct lesson *lesson = lesson_for(examination, &examination->subjects[i]);
        if (lesson && examination->subjects[i].outputs.failing.count)
            lesson->failures++;
    }
    examination->outputs_are_moot = blame_doubts(examination) || blame_struct_arguments(examination);
}
