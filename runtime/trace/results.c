/* results.c: compares libraries' results. Those sum in other orders than a GPU does, and have no twin to show an
 * element's terms; the large elements of the same result stand in for them. */
#include "runtime/trace/results.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The default tolerance: so many ULP of the terms; or, for a coarse result, this share of them. */
enum { RESULT_ULP = 1024, BINADES = 2048 };
static const double coarse_share = 0x1p-7;

/* The spans that calls of one function have written to one buffer, in order. */
struct group {
    struct evidence evidence; /* first, so that it leads to the group */
    const struct trace_result *spans;
    size_t count, passed;
    uint64_t newest; /* of their serial numbers */
    double *largest; /* of the magnitudes in each of a double's binades and those below it */
    struct verdict verdict;
};

/* Results come in while their calls run, so these have a lock of their own. */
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

void cushim_trace_computed(const struct trace_result *result)
{
    static size_t room;
    static uint64_t serial;
    if (!cushim_trace_session.mailbox->verifying)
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
    pthread_mutex_unlock(&lock);
}

static size_t binade_of(double size)
{
    return cushim_trace_load(ELEMENT_F64, (const unsigned char *)&size) >>
           cushim_trace_elements[ELEMENT_F64].fraction_bits;
}

static void measure(struct group *group)
{
    enum element_type type = group->spans->type;
    double *largest = group->largest = cushim_trace_zeroed(BINADES, sizeof *largest);
    for (const struct trace_result *span = group->spans; span < group->spans + group->count; span++)
        for (const unsigned char *at = span->start; at < span->end; at += cushim_trace_elements[type].bytes) {
            double size = __builtin_fabs(cushim_trace_float_value(type, cushim_trace_load(type, at)));
            if (isfinite(size) && size > largest[binade_of(size)])
                largest[binade_of(size)] = size;
        }
    for (size_t i = 1; i < BINADES; i++)
        if (largest[i] == 0)
            largest[i] = largest[i - 1];
}

/* Each element of these is a copy or one product. */
static bool sums_nothing(const char *call)
{
    static const char *const names[] = {"copy", "swap", "Sscal", "Dscal", "sscal", "dscal", "Sdgmm", "Ddgmm"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(call, names[i]))
            return true;
    return false;
}

/* Terms that cancel leave an error of about their own ULP, so an element whose ULP is far above the error is no guide
 * to them. Only in a transform does every input reach every output. */
static double leeway(const struct evidence *evidence, struct element_pair pair)
{
    const struct group *group = (const struct group *)evidence;
    double share = RESULT_ULP / (double)(UINT64_C(1) << cushim_trace_elements[pair.type].fraction_bits);
    if (share > coarse_share || (group->spans->is_coarse && pair.type == ELEMENT_F32))
        share = coarse_share;
    double reach = strstr(group->spans->call, "cufft") ? INFINITY : pair.type == ELEMENT_F64 ? 0x1p57 : 0x1p28;
    return share * group->largest[binade_of(reach * cushim_trace_error(pair))];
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
    group->evidence = (struct evidence){examination->rule, &examination->launch->call, .forced = group->spans->type};
    if (cushim_trace_is_float(group->spans->type) && !sums_nothing(group->spans->call)) {
        measure(group);
        group->evidence.leeway = leeway;
    }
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
    free(group->largest);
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
