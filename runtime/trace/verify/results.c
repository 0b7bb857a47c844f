/* results.c: compares libraries' results. Those sum in other orders than a GPU does, so each element may be off by a
 * share of its own terms, which the library tells. */
#include "runtime/trace/verify/results.h"

#include "runtime/trace/verify/terms.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The default tolerance: so many ULP of the terms, which for halves are summed as floats; or, for a coarse result, this
 * share of them. */
enum { RESULT_ULP = 1024 };
static const double coarse_share = 0x1p-7;

/* The spans that calls of one function have written to one buffer, in order. */
struct group {
    struct evidence evidence; /* first, so that it leads to the group */
    const struct trace_result *spans;
    size_t count, passed;
    uint64_t newest;             /* of their serial numbers */
    const unsigned char *buffer; /* where it starts */
    double largest;              /* of the magnitudes in a coarse result, or 0 */
    struct verdict verdict;
};

/* Results come in while their calls run, so these and their terms have a lock of their own. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct trace_result *results;
static size_t result_count;

static int by_kind(const struct trace_result *left, const struct trace_result *right)
{
    int order = strcmp(left->call, right->call);
    return order ? order : trace_order(2 * left->type + left->is_coarse, 2 * right->type + right->is_coarse);
}

static int by_kind_and_start(const void *left, const void *right)
{
    const struct trace_result *first = left, *second = right;
    int order = by_kind(first, second);
    return order ? order : trace_order((uintptr_t)first->start, (uintptr_t)second->start);
}

static void keep(struct trace_result next)
{
    struct trace_result *last = result_count ? &results[result_count - 1] : NULL;
    if (!last || next.start < last->start || next.start > last->end || by_kind(last, &next)) {
        results[result_count++] = next;
        return;
    }
    last->end = next.end > last->end ? next.end : last->end;
    last->serial = next.serial > last->serial ? next.serial : last->serial;
}

static void tidy(void)
{
    size_t count = result_count;
    qsort(results, count, sizeof *results, by_kind_and_start);
    result_count = 0;
    for (size_t i = 0; i < count; i++)
        keep(results[i]);
}

bool cushim_trace_wants_results(void)
{
    return cushim_trace_session.mailbox->verifying;
}

void cushim_trace_computed(const struct trace_result *result)
{
    static size_t room;
    static uint64_t serial;
    if (!cushim_trace_wants_results())
        return;
    pthread_mutex_lock(&lock);
    if (result_count == room) {
        if (room)
            tidy();
        room = 2 * result_count + 1024;
        results = cushim_trace_allocated_or_fail(realloc(results, room * sizeof *results));
    }
    struct trace_result next = *result;
    next.serial = ++serial;
    keep(next);
    cushim_trace_note_terms(result);
    pthread_mutex_unlock(&lock);
}

static bool is_coarse(const struct trace_result *result)
{
    return result->type == ELEMENT_F16 || result->type == ELEMENT_BF16 ||
           (result->type == ELEMENT_F32 && result->is_coarse);
}

static double largest_of(const struct group *group)
{
    enum element_type type = group->spans->type;
    double largest = 0;
    for (const struct trace_result *span = group->spans; span < group->spans + group->count; span++)
        for (const unsigned char *at = span->start; at < span->end; at += cushim_trace_elements[type].bytes) {
            double size = __builtin_fabs(cushim_trace_float_value(type, cushim_trace_load(type, at)));
            if (isfinite(size) && size > largest)
                largest = size;
        }
    return largest;
}

/* The coarse share of a long sum's terms would be as large as the sum, so the result's largest element limits that.
 * Neighbours can thus narrow a tolerance, but never widen it. */
static double leeway(const struct evidence *evidence, uint64_t offset)
{
    const struct group *group = (const struct group *)evidence;
    pthread_mutex_lock(&lock);
    double terms = cushim_trace_terms_at(group->buffer + offset);
    pthread_mutex_unlock(&lock);
    enum element_type summed_as = group->spans->type == ELEMENT_F64 ? ELEMENT_F64 : ELEMENT_F32;
    double fine = terms / (double)(UINT64_C(1) << cushim_trace_elements[summed_as].fraction_bits) * RESULT_ULP;
    double coarse = coarse_share * (terms < group->largest ? terms : group->largest);
    return fine > coarse ? fine : coarse;
}

