/* library_results.c: compares libraries' results. Those sum in other orders than a GPU does, so each element may be off
 * by a share of its own terms, which the library tells. */
#include "runtime/trace/verify/library_results.h"

#include <math.h>
#include <string.h>

/* The default tolerance: so many ULP of the terms, which for halves are summed as floats; or, for a coarse result, this
 * share of them. */
enum { RESULT_ULP = 1024 };
static const double coarse_share = 0x1p-7;

/* Room that is left after coalescing, so that it is done rarely. */
enum { SPARE_SPANS = 1024 };

/* The spans that calls of one function have written to one buffer, in order. */
struct group {
    struct evidence evidence; /* first, so that it leads to the group */
    const struct comparison *comparison;
    const struct trace_result *spans;
    size_t count, passed;
    uint64_t newest;             /* of their serial numbers */
    const unsigned char *buffer; /* where it starts */
    double largest;              /* of the magnitudes in a coarse result, or 0 */
    struct verdict verdict;
};

typedef LIST(struct trace_result) result_list;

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

/* Joins it to the last, if they touch. */
static void keep(struct library_results *results, struct trace_result next)
{
    struct trace_result *last = results->spans.count ? &results->spans.items[results->spans.count - 1] : NULL;
    if (!last || next.start < last->start || next.start > last->end || by_kind(last, &next)) {
        APPEND(&results->spans, next);
        return;
    }
    last->end = next.end > last->end ? next.end : last->end;
    last->serial = next.serial > last->serial ? next.serial : last->serial;
}

static void coalesce(struct library_results *results)
{
    size_t count = results->spans.count;
    if (count)
        qsort(results->spans.items, count, sizeof *results->spans.items, by_kind_and_start);
    results->spans.count = 0;
    for (size_t i = 0; i < count; i++)
        keep(results, results->spans.items[i]);
}

void cushim_trace_add_result(struct library_results *results, const struct trace_result *result)
{
    pthread_mutex_lock(&results->lock);
    if (results->spans.count == results->spans.capacity) {
        coalesce(results);
        if (!RESERVE(&results->spans, results->spans.count + SPARE_SPANS))
            cushim_out_of_memory();
    }
    struct trace_result next = *result;
    next.serial = ++results->serial;
    keep(results, next);
    cushim_trace_note_terms(&results->terms, result);
    pthread_mutex_unlock(&results->lock);
}

void cushim_trace_release_results(struct library_results *results)
{
    CLEAR(&results->spans);
    cushim_trace_drop_terms(&results->terms, (const void *)1, UINTPTR_MAX - 1);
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
    struct library_results *results = group->comparison->results;
    pthread_mutex_lock(&results->lock);
    double terms = cushim_trace_terms_at(&results->terms, group->buffer + offset);
    pthread_mutex_unlock(&results->lock);
    enum element_type summed_as = group->spans->type == ELEMENT_F64 ? ELEMENT_F64 : ELEMENT_F32;
    double fine = terms / (double)(UINT64_C(1) << cushim_trace_elements[summed_as].fraction_bits) * RESULT_ULP;
    double coarse = coarse_share * (terms < group->largest ? terms : group->largest);
    return fine > coarse ? fine : coarse;
}

/* Judges and adopts only the group's bytes. Chunks come in order. */
static void compare_chunk(void *context, struct chunk *chunk)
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
    cushim_trace_classify(&masked, &group->evidence, &group->verdict);
    cushim_trace_adopt(group->comparison->pairing, &masked);
}