/* Judges and adopts only the group's bytes. Chunks come in order. */
static void judge_chunk(void *context, struct chunk *chunk)
{
    struct group *group = context;
    const unsigned char *start = (unsigned char *)chunk->buffer->partner->memory.address + chunk->offset;
    const unsigned char *end = start + chunk->size;
    unsigned char expected[TRACE_CHUNK_BYTES];
    memcpy(expected, chunk->own, chunk->size);
    while (group->passed < group->count && group->spans[group->passed].end <= start)
        group->passed++;
    for (size_t i = group->passed; i < group->count && group->spans[i].start < end; i++) {
        const struct trace_result *span = &group->spans[i];
        size_t from = span->start > start ? span->start - start : 0, to = (span->end < end ? span->end : end) - start;
        memcpy(expected + from, chunk->expected + from, to - from);
    }
    struct chunk masked = *chunk;
    masked.expected = expected;
    cushim_trace_judge(&masked, &group->evidence, &group->verdict);
    cushim_trace_adopt(NULL, &masked);
}

static void examine_group(struct examination *examination, const struct subject *subject, struct group *group)
{
    group->evidence = (struct evidence){examination->rule, &examination->launch->call, .forced = group->spans->type,
                                        .leeway = leeway};
    group->buffer = subject->buffer->partner->memory.address;
    group->largest = is_coarse(group->spans) ? largest_of(group) : 0;
    cushim_trace_visit_differences(examination->launch->tap, subject->buffer, judge_chunk, group);

    char remark[128];
    snprintf(remark, sizeof remark, "%s wrote this before the launch", group->spans->call);
    bool fails = group->verdict.failing.count;
    struct finding finding = {
        .cause = fails ? CAUSE_LIBRARY : CAUSE_ROUNDING,
        .fails = fails,
        .argument = subject->argument,
        .tally = fails ? &group->verdict.failing : &group->verdict.tolerated,
        .remark = strcmp(group->spans->call, examination->kernel) != 0 ? remark : NULL,
    };
    if (finding.tally->count)
        cushim_trace_find(examination, finding, subject->buffer);
    free(group->verdict.failing.picture);
}

/* Moves the parts of results that lie in a buffer to a new array, in the same order. */
static size_t take_results(const struct own_buffer *buffer, struct trace_result **taken)
{
    const unsigned char *start = buffer->memory.address, *end = start + buffer->memory.size;
    size_t kept = 0, count = 0;
    for (size_t i = 0; i < result_count; i++) {
        struct trace_result result = results[i];
        if (result.start < start || result.start >= end) {
            results[kept++] = result;
            continue;
        }
        result.end = result.end < end ? result.end : end;
        TRACE_APPEND(*taken, count, result);
        if (results[i].end > end) {
            results[kept] = results[i];
            results[kept++].start = end;
        }
    }
    result_count = kept;
    return count;
}

static int newest_first(const void *left, const void *right)
{
    return trace_order(((const struct group *)right)->newest, ((const struct group *)left)->newest);
}

/* Where calls wrote over one another, the last is judged; the rest then find those bytes adopted. */
static void examine_subject(struct examination *examination, const struct subject *subject)
{
    struct trace_result *taken = NULL;
    pthread_mutex_lock(&lock);
    size_t count = take_results(subject->buffer->partner, &taken);
    pthread_mutex_unlock(&lock);
    struct group *groups = NULL;
    size_t group_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_kind(&taken[i - 1], &taken[i]))
            TRACE_APPEND(groups, group_count, (struct group){.spans = &taken[i]});
        struct group *group = &groups[group_count - 1];
        group->count++;
        group->newest = taken[i].serial > group->newest ? taken[i].serial : group->newest;
    }
    if (groups)
        qsort(groups, group_count, sizeof *groups, newest_first);
    for (size_t i = 0; i < group_count; i++)
        examine_group(examination, subject, &groups[i]);
    free(groups);
    free(taken);
}

/* Drops those in plain host memory. Returns whether any are left. */
static bool has_results(void)
{
    pthread_mutex_lock(&lock);
    size_t kept = 0;
    for (size_t i = 0; i < result_count; i++)
        if (cushim_trace_span_at(&cushim_trace_session.buffers, (uintptr_t)results[i].start))
            results[kept++] = results[i];
    result_count = kept;
    if (kept)
        tidy();
    pthread_mutex_unlock(&lock);
    return kept;
}

void cushim_trace_forget_results(const struct own_buffer *buffer)
{
    struct trace_result *taken = NULL;
    pthread_mutex_lock(&lock);
    take_results(buffer, &taken);
    cushim_trace_drop_terms(buffer->memory.address, buffer->memory.size);
    pthread_mutex_unlock(&lock);
    free(taken);
}

void cushim_trace_examine_results(struct examination *examination)
{
    if (!has_results())
        return;
    cushim_trace_pair_subjects(examination);
    for (size_t i = 0; i < examination->subject_count; i++)
        if (examination->subjects[i].buffer->partner && !examination->subjects[i].buffer->partner->freed)
            examine_subject(examination, &examination->subjects[i]);
}