static void compare_group(struct comparison *comparison, const struct operand *operand, struct group *group)
{
    group->evidence =
        (struct evidence){comparison->rule, &comparison->launch->call, .forced = group->spans->type, .leeway = leeway};
    group->buffer = operand->buffer->partner->memory.address;
    group->largest = is_coarse(group->spans) ? largest_of(group) : 0;
    cushim_trace_visit_differences(comparison->pairing, comparison->launch->tap, operand->buffer, compare_chunk, group);

    char remark[128];
    snprintf(remark, sizeof remark, "%s wrote this before the launch", group->spans->call);
    bool fails = group->verdict.failing.count;
    struct finding finding = {
        .cause = fails ? CAUSE_LIBRARY : CAUSE_ROUNDING,
        .fails = fails,
        .argument = operand->argument,
        .mismatches = fails ? &group->verdict.failing : &group->verdict.tolerated,
        .remark = strcmp(group->spans->call, comparison->kernel) != 0 ? remark : NULL,
    };
    if (finding.mismatches->count)
        cushim_trace_add_finding(comparison, finding, operand->buffer);
    free(group->verdict.failing.picture);
}

/* Moves the parts of results that lie in a buffer to a new list, in the same order. */
static result_list take_results(struct library_results *results, const struct live_buffer *buffer)
{
    const unsigned char *start = buffer->memory.address, *end = start + buffer->memory.size;
    result_list taken = {0};
    size_t kept = 0;
    FOR_EACH (result, results->spans) {
        if (result.start >= start && result.start < end) {
            struct trace_result inside = result;
            inside.end = result.end < end ? result.end : end;
            APPEND(&taken, inside);
            if (result.end <= end)
                continue;
            result.start = end;
        }
        results->spans.items[kept++] = result;
    }
    results->spans.count = kept;
    return taken;
}

static int newest_first(const void *left, const void *right)
{
    return trace_order(((const struct group *)right)->newest, ((const struct group *)left)->newest);
}

/* Where calls wrote over one another, the last is judged; the rest then find those bytes adopted. */
static void compare_operand(struct comparison *comparison, const struct operand *operand)
{
    struct library_results *results = comparison->results;
    pthread_mutex_lock(&results->lock);
    result_list taken = take_results(results, operand->buffer->partner);
    pthread_mutex_unlock(&results->lock);
    LIST(struct group) groups = {0};
    for (struct trace_result *span = taken.items; span < taken.items + taken.count; span++) {
        if (span == taken.items || by_kind(span - 1, span))
            APPEND(&groups, (struct group){.comparison = comparison, .spans = span});
        struct group *group = &groups.items[groups.count - 1];
        group->count++;
        group->newest = span->serial > group->newest ? span->serial : group->newest;
    }
    if (groups.count)
        qsort(groups.items, groups.count, sizeof *groups.items, newest_first);
    for (size_t i = 0; i < groups.count; i++)
        compare_group(comparison, operand, &groups.items[i]);
    CLEAR(&groups);
    CLEAR(&taken);
}

/* Drops those in plain host memory. Returns whether any are left. */
static bool has_results(struct library_results *results, const struct trace_program *program)
{
    pthread_mutex_lock(&results->lock);
    size_t kept = 0;
    FOR_EACH (result, results->spans)
        if (cushim_ranges_find(&program->buffers, result.start))
            results->spans.items[kept++] = result;
    results->spans.count = kept;
    coalesce(results);
    pthread_mutex_unlock(&results->lock);
    return kept;
}

void cushim_trace_forget_results(struct library_results *results, const struct live_buffer *buffer)
{
    pthread_mutex_lock(&results->lock);
    result_list taken = take_results(results, buffer);
    cushim_trace_drop_terms(&results->terms, buffer->memory.address, buffer->memory.size);
    pthread_mutex_unlock(&results->lock);
    CLEAR(&taken);
}

void cushim_trace_compare_results(struct comparison *comparison)
{
    if (!has_results(comparison->results, comparison->pairing->program))
        return;
    cushim_trace_pair_operands(comparison);
    for (size_t i = 0; i < comparison->operand_count; i++)
        if (comparison->operands[i].buffer->partner && !comparison->operands[i].buffer->partner->freed)
            compare_operand(comparison, &comparison->operands[i]);
}
